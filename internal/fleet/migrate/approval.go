package migrate

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/health"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/shell"
)

// checkApprovals waits until no InstallPlan of the addon requires approval. addon-operator
// stops adopting at one, and reports the Addon as unhealthy, so Verify could not pass.
// Without cluster access it can only warn.
func (m *migration) checkApprovals(ctx context.Context, legacy hive.SyncSet) error {
	install := addonform.InstallOf(m.Addon, legacy)

	if !m.ClusterAccess {
		if install.NeedsApproval {
			m.Note(fmt.Sprintf("%s cannot pass where an InstallPlan is in RequiresApproval, and without clusterAccess "+
				"scoper cannot see those. To find them, run on each cluster:\nkubectl get installplans -n %s",
				Verify, shell.Quote(install.Subscription.Namespace)))
		}
		return nil
	}

	clusters, err := m.clustersWithAddon(ctx, legacy)
	if err != nil {
		return err
	}
	visits, err := visitAll(ctx, m, clusters, func(ctx context.Context, spoke hive.Spoke) (string, error) {
		return findPendingPlan(ctx, spoke, install.Subscription)
	})
	if err != nil {
		return err
	}

	var pending, unreached []string
	for _, v := range visits {
		switch {
		case v.cluster.Asleep():
		case v.err != nil:
			unreached = append(unreached, v.describe(v.err.Error()))
		case v.found != "":
			pending = append(pending, v.describe(v.found+" is in RequiresApproval"))
		}
	}

	if len(pending) > 0 {
		return rollout.Refuse(rollout.PendingApproval,
			"addon-operator is not healthy while an InstallPlan waits; approve these first").IfAny(pending)
	}
	return refuseUnreached("look for InstallPlans", unreached)
}

// findPendingPlan names a Subscription's InstallPlan if that requires approval.
func findPendingPlan(ctx context.Context, spoke hive.Spoke, ref hive.Ref) (string, error) {
	subscription, err := getIfServed(ctx, spoke, ref)
	if err != nil || subscription == nil {
		return "", err
	}

	// A plan is in the namespace of its Subscription.
	planRef := ref
	planRef.Kind = "InstallPlan"
	planRef.Name, _, _ = unstructured.NestedString(subscription.Object, "status", "installPlanRef", "name")
	if planRef.Name == "" {
		return "", nil
	}

	plan, err := getIfServed(ctx, spoke, planRef)
	if err != nil || plan == nil {
		return "", err
	}

	phase, _, _ := unstructured.NestedString(plan.Object, "status", "phase")
	if phase != "RequiresApproval" {
		return "", nil
	}
	return planRef.String(), nil
}

// noteUnhealthy warns of the clusters where Verify could not pass as they are now. OLM's
// metrics may be elsewhere than addon-operator's, so to have none is no warning.
func (m *migration) noteUnhealthy(ctx context.Context, legacy hive.SyncSet) error {
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return err
	}

	subject := health.SubjectOf(m.Addon, legacy)
	subject.Version = m.Status().Version
	summary, err := health.Summarize(ctx, m.Metrics, subject, legacy, clusters)
	if err != nil {
		return err
	}

	for _, problem := range summary.Unhealthy {
		m.Note(fmt.Sprintf("%s may not pass on %s; look at its CSV and InstallPlan", Verify, problem))
	}
	return nil
}
