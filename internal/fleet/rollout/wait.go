package rollout

import (
	"context"
	"errors"
	"fmt"
	"time"

	"scoper/internal/client/hive"
)

// The pause between two checks of a shard grows by half each time, from the
// first to the longest.
const (
	firstPause   = 200 * time.Millisecond
	longestPause = 15 * time.Second
)

// Await repeats check until it passes. When the job's time is up, it returns the
// last error. It gives up at once on an error that waiting cannot fix. A dry run
// checks once.
func (s *Session) Await(ctx context.Context, check func() error) error {
	pause := firstPause
	lastLogged := ""

	for {
		began := time.Now()
		err := check()
		if err == nil || isPermanent(err) || !s.Apply {
			return err
		}

		timeLeft := time.Until(s.deadline)
		if timeLeft <= 0 {
			return fmt.Errorf("after %s: %w", s.Timeout, err)
		}

		if err.Error() != lastLogged {
			lastLogged = err.Error()
			s.Progress("waiting: %s", lastLogged)
		}

		// Checking a large shard is not cheap, so a pause is never shorter than
		// the check before it.
		wait := max(pause, time.Since(began))
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(min(wait, timeLeft)):
			pause = min(pause*3/2, longestPause)
		}
	}
}

// isPermanent reports whether an error will stay however long the job waits.
func isPermanent(err error) bool {
	if hive.IsPermanent(err) {
		return true
	}
	refusal, refused := errors.AsType[*Refusal](err)
	return refused && !refusal.Reason.isTemporary()
}

// AwaitSync waits until every reachable cluster has these generations of the
// sets, and notes the sleeping clusters that lack them. A dry run waits for nothing.
func (s *Session) AwaitSync(ctx context.Context, sets ...hive.SyncSet) error {
	if !s.Apply {
		return nil
	}

	var asleep []string
	err := s.Await(ctx, func() error {
		clusters, err := s.ReadClusters(ctx)
		if err != nil {
			return err
		}

		var behind []string
		asleep = nil
		for _, set := range sets {
			state, err := SyncStateOf(set, clusters)
			if err != nil {
				return err
			}
			behind = append(behind, state.Behind...)
			asleep = append(asleep, state.Asleep...)
		}
		return Refuse(NotSynced, "the change is on the shard, and not on every reachable cluster").
			IfAny(behind)
	})

	s.Note(asleep...)
	return err
}
