//go:build e2e

package hive_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
)

// hiveStandIn does what Hive's clustersync controller does with SelectorSyncSets,
// deletions included. It leaves out the full reapply every two hours.
type hiveStandIn struct {
	hub, spokes *apiServer
	// entries mirrors the ClusterSyncs, of which it is the only writer.
	entries map[string][]syncEntry
}

type syncEntry struct {
	Name               string      `json:"name"`
	ObservedGeneration int64       `json:"observedGeneration"`
	ResourcesToDelete  []reference `json:"resourcesToDelete,omitempty"`
	Result             string      `json:"result"`
	FailureMessage     string      `json:"failureMessage,omitempty"`
	LastTransitionTime string      `json:"lastTransitionTime"`
}

// scenery labels the clusters whose ClusterSyncs a test writes itself.
const scenery = "scenery"

func (h *hiveStandIn) reconcile() {
	sets := h.hub.list("SelectorSyncSet", "", "")
	for _, cluster := range h.hub.list("ClusterDeployment", "", "!"+scenery) {
		if skipped(&cluster) {
			continue
		}
		name := cluster.GetName()
		after := h.sync(spoke{h.spokes, name}, matching(sets, &cluster), h.entries[name])
		if !reflect.DeepEqual(h.entries[name], after) {
			status := must(json.Marshal(map[string]any{"status": map[string]any{"selectorSyncSets": after}}))
			if h.hub.patch("ClusterSync", cluster.GetNamespace(), name, string(status), "status") == nil {
				h.entries[name] = after
			}
		}
	}
}

func skipped(cluster *object) bool {
	reachable := slices.ContainsFunc(items(cluster, "status", "conditions"), func(c *object) bool {
		return text(c, "type") == "Unreachable" && text(c, "status") == "False"
	})
	annotations := cluster.GetAnnotations()
	return !reachable || cluster.GetDeletionTimestamp() != nil || field(cluster, "spec", "installed") != true ||
		annotations["hive.openshift.io/syncset-pause"] == "true" || annotations["hive.openshift.io/reconcile-pause"] == "true" ||
		annotations["hive.openshift.io/relocate"] != ""
}

func matching(sets []object, cluster *object) []*object {
	var matches []*object
	for i := range sets {
		var fields metav1.LabelSelector
		raw, _ := field(&sets[i], "spec", "clusterDeploymentSelector").(map[string]any)
		check(runtime.DefaultUnstructuredConverter.FromUnstructured(raw, &fields))
		if selector, err := metav1.LabelSelectorAsSelector(&fields); err == nil && selector.Matches(labels.Set(cluster.GetLabels())) {
			matches = append(matches, &sets[i])
		}
	}
	return matches
}

func (h *hiveStandIn) sync(cluster spoke, sets []*object, before []syncEntry) (after []syncEntry) {
	// Before any apply, and whatever the mode was.
	for _, entry := range before {
		if !slices.ContainsFunc(sets, func(set *object) bool { return set.GetName() == entry.Name }) {
			for _, resource := range entry.ResourcesToDelete {
				cluster.delete(resource)
			}
		}
	}
	for _, set := range sets {
		var old syncEntry
		if i := slices.IndexFunc(before, func(entry syncEntry) bool { return entry.Name == set.GetName() }); i >= 0 {
			old = before[i]
		}
		if old.Result == "Success" && old.ObservedGeneration == set.GetGeneration() {
			after = append(after, old)
		} else {
			after = append(after, applySet(cluster, set, old))
		}
	}
	return after
}

func applySet(cluster spoke, set *object, old syncEntry) syncEntry {
	entry := syncEntry{Name: set.GetName(), ObservedGeneration: set.GetGeneration(), Result: "Success", LastTransitionTime: old.LastTransitionTime}
	var present []reference
	for _, resource := range items(set, "spec", "resources") {
		present = append(present, referenceTo(resource))
		if err := cluster.apply(resource); err != nil {
			entry.Result, entry.FailureMessage = "Failure", err.Error()
		}
	}
	if text(set, "spec", "resourceApplyMode") == "Sync" {
		entry.ResourcesToDelete = present
		for _, resource := range old.ResourcesToDelete {
			if !slices.Contains(present, resource) {
				cluster.delete(resource)
			}
		}
	}
	if !reflect.DeepEqual(entry, old) {
		entry.LastTransitionTime = time.Now().UTC().Format(time.RFC3339)
	}
	return entry
}
