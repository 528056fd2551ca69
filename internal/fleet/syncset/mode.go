package syncset

import (
	"context"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// SetMode changes the mode of a live set and nothing else, and returns the set
// as the shard then has it. A change of selector at the same time would drop
// clusters that then never see the new mode.
func SetMode(
	ctx context.Context, s *rollout.Session, live hive.SyncSet, mode hive.Mode,
) (hive.SyncSet, error) {
	if live.Mode() == mode {
		return live, nil
	}

	if s.Apply {
		s.Progress("switching %s to %s", live.GetName(), mode)
	}

	saved, err := s.Hive.Save(ctx, live.WithMode(mode).Unstructured)
	return hive.SyncSet{Unstructured: saved}, err
}

// Abandon deletes a live set, and leaves all that it delivered on the clusters:
// it switches to Upsert and passes the safety check first.
func Abandon(ctx context.Context, s *rollout.Session, live hive.SyncSet) error {
	inUpsert, err := SetMode(ctx, s, live, hive.Upsert)
	if err != nil {
		return err
	}
	if !s.Apply {
		return nil
	}

	safety := SafetyCheck{Session: s, Set: inUpsert}
	if _, err := safety.Check(ctx); err != nil {
		return err
	}
	return safety.Delete(ctx)
}
