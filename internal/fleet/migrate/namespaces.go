package migrate

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

// whyNamespacesAreAtRisk names those that may have an earlier Addon's labels, and that the
// Addon of this legacy set would therefore delete, whoever uses them now. It is "" if
// there are none.
func (m *migration) whyNamespacesAreAtRisk(legacy hive.SyncSet) string {
	former := m.Status().FormerNamespaces()
	atRisk := slices.DeleteFunc(former.Names, func(name string) bool {
		return slices.Contains(addonform.Namespaces(legacy), name)
	})

	const danger = "addon-operator would delete %s, with all that is in it, " +
		"wherever that still has the labels of an earlier Addon"
	switch {
	case former.IsIncomplete:
		return fmt.Sprintf(danger, "any Namespace that has left the addon")
	case len(atRisk) > 0:
		return fmt.Sprintf(danger, "Namespace "+rollout.JoinFirstFew(atRisk))
	}
	return ""
}

// checkFormerNamespaces refuses while namespaces are at risk, until scoper has taken those
// labels off on every cluster, or a person confirms that they are gone.
func (m *migration) checkFormerNamespaces(ctx context.Context, legacy hive.SyncSet) error {
	why := m.whyNamespacesAreAtRisk(legacy)
	if why == "" {
		return nil
	}

	forget := func(status *rollout.Status) { status.SetFormerNamespaces(rollout.FormerNamespaces{}) }
	where := "every cluster that has had the addon"
	var missed []string

	if m.ClusterAccess {
		var err error
		missed, err = m.unlabelNamespaces(ctx)
		if err != nil {
			return err
		}
		if len(missed) == 0 {
			return m.Save(ctx, forget)
		}
		where = "those of the named clusters that have had the addon"
	}

	if m.Confirmed {
		m.Note("a person has confirmed that no cluster has this any more: " + why)
		return m.Save(ctx, forget)
	}

	command := unlabelCommand(m.Addon, hive.NamespaceRef(""))
	m.Note(fmt.Sprintf("on %s run:\n%s", where, command))

	refusal := rollout.Refuse(rollout.NeedsConfirmation,
		"%s. Take them off on %s, with `%s`; then run this job again with --confirm%s",
		why, where, command, m.howToConfirm(Step(m.Action)))
	refusal.Details = missed
	return refusal
}

// unlabelNamespaces takes the operator's labels off on all of the shard's clusters, since
// one that lacks the addon may get it again. It names those where it could not.
func (m *migration) unlabelNamespaces(ctx context.Context) (missed []string, err error) {
	all, err := m.Clusters(ctx)
	if err != nil {
		return nil, err
	}
	clusters := slices.DeleteFunc(slices.Clone(all), func(cluster hive.Cluster) bool { return !isRealAndServing(cluster) })

	visits, err := visitAll(ctx, m, clusters, m.unlabelUnlessAdopted)
	if err != nil {
		return nil, err
	}

	for _, v := range visits {
		switch {
		case v.err != nil:
			missed = append(missed, v.describe(v.err.Error()))
		case v.found:
			missed = append(missed, v.describe("it still has an Addon"))
		}
	}
	return missed, nil
}

// unlabelUnlessAdopted leaves a cluster that has an Addon as it is, as the operator would
// only put its labels back.
func (m *migration) unlabelUnlessAdopted(ctx context.Context, spoke hive.Spoke) (hasAddon bool, err error) {
	addon, err := getIfServed(ctx, spoke, addonform.AddonRef(m.Addon))
	if err != nil || addon != nil {
		return addon != nil, err
	}
	return false, m.removeStrays(ctx, spoke, hive.NamespaceRef(""))
}

func (m *migration) howToConfirm(step Step) string {
	return m.HowToConfirm(fmt.Sprintf("the %s job", step), "the addon's folder")
}
