package hive

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
)

// The API versions of Hive's objects.
const (
	hiveAPI         = "hive.openshift.io/v1"
	hiveInternalAPI = "hiveinternal.openshift.io/v1alpha1"
)

// Mode says whether Hive deletes what a SyncSet stops delivering.
type Mode string

const (
	// Sync makes Hive remember what it applied, in order to delete it later.
	Sync Mode = "Sync"
	// Upsert makes Hive only create and update resources.
	Upsert Mode = "Upsert"
)

// SyncSet is a SelectorSyncSet, which selects its clusters by label, or a SyncSet,
// which names them. It stays unstructured so that no field is ever lost.
type SyncSet struct {
	unstructured.Unstructured
}

// LegacySetName names the SelectorSyncSet that owns an addon's OLM resources.
func LegacySetName(id string) string { return "addon-" + id }

// AddonSetName names the SelectorSyncSet that holds an addon's Addon. No id has
// a dot, so this is never the LegacySetName of another addon.
func AddonSetName(id string) string { return "addon-" + id + ".operator" }

// SelectorSyncSetRef names a SelectorSyncSet.
func SelectorSyncSetRef(name string) Ref {
	return Ref{APIVersion: hiveAPI, Kind: "SelectorSyncSet", Name: name}
}

// SyncSetKind names the kind of the sets that list their clusters.
func SyncSetKind() Ref { return Ref{APIVersion: hiveAPI, Kind: "SyncSet"} }

// IsSelectorSyncSet reports whether r names a SelectorSyncSet.
func (r Ref) IsSelectorSyncSet() bool {
	return r.Same(SelectorSyncSetRef(r.Name))
}

// Ref returns the reference to the set.
func (s SyncSet) Ref() Ref { return RefOf(s.Unstructured) }

// Mode returns spec.resourceApplyMode, which Hive reads as Upsert when absent.
func (s SyncSet) Mode() Mode {
	mode, _, _ := unstructured.NestedString(s.Object, "spec", "resourceApplyMode")
	if mode == "" {
		return Upsert
	}
	return Mode(mode)
}

// WithMode returns a copy that differs in its mode alone.
func (s SyncSet) WithMode(mode Mode) SyncSet {
	return s.withSpecField("resourceApplyMode", string(mode))
}

// Resources returns what the set delivers. The objects share memory with the
// set. An item that is not a mapping comes back as an object without a kind.
func (s SyncSet) Resources() []Object {
	field, _, _ := unstructured.NestedFieldNoCopy(s.Object, "spec", "resources")
	items, _ := field.([]any)

	resources := make([]Object, len(items))
	for i, item := range items {
		resources[i].Object, _ = item.(map[string]any)
	}
	return resources
}

// SelectedReal is Selected, apart from fake clusters.
func (s SyncSet) SelectedReal(clusters []Cluster) ([]Cluster, error) {
	selected, err := s.Selected(clusters)
	return slices.DeleteFunc(selected, func(cluster Cluster) bool { return cluster.Fake }), err
}

// MappedSecrets names the Secrets that the set copies to its clusters.
func (s SyncSet) MappedSecrets() []Ref {
	field, _, _ := unstructured.NestedFieldNoCopy(s.Object, "spec", "secretMappings")
	mappings, _ := field.([]any)

	var refs []Ref
	for _, item := range mappings {
		mapping, _ := item.(map[string]any)
		target, _, _ := unstructured.NestedStringMap(mapping, "targetRef")
		refs = append(refs, SecretRef(target["namespace"], target["name"]))
	}
	return refs
}

// WithResources returns a copy that delivers other resources.
func (s SyncSet) WithResources(resources []Object) SyncSet {
	items := make([]any, len(resources))
	for i, resource := range resources {
		items[i] = resource.DeepCopy().Object
	}
	return s.withSpecField("resources", items)
}

// withSpecField returns a deep copy in which one field of the spec is set.
func (s SyncSet) withSpecField(field string, value any) SyncSet {
	changed := SyncSet{Unstructured: *s.DeepCopy()}

	spec, ok := changed.Object["spec"].(map[string]any)
	if !ok {
		spec = map[string]any{}
		changed.Object["spec"] = spec
	}
	spec[field] = value
	return changed
}

// ContentDigest identifies the selector and all that the set delivers: its
// spec, apart from the mode.
func (s SyncSet) ContentDigest() string {
	return Digest(s.WithMode(Upsert).Object["spec"])
}

// Selector returns the label selector that picks the clusters of a SelectorSyncSet.
func (s SyncSet) Selector() (labels.Selector, error) {
	selector, err := s.parseSelector()
	if err != nil {
		return nil, fmt.Errorf("%s has an invalid clusterDeploymentSelector: %w", s.Ref(), err)
	}
	return selector, nil
}

// parseSelector rejects unknown fields. If a misspelled one were ignored, the
// selector could be left empty, which matches every cluster.
func (s SyncSet) parseSelector() (labels.Selector, error) {
	fields, _, err := unstructured.NestedMap(s.Object, "spec", "clusterDeploymentSelector")
	if err != nil {
		return nil, err
	}

	const rejectUnknownFields = true
	var selector metav1.LabelSelector
	converter := runtime.DefaultUnstructuredConverter
	err = converter.FromUnstructuredWithValidation(fields, &selector, rejectUnknownFields)
	if err != nil {
		return nil, err
	}
	return metav1.LabelSelectorAsSelector(&selector)
}

// Selected returns the serving clusters that a SelectorSyncSet selects.
func (s SyncSet) Selected(clusters []Cluster) ([]Cluster, error) {
	selector, err := s.Selector()
	if err != nil {
		return nil, err
	}

	var selected []Cluster
	for _, cluster := range clusters {
		if cluster.Serving() && selector.Matches(labels.Set(cluster.Labels)) {
			selected = append(selected, cluster)
		}
	}
	return selected, nil
}

// SameSelector reports whether two sets have the same selector and the same list
// of named clusters. It compares how these are written, not what they match.
func (s SyncSet) SameSelector(other SyncSet) bool {
	return s.selectionDigest() == other.selectionDigest()
}

// selectionDigest identifies the fields by which the set picks its clusters.
func (s SyncSet) selectionDigest() string {
	spec, _ := s.Object["spec"].(map[string]any)
	return Digest([]any{spec["clusterDeploymentSelector"], spec["clusterDeploymentRefs"]})
}
