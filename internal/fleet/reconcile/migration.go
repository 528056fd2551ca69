package reconcile

import (
	"context"
	"slices"

	"scoper/internal/config"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
)

// migrateOnce takes the step of a migration that is due, and reports whether there was one.
func (a *addon) migrateOnce(ctx context.Context) bool {
	entry, isListed := a.entry()
	step, isDue := dueStep(a.status, entry.UpTo, isListed)

	if !isDue && a.status.Phase.BetweenOwners() {
		a.reportNoOwner(ctx, step)
		return false
	}
	if !isDue {
		a.stopWaiting(ctx)
		return false
	}
	if step == migrate.Upsert && !a.status.Phase.Migrating() && !a.mayStart {
		a.wantsToStart = true
		return false
	}
	if !a.isReadyForWork() {
		return false
	}

	job := step.Job(a.job())
	job.Earlier = slices.DeleteFunc(job.Earlier, func(shard config.Shard) bool { return !entry.Covers(shard) })
	a.step(ctx, job, a.migrationWork(step, entry.UpTo, isListed))
	return true
}

// entry returns the entry of migrations that covers the addon on this shard.
func (a *addon) entry() (entry config.Migration, isListed bool) {
	i := a.Head.Config.MigrationOf(a.Folder, a.shard.Environment)
	if i < 0 || !a.Head.Config.Migrations[i].Covers(a.shard.Shard) {
		return config.Migration{}, false
	}
	return a.Head.Config.Migrations[i], true
}

func (a *addon) migrationWork(step migrate.Step, upTo config.UpTo, isListed bool) rollout.Work {
	work := step.Work(migrate.Settings{
		Metrics:       a.shard.Metrics,
		AddonOperator: a.environment().AddonOperator,
		ClusterAccess: a.environment().ClusterAccess,
	})

	return func(ctx context.Context, s *rollout.Session) error {
		// The listing has shown that the step is due, and the record under the lease decides.
		if due, isDue := dueStep(s.Status(), upTo, isListed); !isDue || due != step {
			s.NothingToDo("a job has moved the migration meanwhile")
			return nil
		}

		if step.ReadsMetrics() && a.shard.Metrics == nil {
			return rollout.Refuse(rollout.Unsupported,
				"a migration needs addon-operator's metrics; set environments.%s.metrics.url", a.shard.Environment)
		}
		return work(ctx, s)
	}
}

// dueStep returns the step that a record is due for, and whether git or a person allows that.
func dueStep(status rollout.Status, upTo config.UpTo, isListed bool) (step migrate.Step, isDue bool) {
	if status.Intent() == rollout.RolledBack {
		return migrate.Rollback, status.Phase.Migrating()
	}

	mayFinalize := isListed && upTo == config.UpToFinalize
	mayVerify := mayFinalize || isListed && upTo == config.UpToVerify || status.Intent() == rollout.StartedByPerson

	switch status.Phase {
	case rollout.Legacy:
		return migrate.Preflight, isListed
	case rollout.Checked, rollout.Upserting:
		return migrate.Upsert, mayVerify
	case rollout.Upserted, rollout.Releasing:
		return migrate.Release, mayVerify
	case rollout.Released, rollout.Adopting:
		return migrate.Adopt, mayVerify
	case rollout.Adopted:
		// Objects that have changed their UIDs never get them back.
		return migrate.Verify, mayVerify && status.BlockedBy() != rollout.Replaced
	case rollout.Verified:
		return migrate.Finalize, mayFinalize
	}
	return "", false
}

// isMigrating reports whether the addon takes up one of maxMigrations.
func (a *addon) isMigrating() bool {
	phase := a.status.Phase
	return phase.Reached(rollout.Upserting) && !phase.Switched() && a.status.Intent() != rollout.RolledBack
}

// reportNoOwner is for a migration that git has stopped where releases and new installs wait.
func (a *addon) reportNoOwner(ctx context.Context, step migrate.Step) {
	a.step(ctx, step.Job(a.job()), func(_ context.Context, s *rollout.Session) error {
		if !s.Status().Phase.BetweenOwners() {
			s.NothingToDo("a job has moved the migration meanwhile")
			return nil
		}

		return rollout.Refuse(rollout.MigrationUnderWay, "no set delivers the addon in phase %s, and git lets "+
			"the migration go no further; give it upTo: verify, play %s, or roll back", s.Status().Phase, step)
	})
}

// stopWaiting is for an addon that has no work, and whose record may still say that it waits.
func (a *addon) stopWaiting(ctx context.Context) {
	if a.status.Waiting() == "" || a.status.Handover != nil {
		return
	}

	job := a.job()
	job.Action = "reconcile"
	a.step(ctx, job, func(ctx context.Context, s *rollout.Session) error {
		s.NothingToDo("no work is under way")
		if s.Status().Handover != nil {
			return nil
		}
		return s.StopWaiting(ctx)
	})
}
