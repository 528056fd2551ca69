package migrate

import (
	"context"
	"errors"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// release backs the legacy set up, and deletes it through the safety check.
//
// Deploys go on in phase Upserted, and not in Releasing. So the phase stays
// Upserted for as long as the safety check fails, and goes back to it whenever the
// set is known to have survived.
func (m *migration) release(ctx context.Context) error {
	name := hive.LegacySetName(m.Addon)

	// An earlier job was killed just before or after its delete.
	if m.Status().Phase == rollout.Releasing {
		if err := m.resolveReleasing(ctx); err != nil {
			return err
		}
		if m.Status().Phase == rollout.Released {
			m.Summarize(name+" was already deleted", name+" is already deleted")
			return nil
		}
	}

	legacy, err := m.readRecordedSet(ctx, name)
	if err != nil {
		return err
	}
	safety := syncset.SafetyCheck{Session: m.Session, Set: legacy}
	clusters, err := safety.Check(ctx)
	if err != nil {
		return err
	}

	if _, err := m.checkCanMigrate(ctx, legacy); err != nil {
		return err
	}
	if err := m.checkFormerNamespaces(ctx, legacy); err != nil {
		return err
	}
	if err := m.requireUIDs(ctx, legacy); err != nil {
		return err
	}

	digest, err := backup.Store(ctx, m.Session, legacy.Unstructured)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		status.Phase = rollout.Releasing
		status.Migration.BackupDigest = digest
		status.Migration.TrackClusters(legacy, clusters)
	})
	if err != nil {
		return err
	}

	m.ShowChange(&legacy.Unstructured, nil)
	if err := safety.Delete(ctx); err != nil {
		return errors.Join(err, m.resolveReleasing(ctx))
	}

	m.Summarize(
		fmt.Sprintf("%s is deleted, and backed up in %s; new installs and releases wait for %s",
			name, backup.Ref(m.Session), Adopt),
		"the safety check passes; would back up and delete "+name,
	)
	return m.saveReleased(ctx)
}

// resolveReleasing leaves phase Releasing: for Released if the legacy set is gone,
// and for Upserted if it has survived. It fails while the set is being deleted.
func (m *migration) resolveReleasing(ctx context.Context) error {
	live, err := hive.GetSet(ctx, m.Hive, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}

	if live == nil {
		return m.saveReleased(ctx)
	}
	if live.GetDeletionTimestamp() != nil {
		return syncset.RefuseWhileDeleting(*live)
	}
	return m.SavePhase(ctx, rollout.Upserted)
}

// saveReleased records that the legacy set is gone.
func (m *migration) saveReleased(ctx context.Context) error {
	return m.Save(ctx, func(status *rollout.Status) {
		status.Phase = rollout.Released
		status.SyncSet = nil
		status.RemoveAppliedSet(hive.LegacySetName(m.Addon))
	})
}
