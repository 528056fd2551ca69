package reconcile

import (
	"context"
	"errors"
	"fmt"

	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
)

// addon is a pass at work on one addon of a site.
type addon struct {
	*site
	status.Addon

	// status is the record's, as of the last step.
	status rollout.Status
	last   rollout.Result
	// wantsToStart says that a migration is due to begin, and mayStart that its turn has come.
	wantsToStart bool
	mayStart     bool
}

// advance takes steps until the addon has to wait. A release settles before a migration
// goes on, unless it is the migration that holds the release back. A rollback waits for
// no release, which may be its cause.
func (a *addon) advance(ctx context.Context) {
	isReleaseSettled := false

	for ctx.Err() == nil {
		if !isReleaseSettled && !a.status.Phase.BetweenOwners() {
			isReleaseSettled = a.settleRelease(ctx)
			if !isReleaseSettled && a.status.Intent() != rollout.RolledBack {
				return
			}
		}

		before := a.status.Phase
		if !a.migrateOnce(ctx) || a.status.Phase == before {
			return
		}
	}
}

// settleRelease reports whether the addon's release needs nothing more.
func (a *addon) settleRelease(ctx context.Context) bool {
	job := a.job()
	job.Action = rollout.DeployAction
	settings := a.Head.Deploys[a.shard.Environment]

	// Even while the next release waits, the one that runs may have to be rolled back.
	if a.status.Commit != "" {
		job.Commit = a.status.Commit
		job.PipelineURL = a.status.Pipeline

		work := deploy.Watch(settings)
		if a.hasNewHandover() {
			work = withoutWaiting(work)
		}
		a.step(ctx, job, work)
	}

	if a.hasNewHandover() && a.isReadyForWork() {
		job.Commit = a.status.Handover.Commit
		job.PipelineURL = a.status.Handover.Pipeline
		a.step(ctx, job, a.rollOut(*a.status.Handover, settings))
	}

	refusal, _ := errors.AsType[*rollout.Refusal](a.last.Err)
	return a.last.State == rollout.Done || refusal != nil && refusal.Reason == rollout.Rejected
}

// withoutWaiting makes work idle where it would wait. A record says one thing that it waits for.
func withoutWaiting(work rollout.Work) rollout.Work {
	return func(ctx context.Context, s *rollout.Session) error {
		err := work(ctx, s)
		if refusal, isRefused := errors.AsType[*rollout.Refusal](err); isRefused && refusal.IsTemporary() {
			s.NothingToDo("the next release is due")
			return nil
		}
		return err
	}
}

func (a *addon) hasNewHandover() bool {
	return a.status.Handover != nil && !a.status.HasAppliedHandover()
}

// rollOut deploys a release that was handed over, if the default branch has that very one.
func (a *addon) rollOut(handover rollout.Release, settings deploy.Settings) rollout.Work {
	return func(ctx context.Context, s *rollout.Session) error {
		if current := s.Status().Handover; current == nil || *current != handover {
			s.NothingToDo("a job has taken the release back")
			return nil
		}

		isMerged, err := settings.Repository.IsAncestor(ctx, handover.Commit, a.Head.Commit)
		if err != nil || !isMerged {
			refusal := rollout.Refuse(rollout.UnknownHistory,
				"the default branch, as the reconciler has it, lacks commit %.12s", handover.Commit)
			refusal.IsOnCourse = true
			return refusal
		}

		release, repository, err := a.Head.ReleaseAt(handover.Commit, a.shard.Environment, a.ID)
		if err != nil {
			return fmt.Errorf("rendering commit %.12s: %w", handover.Commit, err)
		}
		if deploy.Digest(release.Render) != handover.RenderDigest {
			return rollout.Refuse(rollout.Drifted, "commit %.12s renders otherwise here than in its pipeline; "+
				"give the reconciler the pipeline's version of scoper, or run the deploy job again", handover.Commit)
		}

		settings.Repository = repository
		return deploy.Work(release, settings)(ctx, s)
	}
}

func (a *addon) job() rollout.Job {
	shards := a.environment().Shards

	return rollout.Job{
		Site:         rollout.SiteOf(a.shard.Environment, a.environment(), a.shard.Shard, shards),
		Shards:       a.Shards,
		Listings:     a.listings.byName(shards),
		Addon:        a.ID,
		Apply:        a.Apply,
		IsReconciler: true,
		Commit:       a.Head.Commit,
		Holder:       a.Holder,
		LeaseWait:    leaseWait,
		Progress:     func(string, ...any) {},
	}
}

// step takes one step, and reads the record again.
func (a *addon) step(ctx context.Context, job rollout.Job, work rollout.Work) {
	a.last = rollout.Step(ctx, job, work, rollout.Report{})
	if !a.last.Idle || a.last.Err != nil {
		a.note(job.Action, a.last)
	}

	// If this fails, the next step reads it for itself all the same.
	if record, err := a.store.Get(ctx, a.ID, a.shard.Environment); err == nil {
		a.status = record.Status
	}
}

func (a *addon) note(name string, result rollout.Result) {
	// Nothing prints the diff, which may hold Secrets.
	result.Report.Before = nil
	result.Report.After = nil

	action := Action{
		Addon:       a.ID,
		Environment: a.shard.Environment,
		Shard:       a.shard.Shard.Name,
		Name:        name,
		Result:      result,
	}
	if a.OnDone != nil && result.State == rollout.Done {
		a.OnDone(action)
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	a.actions = append(a.actions, action)
}
