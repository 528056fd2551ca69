package migrate

import (
	"context"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/health"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// verify waits until addon-operator reports the addon healthy on every cluster.
func (m *migration) verify(ctx context.Context) error {
	form, clusters, err := m.checkHealthy(ctx)
	if err != nil {
		return err
	}

	summary := fmt.Sprintf("addon-operator owns the addon, and is healthy, on every cluster (%d)", clusters)

	// Verifying again must not take phase Finalized back.
	if m.Status().Phase.Reached(rollout.Verified) {
		m.Summarize(summary, summary)
		return nil
	}

	proof, err := m.proveUIDs(ctx, form)
	if err != nil {
		return err
	}

	m.Summarize(summary+proof, summary+proof)
	return m.SavePhase(ctx, rollout.Verified)
}

// finalize verifies again, and switches the Addon form to Sync mode.
//
// It writes before it records the phase. If it is killed in between, the next
// deploy goes back to Upsert, which is the safe way to be wrong.
func (m *migration) finalize(ctx context.Context) error {
	if m.HasBegun() && m.Status().Phase == rollout.Finalized {
		form, err := m.readAdoptedForm(ctx)
		if err != nil {
			return err
		}
		return m.CheckSynced(ctx, form)
	}

	form, _, err := m.checkHealthy(ctx)
	if err != nil {
		return err
	}

	// This is the last chance to see which clusters the form selects in Upsert.
	clusters, err := m.FreshClusters(ctx)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		status.Migration.TrackClusters(form, clusters)
	})
	if err != nil {
		return err
	}

	inSync, err := syncset.SetMode(ctx, m.Session, form, hive.Sync)
	if err != nil {
		return err
	}
	m.ShowChange(&form.Unstructured, &inSync.Unstructured)
	if err := m.savePhaseAndSet(ctx, rollout.Finalized, inSync); err != nil {
		return err
	}

	m.Summarize(form.GetName()+" is in Sync mode", "would switch "+form.GetName()+" to Sync")
	m.Begin()
	return m.CheckSynced(ctx, inSync)
}

// checkHealthy waits for a fresh healthy sample from every cluster that has the
// addon. It returns the live Addon form, and how many clusters those are.
func (m *migration) checkHealthy(ctx context.Context) (hive.SyncSet, int, error) {
	form, err := m.readAdoptedForm(ctx)
	if err != nil {
		return hive.SyncSet{}, 0, err
	}
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return hive.SyncSet{}, 0, err
	}

	summary, err := health.Summarize(ctx, m.Metrics, health.SubjectOf(m.Addon, form), form, clusters)
	if err != nil {
		return hive.SyncSet{}, 0, err
	}

	m.Operator = summary.Component()
	refusal := rollout.Refuse(rollout.NotHealthy,
		"%d of %d clusters have a fresh healthy sample", summary.Synced, summary.Total)
	return form, summary.Total, refusal.IfAny(summary.Problems)
}
