package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// pruning is what becomes of the applied objects that an addon no longer wants.
type pruning struct {
	// toDelete has the live objects, in the order in which they were applied.
	toDelete []hive.Object
	// shared names the sets among them whose resources have to stay on the clusters.
	shared []hive.Ref
	// postponed objects stay on the shard and in the record, for a later deploy.
	postponed []hive.Ref
}

// planPruning decides what to delete: each object that the record lists, the
// addon does not want, head does not render for any addon, and no other record
// lists. While some addon does not render, it postpones them all.
func (d deployment) planPruning(
	ctx context.Context, wanted []hive.Ref, others otherRecords,
) (pruning, error) {
	unwanted := without(d.Status().Applied, wanted)
	if len(unwanted) == 0 {
		return pruning{}, nil
	}

	renders, renderErr := d.Repository.Renders()
	if renderErr != nil {
		for _, ref := range unwanted {
			d.Note(fmt.Sprintf("%s is not pruned yet, as another addon may render it: %v",
				ref, renderErr))
		}
		return pruning{postponed: unwanted}, nil
	}
	var rendered []hive.Object
	for _, render := range renders {
		rendered = append(rendered, render...)
	}

	toDelete, err := d.findUnused(ctx, unwanted, hive.RefsOf(rendered), others)
	if err != nil {
		return pruning{}, err
	}
	shared, err := d.findShared(ctx, toDelete, rendered)
	if err != nil {
		return pruning{}, err
	}
	return pruning{toDelete: toDelete, shared: shared}, nil
}

// findUnused returns those of the unwanted objects that are on the shard, and
// that no other addon renders or has applied. It shows their deletion in the report.
func (d deployment) findUnused(
	ctx context.Context, unwanted, rendered []hive.Ref, others otherRecords,
) ([]hive.Object, error) {
	var unused []hive.Object
	for _, ref := range unwanted {
		if ref.In(rendered) || others.haveApplied(ref) {
			d.Note(fmt.Sprintf("%s stays: another addon has it now", ref))
			continue
		}

		live, err := d.Hive.Get(ctx, ref)
		if errors.Is(err, hive.ErrUnknownKind) {
			d.Note(fmt.Sprintf("%s is forgotten: the shard no longer serves %s", ref, ref.APIVersion))
			continue
		}
		if err != nil {
			return nil, err
		}

		if live != nil {
			d.ShowChange(live, nil)
			unused = append(unused, *live)
		}
	}
	return unused, nil
}

// findShared finds the sets whose deletion would take from a cluster what head
// still delivers there, as when an addon's id changes and its label does not.
func (d deployment) findShared(
	ctx context.Context, toDelete, rendered []hive.Object,
) ([]hive.Ref, error) {
	var shared []hive.Ref
	var clusters []hive.Cluster // read only if there is a set to delete

	for _, object := range toDelete {
		set := hive.SyncSet{Unstructured: object}
		if !set.Ref().IsSelectorSyncSet() {
			continue
		}

		if clusters == nil {
			var err error
			clusters, err = d.FreshClusters(ctx)
			if err != nil {
				return nil, err
			}
		}

		if successor, found := findSuccessor(set, rendered, clusters); found {
			shared = append(shared, set.Ref())
			d.Note(describeSharing(set, successor))
		}
	}
	return shared, nil
}

// findSuccessor returns a rendered set that needs some resource of the old set,
// on some cluster that both select.
func findSuccessor(
	old hive.SyncSet, rendered []hive.Object, clusters []hive.Cluster,
) (hive.SyncSet, bool) {
	oldResources := addonform.Delivered(old)
	oldClusters, _ := old.Selected(clusters) // an invalid selector selects nothing, for Hive too

	for _, object := range rendered {
		candidate := hive.SyncSet{Unstructured: object}
		if !candidate.Ref().IsSelectorSyncSet() || !needsAny(candidate, oldResources) {
			continue
		}
		if selectedByBoth, _ := candidate.Selected(oldClusters); len(selectedByBoth) > 0 {
			return candidate, true
		}
	}
	return hive.SyncSet{}, false
}

// needsAny reports whether a set delivers one of the resources, or something in
// a Namespace that is one of them.
func needsAny(set hive.SyncSet, resources []hive.Ref) bool {
	for _, ref := range addonform.Delivered(set) {
		if ref.In(resources) || hive.NamespaceRef(ref.Namespace).In(resources) {
			return true
		}
	}
	return false
}

// describeSharing tells people what stays on the clusters when a shared set is deleted.
func describeSharing(old, successor hive.SyncSet) string {
	staying := []string{"all that they share"}
	for _, ref := range droppedResources(old, successor) {
		staying = append(staying, ref.String())
	}

	return fmt.Sprintf(
		"%s shares resources with %s, so it goes through Upsert and nothing is uninstalled; "+
			"these stay on its clusters: %s",
		old.Ref(), successor.Ref(), rollout.JoinFirstFew(staying))
}

// prune deletes in the reverse of the order of applying, so that a Namespace goes
// last. A shared set leaves its resources on the clusters.
func (d deployment) prune(ctx context.Context, p pruning) error {
	for _, object := range slices.Backward(p.toDelete) {
		ref := hive.RefOf(object)
		d.Progress("deleting %s", ref)

		var err error
		if ref.In(p.shared) {
			err = syncset.Abandon(ctx, d.Session, hive.SyncSet{Unstructured: object})
		} else {
			err = d.Hive.Delete(ctx, object)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setNames names the SelectorSyncSets to delete.
func (p pruning) setNames() []string {
	var names []string
	for _, ref := range hive.RefsOf(p.toDelete) {
		if ref.IsSelectorSyncSet() {
			names = append(names, ref.Name)
		}
	}
	return names
}

// unshared returns the objects to delete that take their resources with them.
func (p pruning) unshared() []hive.Object {
	var objects []hive.Object
	for _, object := range p.toDelete {
		if !hive.RefOf(object).In(p.shared) {
			objects = append(objects, object)
		}
	}
	return objects
}
