package deploy

import (
	"context"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// applyPlan writes and prunes the objects of a plan.
func (d deployment) applyPlan(ctx context.Context, p plan) error {
	if err := d.saveIntent(ctx, p); err != nil {
		return err
	}
	if err := d.keepRender(ctx, p); err != nil {
		return err
	}
	if err := d.writeObjects(ctx, p); err != nil {
		return err
	}
	if err := d.prune(ctx, p.pruning); err != nil {
		return err
	}

	return d.Save(ctx, func(status *rollout.Status) {
		status.Applied = slices.Concat(p.wanted(), p.pruning.postponed)
		status.RenderDigest = p.release.RenderDigest
		status.Version = p.release.Version
		status.SetDeployed(false, "Syncing")
	})
}

// saveIntent records the commit and the objects before any is written. A job
// that is killed afterwards leaves no object that the record does not list, and
// no older commit can overwrite its work.
func (d deployment) saveIntent(ctx context.Context, p plan) error {
	hasLaterHandover, err := d.hasLaterHandover(ctx)
	if err != nil {
		return err
	}

	return d.Save(ctx, func(status *rollout.Status) {
		status.Commit = p.release.Commit
		status.Pipeline = p.release.Pipeline

		// What the reconciler has been handed is under way until it has synced and soaked.
		if !hasLaterHandover && !d.IsReconciler {
			status.Handover = nil
		}
		if !d.IsReconciler || status.PendingCommit == p.release.Commit {
			status.PendingCommit = ""
		}

		recordObjects(status, p)
		d.startSoak(status, p)
		status.SetDeployed(false, "Applying")
	})
}

// recordObjects is the part of an intent that says what is about to be written and deleted.
func recordObjects(status *rollout.Status, p plan) {
	wanted := p.wanted()

	status.Phase = p.phase
	status.RenderDigest = ""
	status.Version = ""
	status.Applied = slices.Concat(wanted, without(status.Applied, wanted))

	pruned := slices.Concat(status.Pruned, p.pruning.setNames())
	pruned = slices.DeleteFunc(pruned, func(name string) bool { return hive.SelectorSyncSetRef(name).In(wanted) })
	status.Pruned = slices.Compact(slices.Sorted(slices.Values(pruned)))

	// The phase may come from an Addon form that the record did not know.
	if p.phase.Migrating() && status.Migration == nil {
		status.Migration = &rollout.Migration{Mode: p.legacy.Mode()}
	}
	if p.appliesAddonForm() {
		status.Migration.Ignored = p.ignored
	}

	rememberNamespaces(status, p.mainSet().live, hive.SyncSet{Unstructured: p.mainSet().next})
}

// rememberNamespaces records the namespaces that leave the main set of an addon that
// has had an Addon. live may be nil.
func rememberNamespaces(status *rollout.Status, live *hive.Object, next hive.SyncSet) {
	if !status.WasAdopted() {
		return
	}
	former := status.FormerNamespaces()

	if live == nil {
		wasDeletedByHand := status.SyncSet != nil && !status.SyncSet.SameContent(next)
		former.IsIncomplete = former.IsIncomplete || wasDeletedByHand
	} else {
		for _, name := range addonform.Namespaces(hive.SyncSet{Unstructured: *live}) {
			if !slices.Contains(addonform.Namespaces(next), name) {
				former.Names = append(former.Names, name)
			}
		}
	}
	status.SetFormerNamespaces(former)
}

// writeObjects applies the objects of a plan, and records the main set.
func (d deployment) writeObjects(ctx context.Context, p plan) error {
	backupDigest, err := d.backUpRelease(ctx, p)
	if err != nil {
		return err
	}

	mainSet, err := syncset.Apply(ctx, d.Session, p.mainSet().live, p.mainSet().want)
	if err != nil {
		return err
	}
	for _, c := range p.changes[1:] {
		if err := d.applyChange(ctx, c); err != nil {
			return err
		}
	}

	return d.Save(ctx, func(status *rollout.Status) {
		status.SyncSet = rollout.VersionOf(mainSet)
		if status.Migration != nil {
			status.Migration.Mode = p.legacy.Mode()
			status.Migration.BackupDigest = backupDigest
		}
	})
}

func (d deployment) applyChange(ctx context.Context, c change) error {
	if c.ref().IsSelectorSyncSet() {
		_, err := syncset.Apply(ctx, d.Session, c.live, c.want)
		return err
	}

	_, err := d.Hive.Apply(ctx, c.live, c.want)
	return err
}

// backUpRelease stores the release that the plan's Addon form is derived from,
// and returns its digest. It returns "" if the plan applies the legacy set itself.
//
// The recorded release and the live one stay in the backup, so that a rollback
// can restore them if this job is killed.
func (d deployment) backUpRelease(ctx context.Context, p plan) (string, error) {
	if !p.appliesAddonForm() {
		return "", nil
	}

	keep := []string{d.Status().Migration.BackupDigest}
	if liveForm := p.mainSet().live; liveForm != nil {
		keep = append(keep, backup.ReleaseOf(*liveForm))
	}
	return backup.Store(ctx, d.Session, p.legacy.Unstructured, keep...)
}
