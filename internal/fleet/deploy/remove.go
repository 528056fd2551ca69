package deploy

import (
	"context"
	"errors"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
)

// Remove deletes what scoper applied for an addon that head no longer has, which
// uninstalls it. The record stays, in phase Removed, so that a deploy from an
// older pipeline cannot bring the addon back.
func Remove(ctx context.Context, job rollout.Job, repository Repository) (rollout.Report, error) {
	job.Action = rollout.RemoveAction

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
		d := deployment{Session: s, Settings: Settings{Repository: repository}}
		return d.remove(ctx)
	})
}

// remove plans and applies a removal.
func (d deployment) remove(ctx context.Context) error {
	phase := d.Status().Phase
	hasNothing := phase == "" || phase == rollout.Removed
	if hasNothing && d.Status().Handover == nil {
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
		d.Summarize("", "would delete "+words.Count(len(p.toDelete), "object"))
		return nil
	}
	return d.applyRemoval(ctx, p)
}

// checkHeadKnowsDeploys refuses unless head descends from the deployed commit and
// from any pending one. That head lacks the addon is not enough: so does a branch
// that never had it, and a later commit may have brought it back.
func (d deployment) checkHeadKnowsDeploys(ctx context.Context) error {
	status := d.Status()
	commits := []string{status.Commit, status.PendingCommit}
	if status.Handover != nil {
		commits = append(commits, status.Handover.Commit)
	}

	for _, recorded := range commits {
		if !needsHistory(d.Job, recorded) {
			continue
		}

		isAncestor, err := d.Repository.IsAncestor(ctx, recorded, d.Commit)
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
		status.Version = ""
		status.Handover = nil
		status.Soak = nil
		status.HealthyReleases = nil
		status.SetDeployed(false, "Removed")

		for _, object := range p.toDelete {
			if status.SyncSet != nil && hive.RefOf(object).Same(hive.SelectorSyncSetRef(status.SyncSet.Name)) {
				rememberNamespaces(status, &object, hive.SyncSet{})
			}
		}
	})
	if err != nil {
		return err
	}

	if err := d.prune(ctx, p); err != nil {
		return err
	}
	if err := d.checkUninstalled(ctx); err != nil {
		return err
	}
	if err := backup.DeleteAll(ctx, d.Session); err != nil {
		return err
	}

	_, deleted := d.Report.CountChanges()
	d.Summarize("deleted "+words.Count(deleted, "object")+", and the reachable clusters have followed", "")

	return d.Save(ctx, func(status *rollout.Status) {
		status.Phase = rollout.Removed
		status.Applied = nil
		status.Pruned = nil
		status.SyncSet = nil
		status.Migration = nil
		status.PendingCommit = ""

		// If the addon comes back, nobody has started its migration.
		if status.Intent() != rollout.RolledBack {
			status.SetIntent(rollout.NotStarted)
		}
	})
}

// checkUninstalled waits until Hive has deleted what the addon's deleted sets delivered.
func (d deployment) checkUninstalled(ctx context.Context) error {
	remaining, err := d.AppliedSets(ctx)
	if err != nil {
		return err
	}

	// A set that another addon has taken over stays.
	deleted := slices.DeleteFunc(d.Status().AppliedSetNames(), func(name string) bool {
		return slices.ContainsFunc(remaining, func(set hive.SyncSet) bool {
			return set.GetName() == name && set.GetDeletionTimestamp() == nil
		})
	})
	return d.checkDeleted(ctx, slices.Concat(deleted, d.Status().Pruned))
}
