package syncset

import (
	"context"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

// CheckOtherOwners refuses if another SyncSet or SelectorSyncSet of the shard
// delivers something that the Addon for this legacy set would own or delete.
func CheckOtherOwners(ctx context.Context, s *rollout.Session, legacy hive.SyncSet) error {
	ownership := addonform.OwnershipOf(s.Addon, legacy)

	var conflicts []string
	for _, kind := range []hive.Ref{hive.SelectorSyncSetRef(""), hive.SyncSetKind()} {
		err := s.Hive.List(ctx, kind, func(other hive.Object) {
			conflicts = append(conflicts, ownership.Conflicts(hive.SyncSet{Unstructured: other})...)
		})
		if err != nil {
			return err
		}
	}

	return rollout.Refuse(rollout.OtherOwner, "something else delivers what the Addon would own").
		IfAny(conflicts)
}

// CheckLegacyGone refuses if the legacy set has come back after a migration deleted it.
func CheckLegacyGone(ctx context.Context, s *rollout.Session) error {
	legacy, err := hive.GetSet(ctx, s.Hive, hive.LegacySetName(s.Addon))
	if err != nil {
		return err
	}
	if legacy != nil {
		return rollout.Refuse(rollout.Drifted,
			"%s is back. Do not delete it: Hive would delete its resources. "+
				"Stop whatever wrote it, then roll back", legacy.Ref())
	}
	return nil
}
