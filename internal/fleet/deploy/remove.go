package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
		return rollout.Report{}, rollout.Refuse(rollout.StillRendered, "an addon that does not render may be this one: %v", err)
	}
	if _, still := renders[job.Addon]; still {
		return rollout.Report{}, rollout.Refuse(rollout.StillRendered, "head still renders %s in %s; delete it from git first", job.Addon, job.Environment)
	}
	repository.Renders = func() (map[string][]hive.Object, error) { return renders, nil }
	return job.Run(ctx, func(ctx context.Context, s *rollout.Session) error {
		d := deployment{s, repository}
		status := s.Status()
		if status.Phase == "" || status.Phase == rollout.Removed {
			s.Idle("nothing to remove: scoper has nothing of %s here", job.Addon)
			return nil
		}
		if err := d.checkRemovable(ctx); err != nil {
			return err
		}
		return d.remove(ctx)
	})
}

func (d deployment) checkRemovable(ctx context.Context) error {
	status := d.Status()
	if status.Phase.Migrating() && status.Phase != rollout.Finalized {
		return rollout.Refuse(rollout.MigrationUnderWay,
			"the phase is %s, where a removal would uninstall the addon from some clusters only; restore it in git, then finalize or roll back", status.Phase)
	}
	// Head has to know each deploy: a branch that never had the addon does not
	// render it either, and a later commit may have brought it back.
	for _, recorded := range []string{status.Commit, status.PendingCommit} {
		if d.Commit == "" || recorded == "" || slices.Contains(d.Superseded, recorded) {
			continue
		}
		known, err := d.repository.IsAncestor(ctx, recorded, d.Commit)
		if err == nil && !known {
			err = errors.New("head does not descend from it")
		}
		if err != nil {
			return unknownHistory(recorded, err)
		}
	}
	return nil
}

func (d deployment) remove(ctx context.Context) error {
	others, err := d.otherClaims(ctx)
	if err != nil {
		return err
	}
	p, err := d.planPruning(ctx, nil, others)
	if err != nil {
		return err
	}
	if !d.Apply {
		d.Note(hazards(nil, p.uninstalled())...)
		d.Done("", fmt.Sprintf("would delete %d objects", len(p.doomed)))
		return nil
	}
	if err := d.Save(ctx, func(status *rollout.Status) {
		status.Commit, status.Pipeline, status.RenderDigest = d.Commit, d.PipelineURL, ""
		status.SetDeployed(false, "Removed")
	}); err != nil {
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
	d.Done(fmt.Sprintf("deleted %d objects, and the reachable clusters have followed", len(p.doomed)), "")
	return d.Save(ctx, func(status *rollout.Status) {
		status.Phase, status.Applied, status.SyncSet, status.Migration, status.PendingCommit = rollout.Removed, nil, nil, nil, ""
	})
}

// uninstalled returns the doomed objects that take their resources with them.
func (p pruning) uninstalled() []hive.Object {
	var objects []hive.Object
	for _, object := range p.doomed {
		if !hive.RefOf(object).In(p.shared) {
			objects = append(objects, object)
		}
	}
	return objects
}

// awaitUninstall waits until Hive has nothing left to delete for the main set on
// the clusters that it reaches, and names the others.
func (d deployment) awaitUninstall(ctx context.Context) error {
	main := d.Status().SyncSet
	if main == nil {
		return nil
	}
	var asleep []string
	err := d.Await(ctx, func() error {
		clusters, err := d.Clusters(ctx)
		var behind []string
		asleep = nil
		for _, cluster := range clusters {
			switch entry := cluster.Entries[main.Name]; {
			case !cluster.Serving() || entry.ToDelete == 0 && entry.Malformed == "":
			case cluster.Quiet != "":
				asleep = append(asleep, fmt.Sprintf("%s is %s, and loses the addon when Hive reaches it", cluster.Name, cluster.Quiet))
			default:
				behind = append(behind, fmt.Sprintf("%s: Hive has not deleted all of it", cluster.Name))
			}
		}
		if err != nil {
			return err
		}
		return rollout.Refuse(rollout.NotSynced, "the addon is gone from the shard, and not from every reachable cluster").Over(behind)
	})
	d.Note(asleep...)
	return err
}
