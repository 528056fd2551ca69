package migrate

import (
	"context"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// upsert switches the legacy set to Upsert mode, and waits until the safety check
// passes: from then on, Hive would delete nothing if the set went away.
func (m *migration) upsert(ctx context.Context) error {
	legacy, err := m.readRecordedSet(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}

	// A step that only waits does not repeat the checks. Release does that.
	isSwitched := m.Status().Phase.Migrating() && legacy.Mode() == hive.Upsert
	isWaiting := isSwitched && (m.HasBegun() || m.IsReconciler)
	if !isWaiting {
		legacy, err = m.switchToUpsert(ctx, legacy)
		if err != nil {
			return err
		}
	}

	if m.Apply {
		m.Begin()
		if _, err := (syncset.SafetyCheck{Session: m.Session, Set: legacy}).Check(ctx); err != nil {
			return err
		}
		if err := m.requireUIDs(ctx, legacy); err != nil {
			return err
		}
	}

	m.Summarize(
		"every cluster has seen "+legacy.GetName()+" in Upsert",
		"would switch "+legacy.GetName()+" to Upsert, and wait for every cluster",
	)
	return m.savePhaseAndSet(ctx, rollout.Upserted, legacy)
}

// switchToUpsert starts the migration, and returns the set as the shard then has it.
func (m *migration) switchToUpsert(ctx context.Context, legacy hive.SyncSet) (hive.SyncSet, error) {
	if _, err := m.checkCanMigrate(ctx, legacy); err != nil {
		return hive.SyncSet{}, err
	}
	if err := m.checkFormerNamespaces(ctx, legacy); err != nil {
		return hive.SyncSet{}, err
	}

	// Those of sleeping clusters follow, before the safety check passes.
	recorded, _, err := m.recordUIDs(ctx, legacy)
	if err != nil {
		return hive.SyncSet{}, err
	}

	clusters, err := m.Clusters(ctx)
	if err != nil {
		return hive.SyncSet{}, err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		// On a second run the set may already be in Upsert, so keep the mode from the first.
		if status.Migration == nil {
			status.Migration = &rollout.Migration{Mode: legacy.Mode()}
		}
		m.recordStart(status)
		status.Phase = rollout.Upserting
		status.Migration.UIDsRecorded = recorded
		status.Migration.TrackClusters(legacy.WithMode(hive.Upsert), clusters)
	})
	if err != nil {
		return hive.SyncSet{}, err
	}

	inUpsert, err := syncset.SetMode(ctx, m.Session, legacy, hive.Upsert)
	if err != nil {
		return hive.SyncSet{}, err
	}
	m.ShowChange(&legacy.Unstructured, &inUpsert.Unstructured)
	return inUpsert, nil
}
