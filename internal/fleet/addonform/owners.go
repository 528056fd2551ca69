package addonform

import (
	"fmt"
	"slices"

	"scoper/internal/client/hive"
)

// Delivered lists what a SyncSet puts on a cluster: its resources and Secrets, and the
// Namespaces that addon-operator keeps for any Addon among them.
func Delivered(set hive.SyncSet) []hive.Ref {
	var refs []hive.Ref
	for _, resource := range set.Resources() {
		refs = append(refs, hive.RefOf(resource))
		if isAddon(resource) {
			refs = append(refs, namespacesOf(resource)...)
		}
	}
	return append(refs, set.MappedSecrets()...)
}

// Namespaces names the Namespaces among what a set delivers.
func Namespaces(set hive.SyncSet) []string {
	var names []string
	for _, ref := range Delivered(set) {
		if ref.Same(hive.NamespaceRef(ref.Name)) {
			names = append(names, ref.Name)
		}
	}
	return names
}

// namespacesOf lists the Namespaces that addon-operator keeps for an Addon.
func namespacesOf(addon hive.Object) []hive.Ref {
	spec := specOf(addon)

	var refs []hive.Ref
	for _, namespace := range spec.Namespaces {
		refs = append(refs, hive.NamespaceRef(namespace.Name))
	}
	if spec.Monitoring != nil && spec.Monitoring.Federation != nil {
		refs = append(refs, hive.NamespaceRef(monitoringNamespace(addon.GetName())))
	}
	return refs
}

// Ownership is what an addon's Addon form takes for itself on a cluster.
type Ownership struct {
	id    string
	owned []hive.Ref
}

// OwnershipOf returns what the Addon form of a legacy set would own: all that the
// legacy set delivers, and the Addon.
func OwnershipOf(id string, legacy hive.SyncSet) Ownership {
	return Ownership{id: id, owned: append(Delivered(legacy), AddonRef(id))}
}

// Conflicts describes what another set delivers that the Addon would own or delete.
func (o Ownership) Conflicts(other hive.SyncSet) []string {
	if o.isOwnSet(other) {
		return nil
	}

	monitoring := hive.NamespaceRef(monitoringNamespace(o.id))
	deletesMonitoring := !monitoring.In(o.owned)

	var conflicts []string
	for _, ref := range Delivered(other) {
		needsMonitoring := ref.Same(monitoring) || ref.Namespace == monitoring.Name
		switch {
		case ref.In(o.owned):
			conflicts = append(conflicts, fmt.Sprintf("%s also delivers %s", other.Ref(), ref))
		case needsMonitoring && deletesMonitoring:
			conflicts = append(conflicts, fmt.Sprintf("%s delivers %s, and addon-operator deletes %s",
				other.Ref(), ref, monitoring))
		}
	}
	return conflicts
}

// isOwnSet reports whether a set is one of the addon's own. The one that ends in
// -delete only labels the target namespace, to announce an uninstall.
func (o Ownership) isOwnSet(set hive.SyncSet) bool {
	names := []string{
		hive.LegacySetName(o.id),
		hive.LegacySetName(o.id) + "-delete",
		hive.AddonSetName(o.id),
	}
	return set.Ref().IsSelectorSyncSet() && slices.Contains(names, set.GetName())
}
