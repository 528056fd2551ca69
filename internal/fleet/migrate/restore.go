package migrate

import (
	"context"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// restoreLegacySet is the first part of a rollback. It deletes the live Addon
// form, unless form is nil, and brings the legacy set back from the backup.
func (m *migration) restoreLegacySet(ctx context.Context, form *hive.SyncSet) error {
	digest := releaseToRestore(form, m.Status().Migration)
	release, err := backup.Load(ctx, m.Session, digest)
	if err != nil {
		return err
	}

	clusters, err := m.Clusters(ctx)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		if status.Migration == nil {
			status.Migration = &rollout.Migration{Mode: release.Mode()}
		}
		recorded := status.Migration

		if form != nil {
			trackAddonsToOrphan(recorded, *form, clusters)
		} else if status.Phase.Reached(rollout.Adopted) {
			// Someone else has deleted the form, so its Addons may be on any cluster it had.
			recorded.AddonsToOrphan = slices.Concat(recorded.Clusters, recorded.LeftBehind)
		}

		status.Phase = rollout.RollingBack
		status.SetIntent(rollout.RolledBack)
		status.SetAddonsListed(false)
		if form != nil {
			status.SetFormerNamespaces(status.FormerNamespaces()) // in case the record was lost
		}
		recorded.BackupDigest = digest
	})
	if err != nil {
		return err
	}

	if form != nil {
		if err := m.deleteForm(ctx, *form); err != nil {
			return err
		}
	}
	return m.recreateLegacySet(ctx, release)
}

// releaseToRestore returns the digest of the release that the live Addon form
// names, or else the recorded one. Either argument may be nil.
func releaseToRestore(form *hive.SyncSet, recorded *rollout.Migration) string {
	if form != nil {
		if digest := backup.ReleaseOf(form.Unstructured); digest != "" {
			return digest
		}
	}
	if recorded != nil {
		return recorded.BackupDigest
	}
	return ""
}

// deleteForm pauses the Addon, and deletes its set through the safety check, so that the
// Addon stays on the clusters. If Hive deleted the Addon, the garbage collector
// would delete all that it owns.
func (m *migration) deleteForm(ctx context.Context, form hive.SyncSet) error {
	paused, err := addonform.Paused(form)
	if err != nil {
		return err
	}

	m.ShowChange(&form.Unstructured, nil)
	saved := form.Unstructured
	if hive.Digest(paused.Object) != hive.Digest(form.Object) {
		saved, err = m.Hive.Save(ctx, paused.Unstructured)
		if err != nil {
			return err
		}
	}
	if !m.Apply {
		return nil
	}

	safety := syncset.SafetyCheck{
		Session: m.Session,
		Set:     hive.SyncSet{Unstructured: saved},
		Exempt:  rollbackExemption(m.Confirmed),
	}
	if _, err := safety.Check(ctx); err != nil {
		return err
	}

	// A cluster that an earlier reading lacks may have got the Addon since.
	clusters, err := m.FreshClusters(ctx)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) {
		trackAddonsToOrphan(status.Migration, safety.Set, clusters)
	})
	if err != nil {
		return err
	}
	return safety.Delete(ctx)
}

// rollbackExemption lets a cluster pass the safety check if it has slept since before the
// Addon form was created, because it has no Addon to pause.
//
// With a confirmation it also passes a cluster whose Addon cannot be paused: the
// cluster is asleep, or Hive has seen the paused form and fails to apply it.
// Either may be why people roll back, and releases wait meanwhile.
func rollbackExemption(confirmed bool) syncset.Exemption {
	return func(form hive.SyncSet, cluster hive.Cluster) bool {
		asleep := cluster.Asleep()

		entry, gotForm := cluster.Entries[form.GetName()]
		if !gotForm {
			// Without a ClusterSync, nothing shows what the cluster has.
			hasClusterSync := cluster.Entries != nil
			return asleep && hasClusterSync
		}

		failsToApply := !entry.Succeeded && entry.Generation == form.GetGeneration()
		cannotBePaused := asleep || failsToApply
		return confirmed && cannotBePaused
	}
}

// trackAddonsToOrphan records the clusters where an Addon will outlive its set:
// those that got the form, and those that kept the addon when they lost its label.
func trackAddonsToOrphan(recorded *rollout.Migration, form hive.SyncSet, clusters []hive.Cluster) {
	recorded.TrackClusters(form, clusters)

	recorded.AddonsToOrphan = nil
	for _, cluster := range clusters {
		if !isRealAndServing(cluster) {
			continue
		}
		_, gotForm := cluster.Entries[form.GetName()]
		if gotForm || slices.Contains(recorded.LeftBehind, cluster.Name) {
			recorded.AddonsToOrphan = append(recorded.AddonsToOrphan, cluster.Name)
		}
	}
}

// recreateLegacySet applies a release in Upsert mode, because in Sync, taking the
// set away again would delete everything. It replaces whatever else has that name,
// and records phase Restored or PartlyRolledBack.
func (m *migration) recreateLegacySet(ctx context.Context, release hive.SyncSet) error {
	want := release.WithMode(hive.Upsert)

	live, err := m.Hive.Get(ctx, want.Ref())
	if err != nil {
		return err
	}

	// Overwriting a set that has another selector would uninstall from the clusters
	// that only it selects, so such a set goes through the safety check first.
	if live != nil && m.Apply {
		liveSet := hive.SyncSet{Unstructured: *live}
		if !want.SameSelector(liveSet) {
			if err := syncset.Abandon(ctx, m.Session, liveSet); err != nil {
				return err
			}
			live = nil
		}
	}

	m.ShowChange(live, &want.Unstructured)
	restored, err := syncset.Apply(ctx, m.Session, live, want.Unstructured)
	if err != nil {
		return err
	}

	// Unless this is a dry run, the rollback goes on and gives its own summary.
	m.Summarize("", "would restore "+restored.GetName()+" in Upsert")

	return m.Save(ctx, func(status *rollout.Status) {
		status.Phase = rollout.Restored
		if len(status.Migration.AddonsToOrphan) > 0 {
			status.Phase = rollout.PartlyRolledBack
		}
		status.SyncSet = rollout.VersionOf(restored)
		status.RemoveAppliedSet(hive.AddonSetName(m.Addon))
		status.AddAppliedSet(restored.GetName())
	})
}
