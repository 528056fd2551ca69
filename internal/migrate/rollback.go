package migrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/hive"
	"scoper/internal/rollout"
)

// rollback goes back as far as the shard allows. Each part begins from what the
// one before has recorded, so a later job takes up where this one stops.
func (m *migration) rollback(ctx context.Context) error {
	if m.Status().Phase == rollout.Releasing {
		if _, err := m.settleRelease(ctx); err != nil {
			return err
		}
	}
	switch phase := m.Status().Phase; {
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
		return m.conclude(ctx, m.Confirmed)
	}
	if err := m.restore(ctx); err != nil || !m.Apply {
		return err
	}
	// Nobody can yet have done what a confirmation stands for.
	return m.conclude(ctx, false)
}

// restore takes the Addon form away, and brings back the legacy set in Upsert.
func (m *migration) restore(ctx context.Context) error {
	form, err := m.Hive.SelectorSyncSet(ctx, hive.AddonSetName(m.Addon))
	if err != nil {
		return err
	}
	digest := m.Status().Migration.BackupDigest
	if form != nil {
		digest = cmp.Or(ReleaseOf(form.Unstructured), digest)
	}
	release, err := loadBackup(ctx, m.Session, digest)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		if status.Phase.Reached(rollout.Adopted) && form == nil { // deleted by another hand, so its Addons may be anywhere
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
		if err := Abandon(ctx, m.Session, hive.SyncSet{Unstructured: *live}); err != nil {
			return err
		}
		live = nil
	}
	if legacy, err = m.applyAfresh(ctx, live, legacy.Unstructured); err != nil {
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

// withdraw pauses the Addon, and deletes its set behind the gate. Were Hive to
// delete the Addon, the garbage collector would delete all that it owns.
func (m *migration) withdraw(ctx context.Context, form hive.SyncSet) (err error) {
	paused := form.WithMode(hive.Upsert)
	for _, resource := range paused.Resources() {
		if _, isAddon := specOf(resource); isAddon {
			if err := unstructured.SetNestedField(resource.Object, true, "spec", "pause"); err != nil {
				return err
			}
		}
	}
	m.Show(&form.Unstructured, nil)
	if paused.Unstructured, err = m.Hive.Save(ctx, paused.Unstructured); err != nil || !m.Apply {
		return err
	}
	g := guard{m.Session, paused, withdrawalExcuse(m.Confirmed)}
	clusters, err := g.await(ctx)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		status.Migration.Track(paused, clusters)
		status.Migration.AddonsToOrphan = nil
		for _, cluster := range clusters {
			_, delivered := cluster.Entries[paused.GetName()]
			if reports(cluster) && (delivered || slices.Contains(status.Migration.LeftBehind, cluster.Name)) {
				status.Migration.AddonsToOrphan = append(status.Migration.AddonsToOrphan, cluster.Name)
			}
		}
	})
	if err != nil {
		return err
	}
	return g.delete(ctx)
}

// withdrawalExcuse passes a cluster that has slept since before phase 3, as it
// has no Addon to pause. With a confirmation it also passes one where Hive has
// seen Upsert and fails to apply the Addon, which may be why people roll back.
func withdrawalExcuse(confirmed bool) excuse {
	return func(set hive.SyncSet, cluster hive.Cluster) bool {
		entry, delivered := cluster.Entries[set.GetName()]
		if !delivered {
			return cluster.Quiet != "" && cluster.Entries != nil
		}
		return confirmed && !entry.Succeeded && entry.Generation == set.GetGeneration()
	}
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
		m.Report.Summary = fmt.Sprintf("partly rolled back: a paused Addon still owns the resources on %d clusters. "+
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
	restored, err := setMode(ctx, m.Session, *live, migration.Mode)
	if err != nil {
		return err
	}
	m.Show(&live.Unstructured, &restored.Unstructured)
	if err := DropBackup(ctx, m.Session); err != nil {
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
