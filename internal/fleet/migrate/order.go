package migrate

import (
	"context"
	"fmt"

	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

// checkOrder refuses a step if the phase is too early for it, or belongs to a rollback.
func checkOrder(step Step, phase rollout.Phase) error {
	if phase.InRollback() {
		return rollout.Refuse(rollout.OutOfOrder, "the phase is %s; finish the rollback first", phase)
	}
	if !phase.Reached(rollout.Legacy) {
		return rollout.Refuse(rollout.OutOfOrder,
			"scoper has not deployed the addon to this shard; run its deploy first")
	}

	previous, needed := prerequisite(step)
	if !phase.Reached(needed) {
		return rollout.Refuse(rollout.OutOfOrder,
			"the phase is %s; %s has to succeed first", phase, previous)
	}
	return nil
}

// prerequisite returns the step that comes before this one, and the phase in which
// that step ends. The preflight comes after no step, and needs only a deploy.
func prerequisite(step Step) (Step, rollout.Phase) {
	switch step {
	case Upsert:
		return Preflight, rollout.Checked
	case Release:
		return Upsert, rollout.Upserted
	case Adopt:
		return Release, rollout.Released
	case Verify:
		return Adopt, rollout.Adopted
	case Finalize:
		return Verify, rollout.Verified
	}
	return "", rollout.Legacy
}

// alreadyDone reports whether a phase leaves a step nothing to do. Verify and
// Finalize are never done: they always ask the metrics again.
func alreadyDone(step Step, phase rollout.Phase) bool {
	switch step {
	case Preflight, Upsert:
		return phase.Reached(rollout.Releasing)
	case Release:
		return phase.Reached(rollout.Released)
	case Adopt:
		return phase.Reached(rollout.Verified)
	}
	return false
}

// checkWaves makes an earlier wave the canary: it is verified before a later one
// is touched, and finalized before a later one is. The preflight touches nothing,
// so it only notes the refusal.
func (m *migration) checkWaves(ctx context.Context, step Step) error {
	needed := rollout.Verified
	if step == Finalize {
		needed = rollout.Finalized
	}

	err := m.CheckEarlierWaves(ctx, func(_ config.Shard, earlier rollout.Status) string {
		if earlier.Phase.Reached(needed) {
			return ""
		}
		return fmt.Sprintf("is in phase %q, not %s", earlier.Phase, needed)
	})

	if err != nil && step == Preflight {
		m.Note(fmt.Sprintf("%s cannot start yet: %v", Upsert, err))
		return nil
	}
	return err
}
