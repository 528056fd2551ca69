package migrate

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// rollback goes back as far as the shard allows. A full one has three parts:
// restoreLegacySet, finishRollback and restoreMode. Each begins from what the one
// before has recorded, so a later job takes up where this one stops.
func (m *migration) rollback(ctx context.Context) error {
	if m.Status().Phase == rollout.Releasing {
		if err := m.resolveReleasing(ctx); err != nil {
			return err
		}
	}

	form, err := m.Hive.SelectorSyncSet(ctx, hive.AddonSetName(m.Addon))
	if err != nil {
		return err
	}

	// An Addon form that scoper created counts for more than a record that is lost
	// or out of date.
	if form != nil && backup.ReleaseOf(form.Unstructured) != "" {
		return m.rollBackFromBackup(ctx, form)
	}

	phase := m.Status().Phase
	switch {
	case phase == rollout.Checked:
		m.Summarize("the migration had changed nothing", "the migration has changed nothing")
		return m.SavePhase(ctx, rollout.Legacy)

	case !phase.Migrating():
		m.NothingToDo("there is no migration to roll back")
		return nil

	case phase.In(rollout.Upserting, rollout.Upserted):
		// In phase Upserting the Release step is refused, even if this job is killed.
		if err := m.SavePhase(ctx, rollout.Upserting); err != nil {
			return err
		}
		return m.restoreMode(ctx)

	case phase == rollout.Restored:
		return m.finishRollback(ctx, m.Confirmed)

	case phase == rollout.PartlyRolledBack:
		confirmed := m.Confirmed && hasListedAddons(m.Status().History)
		return m.finishRollback(ctx, confirmed)

	default:
		return m.rollBackFromBackup(ctx, form)
	}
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

	// Even with --confirm, nobody can have orphaned the Addons or checked the
	// sleeping clusters yet: the legacy set has only just come back.
	const confirmed = false
	return m.finishRollback(ctx, confirmed)
}

// hasListedAddons reports whether a rollback has succeeded since the phase became
// PartlyRolledBack, and so has listed the Addons to orphan. Until then, a job with
// --confirm is only a retry of the one that stopped.
func hasListedAddons(history []rollout.Event) bool {
	for _, event := range slices.Backward(history) {
		if event.Phase != rollout.PartlyRolledBack {
			return false
		}
		if event.Action == string(Rollback) && event.Result == rollout.Succeeded {
			return true
		}
	}
	return false
}

// finishRollback restores the mode once every cluster has the legacy set and none
// has an Addon. scoper cannot see Addons, and takes a person's word that they are
// gone. Without that confirmation, it lists them and stops.
func (m *migration) finishRollback(ctx context.Context, confirmed bool) error {
	legacy, err := m.readRecordedSet(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}

	if m.Status().Phase == rollout.PartlyRolledBack && !confirmed {
		m.listAddonsToOrphan()
		return m.AwaitSync(ctx, legacy)
	}

	if legacy.Mode() == hive.Upsert {
		if err := m.awaitRestored(ctx, legacy, confirmed); err != nil {
			return err
		}
	}
	return m.restoreMode(ctx)
}

// listAddonsToOrphan reports the command that a person has to run on each cluster.
func (m *migration) listAddonsToOrphan() {
	clusters := m.Status().Migration.AddonsToOrphan
	for _, cluster := range clusters {
		m.Note(fmt.Sprintf("on %s run: kubectl delete addons.addons.managed.openshift.io %s "+
			"--cascade=orphan --ignore-not-found", cluster, m.Addon))
	}

	m.Report.Summary = fmt.Sprintf(
		"partly rolled back: an Addon still owns the resources on %d clusters. "+
			"Run the command for each, then this rollback again with --confirm%s", len(clusters), m.howToConfirmRollback())
}

func (m *migration) howToConfirmRollback() string {
	return m.HowToConfirm("the rollback job", "the addon's folder")
}

// awaitRestored waits until every selected cluster has the restored legacy set.
func (m *migration) awaitRestored(ctx context.Context, legacy hive.SyncSet, skipAsleep bool) error {
	return m.Await(ctx, func() error {
		clusters, err := m.ReadClusters(ctx)
		if err != nil {
			return err
		}
		state, err := rollout.SyncStateOf(legacy, clusters)
		if err != nil {
			return err
		}

		waitingFor := state.Behind
		if !skipAsleep {
			waitingFor = append(waitingFor, state.Asleep...)
		}
		return rollout.Refuse(rollout.NotSynced,
			"%s is back, and stays in Upsert until every cluster has it; "+
				"--confirm leaves out those that sleep%s", legacy.GetName(), m.howToConfirmRollback()).IfAny(waitingFor)
	})
}

// restoreMode ends the migration. It returns the legacy set to the mode that its
// release asks for, deletes the backup and records phase Legacy.
func (m *migration) restoreMode(ctx context.Context) error {
	live, err := m.readExistingSet(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}
	clusters, err := m.ReadClusters(ctx)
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

	if err := backup.Delete(ctx, m.Session); err != nil {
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
	})
	if err != nil {
		return err
	}

	m.Summarize(
		fmt.Sprintf("rolled back: %s is in %s mode", live.GetName(), ending.Mode),
		fmt.Sprintf("would return %s to %s mode", live.GetName(), ending.Mode),
	)
	return m.AwaitSync(ctx, restored)
}
