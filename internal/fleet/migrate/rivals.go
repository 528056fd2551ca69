package migrate

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// CheckRivals refuses if another SyncSet or SelectorSyncSet of the shard delivers
// what the addon's Addon would own or delete.
func CheckRivals(ctx context.Context, s *rollout.Session, legacy hive.SyncSet) error {
	var details []string
	claim := claimOf(s.Addon, legacy)
	each := func(other hive.SyncSet) { details = append(details, claim.rivalry(other)...) }
	if err := s.Hive.EachSelectorSyncSet(ctx, each); err != nil {
		return err
	}
	if err := s.Hive.EachSyncSet(ctx, each); err != nil {
		return err
	}
	return rollout.Refuse(rollout.OtherOwner, "something else delivers what the Addon would own").Over(details)
}

// claim is what an Addon takes for itself.
type claim struct {
	id    string
	owned []hive.Ref
}

func claimOf(id string, legacy hive.SyncSet) claim {
	return claim{id, append(Delivered(legacy), addonRef(id))}
}

func (c claim) rivalry(other hive.SyncSet) []string {
	// The -delete set only labels the target namespace, to announce an uninstall.
	own := []string{hive.LegacySetName(c.id), hive.LegacySetName(c.id) + "-delete", hive.AddonSetName(c.id)}
	if other.Ref().IsSelectorSyncSet() && slices.Contains(own, other.GetName()) {
		return nil
	}
	monitoring := hive.NamespaceRef(monitoringNamespace(c.id))
	var found []string
	for _, ref := range Delivered(other) {
		switch {
		case ref.In(c.owned):
			found = append(found, fmt.Sprintf("%s also delivers %s", other.Ref(), ref))
		case !monitoring.In(c.owned) && (ref.Same(monitoring) || ref.Namespace == monitoring.Name):
			found = append(found, fmt.Sprintf("%s delivers %s, and addon-operator deletes %s", other.Ref(), ref, monitoring))
		}
	}
	return found
}
