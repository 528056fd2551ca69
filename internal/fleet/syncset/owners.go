package syncset

import (
	"context"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

// CheckOtherOwners refuses if another SyncSet or SelectorSyncSet of the shard delivers
// what the addon's Addon would own or delete.
func CheckOtherOwners(ctx context.Context, s *rollout.Session, legacy hive.SyncSet) error {
	var details []string
	claim := addonform.OwnershipOf(s.Addon, legacy)
	each := func(other hive.SyncSet) { details = append(details, claim.Conflicts(other)...) }
	if err := s.Hive.EachSelectorSyncSet(ctx, each); err != nil {
		return err
	}
	if err := s.Hive.EachSyncSet(ctx, each); err != nil {
		return err
	}
	return rollout.Refuse(rollout.OtherOwner, "something else delivers what the Addon would own").Over(details)
}

// CheckLegacyGone refuses if the legacy set has come back after phase 2.
func CheckLegacyGone(ctx context.Context, s *rollout.Session) error {
	legacy, err := s.Hive.SelectorSyncSet(ctx, hive.LegacySetName(s.Addon))
	if legacy == nil {
		return err
	}
	return rollout.Refuse(rollout.Drifted, "%s is back. Do not delete it: Hive would delete its resources. Stop whatever wrote it, then roll back", legacy.Ref())
}
