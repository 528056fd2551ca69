package migrate

import (
	"context"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// upsert switches the legacy set to Upsert mode, and waits until the gate is
// open: from then on, Hive would delete nothing if the set went away.
func (m *migration) upsert(ctx context.Context) error {
	legacy, _, err := m.checkCanMigrate(ctx)
	if err != nil {
		return err
	}

	clusters, err := m.ReadClusters(ctx)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		// On a second run the set may already be in Upsert, so keep the mode from the first.
		if status.Migration == nil {
			status.Migration = &rollout.Migration{Mode: legacy.Mode()}
		}
		status.Phase = rollout.Upserting
		status.Migration.TrackClusters(legacy.WithMode(hive.Upsert), clusters)
	})
	if err != nil {
		return err
	}

	inUpsert, err := syncset.SetMode(ctx, m.Session, legacy, hive.Upsert)
	if err != nil {
		return err
	}
	m.ShowChange(&legacy.Unstructured, &inUpsert.Unstructured)

	if m.Apply {
		gate := syncset.Gate{Session: m.Session, Set: inUpsert}
		if _, err := gate.Wait(ctx); err != nil {
			return err
		}
	}

	m.Summarize(
		"every cluster has seen "+legacy.GetName()+" in Upsert",
		"would switch "+legacy.GetName()+" to Upsert, and wait for every cluster",
	)
	return m.savePhaseAndSet(ctx, rollout.Upserted, inUpsert)
}
