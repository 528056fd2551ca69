// Package deploy applies an addon's render to a Hive shard, and removes an addon
// that git no longer has. It judges every change against the live shard, and
// does nothing destructive without a confirmation.
package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// Repository is what a job has to know about git besides its own render. Both
// answers only ever keep a job from writing.
type Repository struct {
	// IsAncestor fails if it cannot tell.
	IsAncestor func(ctx context.Context, ancestor, descendant string) (bool, error)
	// Renders returns every render of head in the job's environment, by addon
	// id. It fails if any addon there does not render.
	Renders func() (map[string][]hive.Object, error)
}

// Digest identifies a render in a record.
func Digest(render []hive.Object) string {
	fields := make([]map[string]any, len(render))
	for i, object := range render {
		fields[i] = object.Object
	}
	return hive.Digest(fields)
}

// deployment is a deploy or a removal at work.
type deployment struct {
	*rollout.Session
	repository Repository
}

// Run applies a render, and waits for the reachable clusters to sync it.
func Run(ctx context.Context, job rollout.Job, render []hive.Object, repository Repository) (rollout.Report, error) {
	job.Action = "deploy"
	if len(render) == 0 || !hive.RefOf(render[0]).Same(hive.SelectorSyncSetRef(hive.LegacySetName(job.Addon))) {
		return rollout.Report{}, fmt.Errorf("the render does not begin with SelectorSyncSet %s", hive.LegacySetName(job.Addon))
	}
	const nothingToDo = "nothing to do: the shard has the newer commit %.12s"
	// An outdated job neither waits for the lease nor writes it.
	record, err := job.Peek(ctx, job.Shard)
	if err != nil {
		return rollout.Report{}, err
	}
	if outdated, err := repository.outdated(ctx, job, record.Status); err != nil {
		return rollout.Report{}, err
	} else if outdated {
		return rollout.Report{Phase: record.Status.Phase, Summary: fmt.Sprintf(nothingToDo, record.Status.Commit)}, nil
	}
	return job.Run(ctx, func(ctx context.Context, s *rollout.Session) error {
		if outdated, err := repository.outdated(ctx, job, s.Status()); err != nil {
			return err
		} else if outdated {
			s.Idle(nothingToDo, s.Status().Commit)
			return nil
		}
		d := deployment{s, repository}
		p, err := d.prepare(ctx, render)
		if err != nil {
			return errors.Join(err, d.leavePending(ctx))
		}
		return d.carryOut(ctx, p)
	})
}

// outdated reports whether the job's commit comes before the recorded one.
func (r Repository) outdated(ctx context.Context, job rollout.Job, status rollout.Status) (bool, error) {
	if job.Commit == "" || status.Commit == "" || status.Commit == job.Commit || slices.Contains(job.Superseded, status.Commit) {
		return false, nil
	}
	outdated, err := r.IsAncestor(ctx, job.Commit, status.Commit)
	if err != nil {
		return false, unknownHistory(status.Commit, err)
	}
	return outdated, nil
}

func unknownHistory(recorded string, cause error) error {
	return rollout.Refuse(rollout.UnknownHistory, "the shard has a commit that may be newer than this one (%v); if history was rewritten, pass --confirm %s", cause, recorded)
}

func (d deployment) leavePending(ctx context.Context) error {
	if d.Status().Phase == "" {
		return nil
	}
	return d.Save(ctx, func(status *rollout.Status) { status.PendingCommit = d.Commit })
}

// awaitsEarlier holds a deploy back until each earlier wave has this render or a
// later commit. GitLab would not: a manual job that fails unlocks those after it.
func (d deployment) awaitsEarlier(ctx context.Context, digest string) error {
	err := d.AwaitsEarlier(ctx, func(earlier rollout.Status) string {
		if !earlier.Deployed() {
			return "has no deploy that succeeded last"
		}
		if earlier.RenderDigest == digest {
			return ""
		}
		if newer, _ := d.repository.outdated(ctx, d.Job, earlier); newer {
			return ""
		}
		return fmt.Sprintf("has another release, from commit %.12s", earlier.Commit)
	})
	if err != nil && !d.Apply {
		d.Note(fmt.Sprintf("with --apply this would stop: %v", err))
		return nil
	}
	return err
}

// carryOut records what it is about to write before it writes, so that a job
// that is killed leaves no object unaccounted for, and yields to no older commit.
func (d deployment) carryOut(ctx context.Context, p plan) error {
	if !d.Apply {
		d.Done("", p.tally("would apply %d changed objects, and delete %d"))
		return nil
	}
	wanted := p.wanted()
	err := d.Save(ctx, func(status *rollout.Status) {
		status.Phase, status.Commit, status.Pipeline = p.phase, d.Commit, d.PipelineURL
		status.RenderDigest, status.PendingCommit = "", ""
		status.Applied = slices.Concat(wanted, slices.DeleteFunc(status.Applied, func(ref hive.Ref) bool { return ref.In(wanted) }))
		if p.phase.Migrating() && status.Migration == nil {
			status.Migration = &rollout.Migration{Mode: p.legacy.Mode()}
		}
		status.SetDeployed(false, "Applying")
	})
	if err != nil {
		return err
	}
	sets, err := d.write(ctx, p)
	if err != nil {
		return err
	}
	if err := d.prune(ctx, p.pruning); err != nil {
		return err
	}
	err = d.Save(ctx, func(status *rollout.Status) {
		status.Applied, status.RenderDigest = slices.Concat(wanted, p.pruning.undecided), p.digest
		status.SetDeployed(false, "Syncing")
	})
	if err == nil {
		err = d.AwaitSync(ctx, sets...)
	}
	if err != nil {
		return err
	}
	d.Done(p.tally("applied %d changed objects, deleted %d, and the reachable clusters have synced"), "")
	return d.Save(ctx, func(status *rollout.Status) { status.SetDeployed(true, "Synced") })
}

// write applies the objects in their order, and returns the SelectorSyncSets.
func (d deployment) write(ctx context.Context, p plan) (sets []hive.SyncSet, err error) {
	var release string
	if p.phase.Reached(rollout.Adopted) {
		keep := []string{d.Status().Migration.BackupDigest}
		if live := p.changes[0].live; live != nil {
			keep = append(keep, backup.ReleaseOf(*live))
		}
		if release, err = backup.Store(ctx, d.Session, p.legacy.Unstructured, keep...); err != nil {
			return nil, err
		}
	}
	for i, c := range p.changes {
		var applied hive.SyncSet
		if i == 0 && c.live == nil {
			applied, err = syncset.Recreate(ctx, d.Session, nil, c.want)
		} else {
			applied.Unstructured, err = d.Hive.Apply(ctx, c.live, c.want)
		}
		if err != nil {
			return nil, err
		}
		if c.ref().IsSelectorSyncSet() {
			sets = append(sets, applied)
		}
	}
	return sets, d.Save(ctx, func(status *rollout.Status) {
		status.SyncSet = rollout.WrittenOf(sets[0])
		if status.Migration != nil {
			status.Migration.Mode, status.Migration.BackupDigest = p.legacy.Mode(), release
		}
	})
}
