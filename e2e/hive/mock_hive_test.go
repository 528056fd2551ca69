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

// hiveMock is the mock of Hive on one shard. It does what Hive's clustersync controller
// does with SelectorSyncSets, deletions included. It leaves out the full reapply that Hive
// does every two hours.
type hiveMock struct {
	// hub is the shard's API server.
	hub    *apiServer
	spokes *apiServer
	// entries is a copy of each cluster's ClusterSync, by the cluster's name. It stays
	// true because the mock is their only writer.
	entries map[string][]syncEntry
}

// syncEntry is what a cluster's ClusterSync says about one SelectorSyncSet.
type syncEntry struct {
	Name               string `json:"name"`
	ObservedGeneration int64  `json:"observedGeneration"`
	// ResourcesToDelete is what Hive deletes from the cluster when the set goes.
	ResourcesToDelete  []reference `json:"resourcesToDelete,omitempty"`
	Result             string      `json:"result"`
	FailureMessage     string      `json:"failureMessage,omitempty"`
	LastTransitionTime string      `json:"lastTransitionTime"`
}

// unmanagedLabel is the label of clusters that the mock ignores, because a test writes their
// ClusterSyncs itself.
const unmanagedLabel = "scenery"

// reconcile syncs each cluster once, and writes its ClusterSync if that has changed.
func (h *hiveMock) reconcile() {
	sets := h.hub.list("SelectorSyncSet", "", "")

	for _, cluster := range h.hub.list("ClusterDeployment", "", "!"+unmanagedLabel) {
		if skipped(&cluster) {
			continue
		}

		name := cluster.GetName()
		before := h.entries[name]
		after := h.sync(spoke{api: h.spokes, name: name}, matching(sets, &cluster), before)
		if reflect.DeepEqual(before, after) {
			continue
		}

		patch := must(json.Marshal(map[string]any{
			"status": map[string]any{"selectorSyncSets": after},
		}))
		err := h.hub.patch("ClusterSync", cluster.GetNamespace(), name, string(patch), "status")
		if err != nil {
			continue // the next round tries again
		}
		h.entries[name] = after
	}
}

// skipped reports whether Hive syncs nothing to the cluster of a ClusterDeployment.
func skipped(cluster *object) bool {
	reachable := false
	for _, condition := range items(cluster, "status", "conditions") {
		if text(condition, "type") == "Unreachable" && text(condition, "status") == "False" {
			reachable = true
		}
	}
	installed := field(cluster, "spec", "installed") == true
	deleting := cluster.GetDeletionTimestamp() != nil

	annotations := cluster.GetAnnotations()
	paused := annotations["hive.openshift.io/syncset-pause"] == "true" ||
		annotations["hive.openshift.io/reconcile-pause"] == "true"
	relocating := annotations["hive.openshift.io/relocate"] != ""

	return !reachable || !installed || deleting || paused || relocating
}

// matching returns the sets that select a ClusterDeployment. An invalid selector selects
// nothing.
func matching(sets []object, cluster *object) []*object {
	var matches []*object
	for i := range sets {
		set := &sets[i]

		var labelSelector metav1.LabelSelector
		raw, _ := field(set, "spec", "clusterDeploymentSelector").(map[string]any)
		check(runtime.DefaultUnstructuredConverter.FromUnstructured(raw, &labelSelector))
		selector, err := metav1.LabelSelectorAsSelector(&labelSelector)
		if err != nil {
			continue
		}

		if selector.Matches(labels.Set(cluster.GetLabels())) {
			matches = append(matches, set)
		}
	}
	return matches
}

// sync brings a cluster in line with the sets that select it. It takes the entries of the
// cluster's ClusterSync, and returns the new ones.
func (h *hiveMock) sync(cluster spoke, sets []*object, before []syncEntry) []syncEntry {
	selected := map[string]bool{}
	for _, set := range sets {
		selected[set.GetName()] = true
	}

	// Hive deletes the resources of a set that has gone before it applies anything, and
	// whatever mode that set had last.
	oldEntries := map[string]syncEntry{}
	for _, entry := range before {
		oldEntries[entry.Name] = entry
		if !selected[entry.Name] {
			for _, resource := range entry.ResourcesToDelete {
				cluster.delete(resource)
			}
		}
	}

	var after []syncEntry
	for _, set := range sets {
		entry := oldEntries[set.GetName()]
		upToDate := entry.Result == "Success" && entry.ObservedGeneration == set.GetGeneration()
		if !upToDate {
			entry = applySet(cluster, set, entry)
		}
		after = append(after, entry)
	}
	return after
}

// applySet applies a set's resources to a cluster, and returns the entry that replaces
// old. Only in Sync mode does it delete the resources that have left the set, and list
// the others in ResourcesToDelete.
func applySet(cluster spoke, set *object, old syncEntry) syncEntry {
	entry := syncEntry{
		Name:               set.GetName(),
		ObservedGeneration: set.GetGeneration(),
		Result:             "Success",
		LastTransitionTime: old.LastTransitionTime,
	}

	var inSet []reference
	for _, resource := range items(set, "spec", "resources") {
		inSet = append(inSet, referenceTo(resource))
		if err := cluster.apply(resource); err != nil {
			entry.Result = "Failure"
			entry.FailureMessage = err.Error()
		}
	}

	if mode(set) == "Sync" {
		entry.ResourcesToDelete = inSet
		for _, resource := range old.ResourcesToDelete {
			if !slices.Contains(inSet, resource) {
				cluster.delete(resource)
			}
		}
	}

	if !reflect.DeepEqual(entry, old) {
		entry.LastTransitionTime = time.Now().UTC().Format(time.RFC3339)
	}
	return entry
}
