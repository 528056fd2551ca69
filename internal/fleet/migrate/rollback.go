package migrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// rollback goes back as far as the shard allows. Each part begins from what the
// one before has recorded, so a later job takes up where this one stops.
func (m *migration) rollback(ctx context.Context) error {
	if m.Status().Phase == rollout.Releasing {
		if _, err := m.settleRelease(ctx); err != nil {
			return err
		}
	}
	form, err := m.Hive.SelectorSyncSet(ctx, hive.AddonSetName(m.Addon))
	if err != nil {
		return err
	}
	switch phase := m.Status().Phase; {
	case form != nil && backup.ReleaseOf(form.Unstructured) != "": // it outweighs a record that is lost or out of date
	case phase == rollout.Checked:
		m.Done("the migration had changed nothing", "the migration has changed nothing")
		return m.Enter(ctx, rollout.Legacy)
	case !phase.Migrating():
		m.Idle("there is no migration to roll back")
		return nil
	case phase.In(rollout.Upserting, rollout.Upserted):
		// Phase 2 is refused from here on, even if this job is killed.
		if err := m.Enter(ctx, rollout.Upserting); err != nil {
			return err
		}
		return m.restoreMode(ctx)
	case phase.In(rollout.Restored, rollout.PartlyRolledBack):
		return m.conclude(ctx, m.Confirmed && (phase == rollout.Restored || listedAddons(m.Status().History)))
	}
	if err := m.restore(ctx, form); err != nil || !m.Apply {
		return err
	}
	// Nobody can yet have done what a confirmation stands for.
	return m.conclude(ctx, false)
}

// listedAddons reports whether a rollback has ended with the list of Addons to
// orphan. Until then, a job with --confirm is only a retry of the one that stopped.
func listedAddons(history []rollout.Event) bool {
	for _, event := range slices.Backward(history) {
		if event.Phase != rollout.PartlyRolledBack {
			break
		}
		if event.Action == string(Rollback) && event.Result == rollout.Succeeded {
			return true
		}
	}
	return false
}

// restore takes the Addon form away, if it is live, and brings back the legacy set in Upsert.
func (m *migration) restore(ctx context.Context, form *hive.SyncSet) error {
	var digest string
	if record := m.Status().Migration; record != nil {
		digest = record.BackupDigest
	}
	if form != nil {
		digest = cmp.Or(backup.ReleaseOf(form.Unstructured), digest)
	}
	release, err := backup.Load(ctx, m.Session, digest)
	if err != nil {
		return err
	}
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		status.Migration = cmp.Or(status.Migration, &rollout.Migration{Mode: release.Mode()})
		if form != nil {
			findAddons(status.Migration, *form, clusters)
		} else if status.Phase.Reached(rollout.Adopted) { // deleted by another hand, so its Addons may be anywhere
			status.Migration.AddonsToOrphan = slices.Concat(status.Migration.Clusters, status.Migration.LeftBehind)
		}
		status.Phase, status.Migration.BackupDigest = rollout.RollingBack, digest
	})
	if err == nil && form != nil {
		err = m.withdraw(ctx, *form)
	}
	if err != nil {
		return err
	}
	return m.recreate(ctx, release.WithMode(hive.Upsert))
}

// recreate takes a release in Upsert: in Sync, taking the set away again would
// delete everything. Whatever else has written that name is replaced.
func (m *migration) recreate(ctx context.Context, legacy hive.SyncSet) error {
	live, err := m.Hive.Get(ctx, legacy.Ref())
	if err != nil {
		return err
	}
	if live != nil && m.Apply && !legacy.SelectsLike(hive.SyncSet{Unstructured: *live}) {
		if err := syncset.Abandon(ctx, m.Session, hive.SyncSet{Unstructured: *live}); err != nil {
			return err
		}
		live = nil
	}
	m.Show(live, &legacy.Unstructured)
	if legacy, err = syncset.Recreate(ctx, m.Session, live, legacy.Unstructured); err != nil {
		return err
	}
	m.Done("", "would restore "+legacy.GetName()+" in Upsert")
	return m.Save(ctx, func(status *rollout.Status) {
		status.Phase, status.SyncSet = rollout.Restored, rollout.WrittenOf(legacy)
		if len(status.Migration.AddonsToOrphan) > 0 {
			status.Phase = rollout.PartlyRolledBack
		}
		status.Replace(hive.AddonSetName(m.Addon), legacy.GetName())
	})
}

// conclude returns to the release's mode once every cluster has the legacy set
// and none has an Addon. scoper cannot see the latter, and takes a person's word.
func (m *migration) conclude(ctx context.Context, confirmed bool) error {
	legacy, err := m.recorded(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}
	if m.Status().Phase == rollout.PartlyRolledBack && !confirmed {
		orphans := m.Status().Migration.AddonsToOrphan
		for _, name := range orphans {
			m.Note(fmt.Sprintf("on %s run: kubectl delete addons.addons.managed.openshift.io %s --cascade=orphan --ignore-not-found", name, m.Addon))
		}
		m.Report.Summary = fmt.Sprintf("partly rolled back: an Addon still owns the resources on %d clusters. "+
			"Run the command for each, then this rollback again with --confirm", len(orphans))
		return m.AwaitSync(ctx, legacy)
	}
	if legacy.Mode() == hive.Upsert {
		if err := m.awaitRestored(ctx, legacy, confirmed); err != nil {
			return err
		}
	}
	return m.restoreMode(ctx)
}

func (m *migration) awaitRestored(ctx context.Context, legacy hive.SyncSet, confirmed bool) error {
	return m.Await(ctx, func() error {
		clusters, err := m.Clusters(ctx)
		if err != nil {
			return err
		}
		progress, err := rollout.ProgressOf(legacy, clusters)
		if err != nil {
			return err
		}
		if !confirmed {
			progress.Behind = append(progress.Behind, progress.Asleep...)
		}
		return rollout.Refuse(rollout.NotSynced, "%s is back, and stays in Upsert until every cluster has it; --confirm leaves out those that sleep", legacy.GetName()).Over(progress.Behind)
	})
}

// restoreMode ends the migration.
func (m *migration) restoreMode(ctx context.Context) error {
	live, err := m.Hive.SelectorSyncSet(ctx, hive.LegacySetName(m.Addon))
	if err != nil {
		return err
	}
	if live == nil {
		return rollout.Refuse(rollout.Drifted, "SelectorSyncSet %s is missing; run the addon's deploy", hive.LegacySetName(m.Addon))
	}
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return err
	}
	migration := *m.Status().Migration
	migration.Track(*live, clusters)
	restored, err := syncset.SetMode(ctx, m.Session, *live, migration.Mode)
	if err != nil {
		return err
	}
	m.Show(&live.Unstructured, &restored.Unstructured)
	if err := backup.Delete(ctx, m.Session); err != nil {
		return err
	}
	m.NoteLeftBehind(&migration)
	err = m.Save(ctx, func(status *rollout.Status) {
		if status.SyncSet.Is(restored) {
			status.SyncSet = rollout.WrittenOf(restored)
		}
		status.Phase, status.Migration = rollout.Legacy, nil
	})
	if err != nil {
		return err
	}
	m.Done(fmt.Sprintf("rolled back: %s is in %s mode", live.GetName(), migration.Mode), fmt.Sprintf("would return %s to %s mode", live.GetName(), migration.Mode))
	return m.AwaitSync(ctx, restored)
}
