package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
)

const pausePatch = `{"spec":{"pause":true}}`

// orphanAddons takes the Addon off each cluster that a rollback has left one on, and waits
// until it is gone from all. With hasWord, a person vouches for those that cannot be reached.
func (m *migration) orphanAddons(ctx context.Context, legacy hive.SyncSet, hasWord bool) error {
	clusters, err := m.clustersToOrphan(ctx)
	if err != nil {
		return err
	}

	visits, err := visitAll(ctx, m, clusters, func(ctx context.Context, spoke hive.Spoke) (string, error) {
		return m.orphanAddon(ctx, spoke, legacy)
	})
	if err != nil {
		return err
	}

	var remaining, waiting, unreached []string
	for _, v := range visits {
		switch {
		case v.err != nil && hasWord && v.found == "":
			m.Note("taken on a person's word: " + v.describe(v.err.Error()))
			continue
		case v.err != nil:
			unreached = append(unreached, v.describe(v.err.Error()))
		case v.found != "":
			waiting = append(waiting, v.describe(v.found))
		default:
			continue
		}
		remaining = append(remaining, v.cluster.Name)
	}

	err = m.Save(ctx, func(status *rollout.Status) {
		status.Migration.AddonsToOrphan = remaining
	})
	if err != nil {
		return err
	}

	if len(waiting) > 0 {
		return rollout.Refuse(rollout.NotSynced, "an Addon still owns the resources").IfAny(append(waiting, unreached...))
	}
	return refuseUnreached("orphan its Addon", unreached)
}

// clustersToOrphan leaves out, with a note, those that have left the shard.
func (m *migration) clustersToOrphan(ctx context.Context) ([]hive.Cluster, error) {
	all, err := m.Clusters(ctx)
	if err != nil {
		return nil, err
	}

	var clusters []hive.Cluster
	for _, name := range m.Status().Migration.AddonsToOrphan {
		i := slices.IndexFunc(all, func(cluster hive.Cluster) bool { return cluster.Name == name })
		if i >= 0 && isRealAndServing(all[i]) {
			clusters = append(clusters, all[i])
		} else {
			m.Note(name + " has left the shard; if it still exists, it still has the Addon")
		}
	}
	return clusters, nil
}

// orphanAddon goes as far as it can on one cluster: it pauses the Addon, deletes it without
// its objects, and removes what the operator has left. It returns what it waits for, even
// with an error, or "" unless it has seen an Addon.
func (m *migration) orphanAddon(ctx context.Context, spoke hive.Spoke, legacy hive.SyncSet) (string, error) {
	ref := addonform.AddonRef(m.Addon)
	addon, err := getIfServed(ctx, spoke, ref)
	if err != nil {
		return "", err
	}
	if addon == nil {
		return "", m.removeLeftovers(ctx, spoke, legacy)
	}

	const whilePausing = "addon-operator has yet to pause the Addon"
	const whileDeleting = "the Addon is being deleted"

	asksToPause, _, _ := unstructured.NestedBool(addon.Object, "spec", "pause")
	switch {
	case addon.GetDeletionTimestamp() != nil:
		return fmt.Sprintf("%s, and waits for the finalizers %s", whileDeleting, words.Join(addon.GetFinalizers(), "and")), nil
	case !asksToPause:
		return whilePausing, spoke.Patch(ctx, ref, pausePatch)
	case !hasPaused(*addon):
		return whilePausing, nil
	}
	return whileDeleting, spoke.Orphan(ctx, *addon)
}

// hasPaused reports whether the operator has seen this very generation of an Addon, and
// paused. Until then it puts back the owner references that orphaning removes.
func hasPaused(addon hive.Object) bool {
	conditions, _, _ := unstructured.NestedSlice(addon.Object, "status", "conditions")

	return slices.ContainsFunc(conditions, func(item any) bool {
		condition, _ := item.(map[string]any)
		return condition["type"] == "Paused" &&
			condition["status"] == "True" &&
			condition["observedGeneration"] == addon.GetGeneration()
	})
}

// removeLeftovers is for a cluster that has no Addon.
func (m *migration) removeLeftovers(ctx context.Context, spoke hive.Spoke, legacy hive.SyncSet) error {
	for _, leftover := range addonform.Leftovers(m.Addon, legacy) {
		if err := removeLeftover(ctx, spoke, leftover); err != nil {
			return err
		}
	}

	for _, kind := range addonform.StrayKinds(m.Addon, legacy) {
		if err := m.removeStrays(ctx, spoke, kind); err != nil {
			return err
		}
	}
	return nil
}

// removeStrays takes the operator's labels off every object of a kind. It deletes nothing.
func (m *migration) removeStrays(ctx context.Context, spoke hive.Spoke, kind hive.Ref) error {
	refs, err := spoke.Labelled(ctx, kind, addonform.OperatorSelector(m.Addon))
	if err != nil {
		return err
	}

	for _, ref := range refs {
		if err := removeLeftover(ctx, spoke, addonform.Stray(ref)); err != nil {
			return err
		}
	}
	return nil
}

func removeLeftover(ctx context.Context, spoke hive.Spoke, leftover addonform.Leftover) error {
	object, err := getIfServed(ctx, spoke, leftover.Ref)
	if err != nil || object == nil {
		return err
	}

	if leftover.Patch == "" {
		return spoke.Delete(ctx, *object)
	}
	return spoke.Patch(ctx, leftover.Ref, leftover.Patch)
}

// listAddonsToOrphan gives people the commands for the clusters that still have an Addon.
func (m *migration) listAddonsToOrphan(ctx context.Context, legacy hive.SyncSet) error {
	clusters := strings.Join(m.Status().Migration.AddonsToOrphan, ", ")
	m.Note(fmt.Sprintf("on %s run:\n%s", clusters, strings.Join(orphanCommands(m.Addon, legacy), "\n")))

	return m.Save(ctx, func(status *rollout.Status) {
		status.SetAddonsListed(true)
	})
}
