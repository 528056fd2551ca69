package hive

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
)

// Mode says whether Hive deletes what a SyncSet stops delivering.
type Mode string

// In Sync mode Hive remembers what it applied, in order to delete it.
const (
	Sync   Mode = "Sync"
	Upsert Mode = "Upsert"
)

const hiveAPI = "hive.openshift.io/v1"

// SyncSet is a SelectorSyncSet, or a SyncSet, which names its clusters instead
// of selecting them. It stays unstructured so that no field is ever lost.
type SyncSet struct{ unstructured.Unstructured }

// SelectorSyncSetRef names a SelectorSyncSet.
func SelectorSyncSetRef(name string) Ref {
	return Ref{APIVersion: hiveAPI, Kind: "SelectorSyncSet", Name: name}
}

// IsSelectorSyncSet reports whether r names a SelectorSyncSet.
func (r Ref) IsSelectorSyncSet() bool { return r.Same(SelectorSyncSetRef(r.Name)) }

// Ref returns the set's name.
func (s SyncSet) Ref() Ref { return RefOf(s.Unstructured) }

// Mode returns spec.resourceApplyMode, which Hive reads as Upsert when absent.
func (s SyncSet) Mode() Mode {
	if mode, _, _ := unstructured.NestedString(s.Object, "spec", "resourceApplyMode"); mode != "" {
		return Mode(mode)
	}
	return Upsert
}

// WithMode returns a copy that differs in its mode alone.
func (s SyncSet) WithMode(mode Mode) SyncSet { return s.with("resourceApplyMode", string(mode)) }

// WithResources returns a copy that delivers other resources.
func (s SyncSet) WithResources(resources []Object) SyncSet {
	list := make([]any, len(resources))
	for i, resource := range resources {
		list[i] = resource.DeepCopy().Object
	}
	return s.with("resources", list)
}

func (s SyncSet) with(field string, value any) SyncSet {
	changed := SyncSet{*s.DeepCopy()}
	spec, ok := changed.Object["spec"].(map[string]any)
	if !ok {
		spec = map[string]any{}
		changed.Object["spec"] = spec
	}
	spec[field] = value
	return changed
}

// Resources returns what the set delivers, sharing its memory. An item that is
// no mapping comes back as an object without a kind.
func (s SyncSet) Resources() []Object {
	field, _, _ := unstructured.NestedFieldNoCopy(s.Object, "spec", "resources")
	list, _ := field.([]any)
	resources := make([]Object, len(list))
	for i, item := range list {
		resources[i].Object, _ = item.(map[string]any)
	}
	return resources
}

// Selector returns what picks the clusters of a SelectorSyncSet.
func (s SyncSet) Selector() (labels.Selector, error) {
	var selector metav1.LabelSelector
	fields, _, err := unstructured.NestedMap(s.Object, "spec", "clusterDeploymentSelector")
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(fields, &selector, true)
	}
	var parsed labels.Selector
	if err == nil {
		parsed, err = metav1.LabelSelectorAsSelector(&selector)
	}
	if err != nil {
		return nil, fmt.Errorf("%s has an invalid clusterDeploymentSelector: %w", s.Ref(), err)
	}
	return parsed, nil
}

// SelectsLike reports whether two objects pick their clusters in the same words.
func (s SyncSet) SelectsLike(other SyncSet) bool {
	picks := func(set SyncSet) string {
		spec, _ := set.Object["spec"].(map[string]any)
		return Digest([]any{spec["clusterDeploymentSelector"], spec["clusterDeploymentRefs"]})
	}
	return picks(s) == picks(other)
}

// ContentDigest identifies the selector and all that the set delivers: its
// spec, apart from the mode.
func (s SyncSet) ContentDigest() string { return Digest(s.WithMode(Upsert).Object["spec"]) }

// LegacySetName names the SelectorSyncSet that owns an addon's OLM resources.
func LegacySetName(id string) string { return "addon-" + id }

// AddonSetName names the SelectorSyncSet that holds an addon's Addon. No id has
// a dot, so no addon renders this name.
func AddonSetName(id string) string { return "addon-" + id + ".operator" }
