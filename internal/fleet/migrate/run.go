package migrate

import (
	"context"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

// Settings is what a step needs beside its job.
type Settings struct {
	// Metrics may be nil unless the step ReadsMetrics.
	Metrics       metrics.Source
	AddonOperator config.AddonOperator
	// ClusterAccess lets the step reach the clusters themselves.
	ClusterAccess bool
}

// migration is a step at work.
type migration struct {
	*rollout.Session
	Settings
}

// Run performs one step on one shard, and waits for it until the job's time is up.
func Run(ctx context.Context, job rollout.Job, step Step, settings Settings) (rollout.Report, error) {
	return step.Job(job).Run(ctx, step.Work(settings))
}

// Job returns the job that performs the step.
func (s Step) Job(job rollout.Job) rollout.Job {
	job.Action = string(s)

	// A person must be able to roll back whatever has been paused.
	job.EvenIfPaused = s == Rollback && !job.IsReconciler
	return job
}

// Work returns the work of the step.
func (s Step) Work(settings Settings) rollout.Work {
	return func(ctx context.Context, session *rollout.Session) error {
		m := &migration{Session: session, Settings: settings}
		if s == Rollback {
			return m.rollback(ctx)
		}
		return m.advance(ctx, s)
	}
}

// advance performs any step but Rollback, if it is that step's turn.
func (m *migration) advance(ctx context.Context, step Step) error {
	phase := m.Status().Phase
	if err := checkOrder(step, phase); err != nil {
		return err
	}
	if err := m.checkNotCalledOff(step); err != nil {
		return err
	}

	if alreadyDone(step, phase) {
		m.NothingToDo("already done: the phase is %s", phase)
		if step == Upsert && !phase.Switched() {
			return m.Save(ctx, m.recordStart)
		}
		return nil
	}
	if err := m.checkWaves(ctx, step); err != nil {
		return err
	}

	switch step {
	case Preflight:
		return m.preflight(ctx)
	case Upsert:
		return m.upsert(ctx)
	case Release:
		return m.release(ctx)
	case Adopt:
		return m.adopt(ctx)
	case Verify:
		return m.verify(ctx)
	case Finalize:
		return m.finalize(ctx)
	}
	return fmt.Errorf("unknown step %q", step)
}

// checkNotCalledOff lets nothing but a person's new start follow a rollback.
func (m *migration) checkNotCalledOff(step Step) error {
	isNewStart := !m.IsReconciler && !m.HasBegun() && (step == Preflight || step == Upsert)
	if m.Status().Intent() != rollout.RolledBack || isNewStart {
		return nil
	}
	return rollout.Refuse(rollout.OutOfOrder,
		"a person has rolled the migration back, or begun to; finish that, or start %s again", Upsert)
}

// recordStart says who has started the migration. The reconciler never takes a
// person's place there.
func (m *migration) recordStart(status *rollout.Status) {
	switch {
	case !m.IsReconciler:
		status.SetIntent(rollout.StartedByPerson)
	case status.Intent() == rollout.NotStarted:
		status.SetIntent(rollout.StartedByReconciler)
	}
}

// readRecordedSet returns a live set. It refuses unless that is the addon's main
// set as scoper last left it, in any mode.
func (m *migration) readRecordedSet(ctx context.Context, name string) (hive.SyncSet, error) {
	live, err := m.readExistingSet(ctx, name)
	if err != nil {
		return hive.SyncSet{}, err
	}

	if !m.Status().SyncSet.Matches(live) {
		return hive.SyncSet{}, rollout.Refuse(rollout.Drifted,
			"%s is not as scoper left it; stop whatever else writes it, and run the addon's deploy",
			live.Ref())
	}
	return live, nil
}

// readExistingSet returns a live set, and refuses if it is missing.
func (m *migration) readExistingSet(ctx context.Context, name string) (hive.SyncSet, error) {
	live, err := hive.GetSet(ctx, m.Hive, name)
	if err != nil {
		return hive.SyncSet{}, err
	}
	if live == nil {
		return hive.SyncSet{}, rollout.Refuse(rollout.Drifted,
			"SelectorSyncSet %s is missing; run the addon's deploy", name)
	}
	return *live, nil
}

// savePhaseAndSet records a phase together with the main set that the addon then has.
func (m *migration) savePhaseAndSet(ctx context.Context, phase rollout.Phase, set hive.SyncSet) error {
	return m.Save(ctx, func(status *rollout.Status) {
		status.Phase = phase
		status.SyncSet = rollout.VersionOf(set)
	})
}
