package deploy

import (
	"context"
	"errors"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
)

// Remove deletes what scoper applied for an addon that head no longer has, which
// uninstalls it. The record stays, in phase Removed, so that a deploy from an
// older pipeline cannot bring the addon back.
func Remove(ctx context.Context, job rollout.Job, repository Repository) (rollout.Report, error) {
	job.Action = "remove"

	renders, err := repository.Renders()
	if err != nil {
		return rollout.Report{}, rollout.Refuse(rollout.StillRendered,
			"an addon that does not render may be this one: %v", err)
	}
	if _, stillRendered := renders[job.Addon]; stillRendered {
		return rollout.Report{}, rollout.Refuse(rollout.StillRendered,
			"head still renders %s in %s; delete it from git first", job.Addon, job.Environment)
	}

	// Pruning asks for the renders again, and gets the same answer.
	repository.Renders = func() (map[string][]hive.Object, error) { return renders, nil }

	return job.Run(ctx, func(ctx context.Context, s *rollout.Session) error {
		d := deployment{Session: s, repository: repository}
		return d.remove(ctx)
	})
}

// remove plans and applies a removal, once the job has the lease.
func (d deployment) remove(ctx context.Context) error {
	phase := d.Status().Phase
	if phase == "" || phase == rollout.Removed {
		d.NothingToDo("nothing to remove: scoper has nothing of %s here", d.Addon)
		return nil
	}
	if phase.Migrating() && phase != rollout.Finalized {
		return rollout.Refuse(rollout.MigrationUnderWay,
			"the phase is %s, where a removal would uninstall the addon from some clusters only; "+
				"restore it in git, then finalize or roll back", phase)
	}
	if err := d.checkHeadKnowsDeploys(ctx); err != nil {
		return err
	}

	others, err := d.readOtherRecords(ctx)
	if err != nil {
		return err
	}
	p, err := d.planPruning(ctx, nil, others)
	if err != nil {
		return err
	}

	if !d.Apply {
		d.Note(deletionHazards(p.unshared())...)
		d.Summarize("", fmt.Sprintf("would delete %d objects", len(p.toDelete)))
		return nil
	}
	return d.applyRemoval(ctx, p)
}

// checkHeadKnowsDeploys refuses unless head descends from the deployed commit and
// from any pending one. That head lacks the addon is not enough: so does a branch
// that never had it, and a later commit may have brought it back.
func (d deployment) checkHeadKnowsDeploys(ctx context.Context) error {
	status := d.Status()
	for _, recorded := range []string{status.Commit, status.PendingCommit} {
		if !needsHistory(d.Job, recorded) {
			continue
		}

		isAncestor, err := d.repository.IsAncestor(ctx, recorded, d.Commit)
		if err != nil {
			return refuseUnknownHistory(d.Job, recorded, err)
		}
		if !isAncestor {
			return refuseUnknownHistory(d.Job, recorded, errors.New("head does not descend from it"))
		}
	}
	return nil
}

// applyRemoval records the commit, deletes the objects and waits for the clusters.
// Only then does it delete the backup, and clear the record.
func (d deployment) applyRemoval(ctx context.Context, p pruning) error {
	err := d.Save(ctx, func(status *rollout.Status) {
		status.Commit = d.Commit
		status.Pipeline = d.PipelineURL
		status.RenderDigest = ""
		status.SetDeployed(false, "Removed")
	})
	if err != nil {
		return err
	}

	if err := d.prune(ctx, p); err != nil {
		return err
	}
	if err := d.awaitUninstall(ctx); err != nil {
		return err
	}
	if err := backup.Delete(ctx, d.Session); err != nil {
		return err
	}

	summary := fmt.Sprintf("deleted %d objects, and the reachable clusters have followed",
		len(p.toDelete))
	d.Summarize(summary, "")

	return d.Save(ctx, func(status *rollout.Status) {
		status.Phase = rollout.Removed
		status.Applied = nil
		status.SyncSet = nil
		status.Migration = nil
		status.PendingCommit = ""
	})
}

// awaitUninstall waits until Hive has nothing left to delete for the main set on
// the reachable clusters, and notes the sleeping ones where it has.
func (d deployment) awaitUninstall(ctx context.Context) error {
	mainSet := d.Status().SyncSet
	if mainSet == nil {
		return nil
	}

	var asleep []string
	err := d.Await(ctx, func() error {
		asleep = nil
		clusters, err := d.ReadClusters(ctx)
		if err != nil {
			return err
		}

		var behind []string
		for _, cluster := range clusters {
			entry := cluster.Entries[mainSet.Name]
			uninstalled := entry.ToDelete == 0 && entry.Malformed == ""
			if uninstalled || !cluster.Serving() {
				continue
			}

			if cluster.NotSyncedReason != "" {
				asleep = append(asleep, fmt.Sprintf(
					"%s is %s, and loses the addon when Hive reaches it", cluster.Name, cluster.NotSyncedReason))
			} else {
				behind = append(behind, fmt.Sprintf("%s: Hive has not deleted all of it", cluster.Name))
			}
		}
		return rollout.Refuse(rollout.NotSynced,
			"the addon is gone from the shard, and not from every reachable cluster").IfAny(behind)
	})

	d.Note(asleep...)
	return err
}
