package migrate

import (
	"context"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

// migration is one step at work.
type migration struct {
	*rollout.Session
	metrics        *metrics.Client
	operatorConfig config.AddonOperator
}

// Run performs one step on one shard. client may be nil unless the step ReadsMetrics.
func Run(
	ctx context.Context,
	job rollout.Job,
	step Step,
	client *metrics.Client,
	operator config.AddonOperator,
) (rollout.Report, error) {
	job.Action = string(step)
	job.EvenIfPaused = step == Rollback

	return job.Run(ctx, func(ctx context.Context, s *rollout.Session) error {
		m := &migration{Session: s, metrics: client, operatorConfig: operator}
		if step == Rollback {
			return m.rollback(ctx)
		}
		return m.advance(ctx, step)
	})
}

// advance performs any step but Rollback, if it is that step's turn.
func (m *migration) advance(ctx context.Context, step Step) error {
	phase := m.Status().Phase
	if err := checkOrder(step, phase); err != nil {
		return err
	}
	if alreadyDone(step, phase) {
		m.NothingToDo("already done: the phase is %s", phase)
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
	live, err := m.Hive.SelectorSyncSet(ctx, name)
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
