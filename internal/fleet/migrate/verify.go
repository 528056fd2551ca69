package migrate

import (
	"context"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// verify waits until addon-operator reports the addon healthy on every cluster.
func (m *migration) verify(ctx context.Context) error {
	_, health, err := m.awaitHealthy(ctx)
	if err != nil {
		return err
	}

	summary := fmt.Sprintf("addon-operator owns the addon, and is healthy, on all %d clusters",
		health.Synced)
	m.Summarize(summary, summary)

	// Verifying again must not take phase Finalized back.
	if m.Status().Phase.Reached(rollout.Verified) {
		return nil
	}
	return m.SavePhase(ctx, rollout.Verified)
}

// finalize verifies again, and switches the Addon form to Sync mode.
//
// It writes before it records the phase. If it is killed in between, the next
// deploy goes back to Upsert, which is the safe way to be wrong.
func (m *migration) finalize(ctx context.Context) error {
	form, _, err := m.awaitHealthy(ctx)
	if err != nil {
		return err
	}

	// This is the last chance to see which clusters the form selects in Upsert.
	clusters, err := m.ReadClusters(ctx)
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
	return m.AwaitSync(ctx, inSync)
}

// awaitHealthy waits for a fresh healthy sample from every cluster that has the
// addon. It returns the live Addon form, and the health that it last read.
func (m *migration) awaitHealthy(ctx context.Context) (hive.SyncSet, AddonHealth, error) {
	var form hive.SyncSet
	var health AddonHealth

	err := m.Await(ctx, func() error {
		var err error
		form, err = m.readAdoptedForm(ctx)
		if err != nil {
			return err
		}
		clusters, err := m.ReadClusters(ctx)
		if err != nil {
			return err
		}
		health, err = ReadAddonHealth(ctx, m.metrics, m.Addon, form, clusters)
		if err != nil {
			return err
		}

		m.Operator = health.Component()
		return rollout.Refuse(rollout.NotHealthy,
			"%d of %d clusters have a fresh healthy sample", health.Synced, health.Total).
			IfAny(health.Problems)
	})
	return form, health, err
}
