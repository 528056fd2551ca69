package migrate

import (
	"context"
	"errors"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
	"scoper/internal/format/words"
)

// rollback goes back as far as the shard allows. A full one has three parts:
// restoreLegacySet, finishRollback and restoreMode. Each begins from what the one
// before has recorded, so a later step takes up where this one stops.
func (m *migration) rollback(ctx context.Context) error {
	// The reconciler only finishes what a person has begun, and not taken back.
	if m.IsReconciler && m.Status().Intent() != rollout.RolledBack {
		m.NothingToDo("no rollback has begun")
		return nil
	}

	form, err := hive.GetSet(ctx, m.Hive, hive.AddonSetName(m.Addon))
	if err != nil {
		return err
	}

	// An Addon form that scoper created counts for more than a record that is lost
	// or out of date.
	hasOwnForm := form != nil && backup.ReleaseOf(form.Unstructured) != ""
	if !hasOwnForm && !m.Status().Phase.Migrating() {
		return m.rollBackNothing(ctx)
	}
	if err := m.callOff(ctx); err != nil {
		return err
	}

	switch phase := m.Status().Phase; {
	case hasOwnForm:
		return m.rollBackFromBackup(ctx, form)
	case phase == rollout.Upserting:
		return m.restoreMode(ctx)
	case phase.In(rollout.Restored, rollout.PartlyRolledBack):
		return m.finishRollback(ctx)
	case form != nil && !m.Status().SyncSet.Matches(*form):
		return refuseForeignForm(form.Ref())
	default:
		return m.rollBackFromBackup(ctx, form)
	}
}

// callOff stops the migration from going on, even if this job is killed: in phase
// Upserting the Release step is refused.
func (m *migration) callOff(ctx context.Context) error {
	if m.Status().Phase == "" {
		return nil // there is no record to go on from
	}

	err := m.Save(ctx, func(status *rollout.Status) {
		status.SetIntent(rollout.RolledBack)
	})
	if err != nil {
		return err
	}

	if m.Status().Phase == rollout.Releasing {
		if err := m.resolveReleasing(ctx); err != nil {
			return err
		}
	}
	if m.Status().Phase == rollout.Upserted {
		return m.SavePhase(ctx, rollout.Upserting)
	}
	return nil
}

// rollBackNothing is the rollback of an addon that no migration has changed.
func (m *migration) rollBackNothing(ctx context.Context) error {
	// This job has just ended the migration, and waits for the clusters.
	if m.HasBegun() {
		legacy, err := m.readExistingSet(ctx, hive.LegacySetName(m.Addon))
		if err != nil {
			return err
		}
		return m.CheckSynced(ctx, legacy)
	}

	if m.Status().Phase != rollout.Checked {
		m.NothingToDo("there is no migration to roll back")
		return nil
	}

	m.Summarize("the migration had changed nothing", "the migration has changed nothing")
	return m.Save(ctx, func(status *rollout.Status) {
		status.Phase = rollout.Legacy
		status.SetIntent(rollout.RolledBack)
	})
}

// rollBackFromBackup is the rollback of a migration that has deleted the legacy
// set. form is the live Addon form, or nil.
func (m *migration) rollBackFromBackup(ctx context.Context, form *hive.SyncSet) error {
	if err := m.restoreLegacySet(ctx, form); err != nil {
		return err
	}
	if !m.Apply {
		return nil
	}
	return m.finishRollback(ctx)
}

// finishRollback restores the mode once no cluster has an Addon, and every cluster has
// the legacy set.
func (m *migration) finishRollback(ctx context.Context) error {
	legacy, err := m.readRecordedSet(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}

	// Even with --confirm, nobody can have orphaned Addons that have not been listed.
	hasWord := m.Confirmed && m.Status().AddonsListed()

	switch {
	case m.Status().Phase == rollout.Restored:
	case m.ClusterAccess && !m.Apply:
		m.Summarize("", "would orphan the Addon on "+words.Count(len(m.Status().Migration.AddonsToOrphan), "cluster"))
		return nil
	case m.ClusterAccess:
		if err := m.orphanOrList(ctx, legacy, hasWord); err != nil {
			return err
		}
	case !hasWord:
		return m.stopPartly(ctx, legacy)
	}

	if legacy.Mode() == hive.Upsert {
		if err := m.checkRestored(ctx, legacy); err != nil {
			return err
		}
	}
	return m.restoreMode(ctx)
}

