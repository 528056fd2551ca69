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
	metrics  *metrics.Client
	operator config.AddonOperator
}

// Run performs one step on one shard. client may be nil unless the step ReadsMetrics.
func Run(ctx context.Context, job rollout.Job, step Step, client *metrics.Client, operator config.AddonOperator) (rollout.Report, error) {
	job.Action, job.EvenIfPaused = string(step), step == Rollback
	return job.Run(ctx, func(ctx context.Context, s *rollout.Session) error {
		m := &migration{s, client, operator}
		if step == Rollback {
			return m.rollback(ctx)
		}
		done, err := admit(step, s.Status().Phase)
		if done {
			s.Idle("already done: the phase is %s", s.Status().Phase)
		}
		if done || err != nil {
			return err
		}
		if err := m.awaitsEarlier(ctx, step); err != nil {
			return err
		}
		return map[Step]func(context.Context) error{
			Preflight: m.preflight, Upsert: m.upsert, Release: m.release, Adopt: m.adopt, Verify: m.verify, Finalize: m.finalize,
		}[step](ctx)
	})
}

// admit says whether a phase leaves a step nothing to do, or is too early for it.
func admit(step Step, phase rollout.Phase) (done bool, err error) {
	window := map[Step]struct {
		from, past rollout.Phase
		first      string
	}{
		Preflight: {rollout.Legacy, rollout.Releasing, "the addon's deploy"},
		Upsert:    {rollout.Checked, rollout.Releasing, string(Preflight)},
		Release:   {rollout.Upserted, rollout.Released, string(Upsert)},
		Adopt:     {rollout.Released, rollout.Verified, string(Release)},
		Verify:    {rollout.Adopted, "", string(Adopt)},
		Finalize:  {rollout.Verified, "", string(Verify)},
	}[step]
	switch {
	case phase.In(rollout.RollingBack, rollout.Restored, rollout.PartlyRolledBack):
		return false, rollout.Refuse(rollout.OutOfOrder, "the phase is %s; finish the rollback first", phase)
	case !phase.Reached(rollout.Legacy):
		return false, rollout.Refuse(rollout.OutOfOrder, "scoper has not deployed the addon to this shard; run its deploy first")
	case !phase.Reached(window.from):
		return false, rollout.Refuse(rollout.OutOfOrder, "the phase is %s; %s has to succeed first", phase, window.first)
	}
	return window.past != "" && phase.Reached(window.past), nil
}

// awaitsEarlier makes an earlier wave the canary: it has switched before a later
// one is touched. The preflight touches nothing, and only says so.
func (m *migration) awaitsEarlier(ctx context.Context, step Step) error {
	need := rollout.Verified
	if step == Finalize {
		need = rollout.Finalized
	}
	err := m.AwaitsEarlier(ctx, func(earlier rollout.Status) string {
		if earlier.Phase.Reached(need) {
			return ""
		}
		return fmt.Sprintf("is in phase %q, not %s", earlier.Phase, need)
	})
	if err != nil && step == Preflight {
		m.Note(fmt.Sprintf("%s cannot start yet: %v", Upsert, err))
		return nil
	}
	return err
}

// recorded returns a live set, if it is as scoper last left it.
func (m *migration) recorded(ctx context.Context, name string) (hive.SyncSet, error) {
	live, err := m.Hive.SelectorSyncSet(ctx, name)
	switch {
	case err != nil:
		return hive.SyncSet{}, err
	case live == nil:
		return hive.SyncSet{}, rollout.Refuse(rollout.Drifted, "SelectorSyncSet %s is missing; run the addon's deploy", name)
	case !m.Status().SyncSet.Is(*live):
		return hive.SyncSet{}, rollout.Refuse(rollout.Drifted, "%s is not as scoper left it; stop whatever else writes it, and run the addon's deploy", live.Ref())
	}
	return *live, nil
}

// wrote records a phase together with the set that the addon then has.
func (m *migration) wrote(ctx context.Context, phase rollout.Phase, set hive.SyncSet) error {
	return m.Save(ctx, func(status *rollout.Status) { status.Phase, status.SyncSet = phase, rollout.WrittenOf(set) })
}
