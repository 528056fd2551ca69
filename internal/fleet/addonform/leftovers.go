package addonform

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
)

// The labels that addon-operator gives what it adopts. It deletes a Namespace that has
// all three, unless the Addon lists it.
const (
	managedByLabel = "app.kubernetes.io/managed-by"
	instanceLabel  = "app.kubernetes.io/instance"
	cachedLabel    = "addons.managed.openshift.io/cached"
)

// OperatorLabels returns the keys of those labels.
func OperatorLabels() []string {
	return []string{managedByLabel, instanceLabel, cachedLabel}
}

// OperatorSelector matches what an addon's Addon would take for its own.
func OperatorSelector(id string) string {
	return fmt.Sprintf("%s=addon-operator,%s=%s,%s=addon-operator", managedByLabel, instanceLabel, id, cachedLabel)
}

// Leftover is something that addon-operator leaves behind when its Addon is orphaned.
// Hive never removes it, because Hive did not put it there.
type Leftover struct {
	Ref hive.Ref
	// Patch is a JSON merge patch that undoes the operator's changes. It is empty if
	// the whole object is the operator's.
	Patch string
}

// Leftovers lists what the Addon of a legacy set leaves on the set's objects, and beside them.
func Leftovers(id string, legacy hive.SyncSet) []Leftover {
	install := InstallOf(id, legacy)
	_, adopted := splitSecrets(legacy.Resources())

	var leftovers []Leftover
	for _, resource := range adopted {
		added := slices.Concat(OperatorLabels(), install.commonLabels)
		added = slices.DeleteFunc(added, func(key string) bool {
			_, isOwn := resource.GetLabels()[key]
			return isOwn
		})
		leftovers = append(leftovers, Leftover{Ref: hive.RefOf(resource), Patch: undoPatch(resource.GetKind(), added)})
	}

	instance := hive.Ref{
		APIVersion: AddonRef(id).APIVersion,
		Kind:       "AddonInstance",
		Namespace:  install.Subscription.Namespace,
		Name:       "addon-instance",
	}
	leftovers = append(leftovers, Leftover{Ref: instance})

	if slices.Contains(Namespaces(legacy), monitoringNamespace(id)) {
		token := hive.SecretRef(monitoringNamespace(id), id+"-bearertoken-secret")
		leftovers = append(leftovers, Leftover{Ref: token})
	}
	return leftovers
}

// StrayKinds names the kinds of which the operator may have labelled objects that the
// legacy set no longer has.
func StrayKinds(id string, legacy hive.SyncSet) []hive.Ref {
	catalogs := olmRef("CatalogSource", InstallOf(id, legacy).Subscription.Namespace, "")
	return []hive.Ref{hive.NamespaceRef(""), catalogs}
}

// Stray returns the leftover on such an object.
func Stray(ref hive.Ref) Leftover {
	return Leftover{Ref: ref, Patch: undoPatch(ref.Kind, OperatorLabels())}
}

// undoPatch removes labels from an object and, from a catalog, the settings for its pod
// and the empty icon that the operator writes.
func undoPatch(kind string, labels []string) string {
	type nulls map[string]*struct{}
	var patch struct {
		Metadata struct {
			Labels nulls `json:"labels"`
		} `json:"metadata"`
		Spec nulls `json:"spec,omitempty"`
	}

	patch.Metadata.Labels = nulls{}
	for _, key := range labels {
		patch.Metadata.Labels[key] = nil
	}
	if kind == "CatalogSource" {
		patch.Spec = nulls{"grpcPodConfig": nil, "icon": nil}
	}

	text, _ := json.Marshal(patch) // it holds only strings
	return string(text)
}

// Install is how an addon's main set has OLM install its operator.
type Install struct {
	// Subscription has no namespace if the set installs nothing.
	Subscription hive.Ref
	Package      string
	// NeedsApproval says that the set asks for installPlanApproval Manual.
	NeedsApproval bool

	commonLabels []string
}

// InstallOf reads either form of the main set.
func InstallOf(id string, set hive.SyncSet) Install {
	name := "addon-" + id

	for _, resource := range set.Resources() {
		ref := hive.RefOf(resource)

		if isAddon(resource) {
			olm := specOf(resource).Install.olm()
			return Install{Subscription: olmRef("Subscription", olm.Namespace, name), Package: olm.PackageName}
		}

		if ref.Same(olmRef("Subscription", ref.Namespace, name)) {
			olmPackage, _, _ := unstructured.NestedString(resource.Object, "spec", "name")
			return Install{
				Subscription:  ref,
				Package:       olmPackage,
				NeedsApproval: approvalOf(resource) == "Manual",
				commonLabels:  slices.Collect(maps.Keys(resource.GetLabels())),
			}
		}
	}
	return Install{}
}