// orphanOrList orphans the Addons. A job that ends without having done so lists the
// commands for those that are left.
func (m *migration) orphanOrList(ctx context.Context, legacy hive.SyncSet, hasWord bool) error {
	err := m.orphanAddons(ctx, legacy, hasWord)

	refusal, isRefused := errors.AsType[*rollout.Refusal](err)
	switch {
	case !isRefused || m.IsReconciler:
		return err
	case refusal.Reason == rollout.NoClusterAccess && hasWord:
		return nil
	case refusal.IsTemporary() && !m.IsLastStep:
		return err
	}

	m.Note("the reconciler or this job goes on when it can. To finish by hand, run the commands below, " +
		"then this rollback again with --confirm" + m.howToConfirm(Rollback))
	return errors.Join(err, m.listAddonsToOrphan(ctx, legacy))
}

// stopPartly ends a job that cannot see the Addons. A person has to orphan them, and
// to say so to a later job.
func (m *migration) stopPartly(ctx context.Context, legacy hive.SyncSet) error {
	if m.IsReconciler {
		m.NothingToDo("a person has to orphan the Addons")
		return nil
	}

	// The job that lists the Addons has to end there, or its own --confirm would count.
	syncErr := m.CheckSynced(ctx, legacy)
	if syncErr != nil && !m.IsLastStep {
		return syncErr
	}

	m.Report.Summary = fmt.Sprintf(
		"partly rolled back: an Addon still owns the resources on %s. "+
			"Run the commands on each, then this rollback again with --confirm%s",
		words.Count(len(m.Status().Migration.AddonsToOrphan), "cluster"), m.howToConfirm(Rollback))
	return errors.Join(syncErr, m.listAddonsToOrphan(ctx, legacy))
}

// checkRestored waits until every selected cluster has the restored legacy set.
func (m *migration) checkRestored(ctx context.Context, legacy hive.SyncSet) error {
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return err
	}
	state, err := rollout.SyncStateOf(legacy, clusters)
	if err != nil {
		return err
	}

	waitingFor := state.Behind
	if !m.Confirmed {
		waitingFor = append(waitingFor, state.Asleep...)
	}
	return rollout.Refuse(rollout.NotSynced,
		"%s is back, and stays in Upsert until every cluster has it; --confirm leaves out those that sleep%s",
		legacy.GetName(), m.howToConfirm(Rollback)).IfAny(waitingFor)
}

// restoreMode ends the migration. It returns the legacy set to the mode that its
// release asks for, deletes the backup and records phase Legacy.
func (m *migration) restoreMode(ctx context.Context) error {
	live, err := m.readExistingSet(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return err
	}

	// The record is about to lose its migration, so the clusters that were left
	// behind are found on a copy, for the report.
	ending := *m.Status().Migration
	ending.TrackClusters(live, clusters)

	restored, err := syncset.SetMode(ctx, m.Session, live, ending.Mode)
	if err != nil {
		return err
	}
	m.ShowChange(&live.Unstructured, &restored.Unstructured)

	if err := backup.DeleteMigration(ctx, m.Session); err != nil {
		return err
	}
	m.NoteLeftBehind(&ending)

	err = m.Save(ctx, func(status *rollout.Status) {
		// A set that something else has edited must go on differing from the record.
		if status.SyncSet.Matches(restored) {
			status.SyncSet = rollout.VersionOf(restored)
		}
		status.Phase = rollout.Legacy
		status.Migration = nil
		status.SetAddonsListed(false)
	})
	if err != nil {
		return err
	}

	m.Summarize(
		fmt.Sprintf("rolled back: %s is in %s mode", live.GetName(), ending.Mode),
		fmt.Sprintf("would return %s to %s mode", live.GetName(), ending.Mode),
	)
	m.Begin()
	return m.CheckSynced(ctx, restored)
}
