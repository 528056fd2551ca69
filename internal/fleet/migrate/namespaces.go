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
// there are none, or if scoper takes the labels off by itself.
func (m *migration) whyNamespacesAreAtRisk(legacy hive.SyncSet) string {
	status := m.Status()
	isSurveyed := !status.Phase.Reached(rollout.Releasing) || status.Migration.UIDsRecorded > 0
	if m.ClusterAccess && isSurveyed {
		return ""
	}

	former := status.FormerNamespaces()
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

// checkFormerNamespaces refuses while namespaces are at risk, until a person confirms
// that they have lost those labels.
func (m *migration) checkFormerNamespaces(ctx context.Context, legacy hive.SyncSet) error {
	why := m.whyNamespacesAreAtRisk(legacy)
	if why == "" {
		return nil
	}

	if m.Confirmed {
		m.Note("a person has confirmed that no cluster has this any more: " + why)
		return m.Save(ctx, func(status *rollout.Status) {
			status.SetFormerNamespaces(rollout.FormerNamespaces{})
		})
	}

	command := unlabelCommand(m.Addon, hive.NamespaceRef(""))
	m.Note("on every cluster that has had the addon run:\n" + command)
	return rollout.Refuse(rollout.NeedsConfirmation,
		"%s. Take them off on every cluster that has had the addon, with `%s`; then run this job again with --confirm%s",
		why, command, m.howToConfirm(Step(m.Action)))
}

func (m *migration) howToConfirm(step Step) string {
	return m.HowToConfirm(fmt.Sprintf("the %s job", step), "the addon's folder")
}
