package addonform

import (
	"fmt"
	"slices"

	"scoper/internal/client/hive"
)

// Ownership is what an Addon takes for itself.
type Ownership struct {
	id    string
	owned []hive.Ref
}

// OwnershipOf returns what the Addon that replaces a legacy set takes for itself.
func OwnershipOf(id string, legacy hive.SyncSet) Ownership {
	return Ownership{id, append(Delivered(legacy), addonRef(id))}
}

// Conflicts lists what another set delivers that the Addon would own or delete.
func (c Ownership) Conflicts(other hive.SyncSet) []string {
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
