package deploy

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// applyPlan writes and prunes the objects of a plan, and waits for the clusters.
func (d deployment) applyPlan(ctx context.Context, p plan) error {
	if err := d.saveIntent(ctx, p); err != nil {
		return err
	}

	backupDigest, err := d.backUpRelease(ctx, p)
	if err != nil {
		return err
	}

	sets, err := d.applyChanges(ctx, p.changes)
	if err != nil {
		return err
	}
	err = d.Save(ctx, func(status *rollout.Status) {
		status.SyncSet = rollout.VersionOf(sets[0])
		if status.Migration != nil {
			status.Migration.Mode = p.legacy.Mode()
			status.Migration.BackupDigest = backupDigest
		}
	})
	if err != nil {
		return err
	}

	if err := d.prune(ctx, p.pruning); err != nil {
		return err
	}
	err = d.Save(ctx, func(status *rollout.Status) {
		status.Applied = slices.Concat(p.wanted(), p.pruning.postponed)
		status.RenderDigest = p.renderDigest
		status.SetDeployed(false, "Syncing")
	})
	if err != nil {
		return err
	}

	if err := d.AwaitSync(ctx, sets...); err != nil {
		return err
	}
	summary := fmt.Sprintf(
		"applied %d changed objects, deleted %d, and the reachable clusters have synced",
		p.countChanged(), len(p.pruning.toDelete))
	d.Summarize(summary, "")

	return d.Save(ctx, func(status *rollout.Status) {
		status.SetDeployed(true, "Synced")
	})
}

// saveIntent records the commit and the objects before any is written. A job
// that is killed afterwards leaves no object that the record does not list, and
// no older commit can overwrite its work.
func (d deployment) saveIntent(ctx context.Context, p plan) error {
	wanted := p.wanted()

	return d.Save(ctx, func(status *rollout.Status) {
		status.Phase = p.phase
		status.Commit = d.Commit
		status.Pipeline = d.PipelineURL
		status.RenderDigest = ""
		status.PendingCommit = ""
		status.Applied = slices.Concat(wanted, without(status.Applied, wanted))

		// The phase may come from an Addon form that the record did not know.
		if p.phase.Migrating() && status.Migration == nil {
			status.Migration = &rollout.Migration{Mode: p.legacy.Mode()}
		}
		status.SetDeployed(false, "Applying")
	})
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

// applyChanges applies the objects in their order. It returns the
// SelectorSyncSets among them as the shard then has them, the main set first.
func (d deployment) applyChanges(ctx context.Context, changes []change) ([]hive.SyncSet, error) {
	var sets []hive.SyncSet
	for i, c := range changes {
		createsMainSet := i == 0 && c.live == nil
		if createsMainSet {
			created, err := syncset.Recreate(ctx, d.Session, nil, c.want)
			if err != nil {
				return nil, err
			}
			sets = append(sets, created)
			continue
		}

		applied, err := d.Hive.Apply(ctx, c.live, c.want)
		if err != nil {
			return nil, err
		}
		if c.ref().IsSelectorSyncSet() {
			sets = append(sets, hive.SyncSet{Unstructured: applied})
		}
	}
	return sets, nil
}
