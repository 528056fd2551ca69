//go:build e2e

package hive_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
)

// hiveMock is the mock of Hive on one shard. It does what Hive's clustersync controller
// does with the resources of SelectorSyncSets, deletions included. Its keys are the names
// of clusters.
type hiveMock struct {
	controller
	// hub is the shard's API server.
	hub         *apiServer
	sets        mirror
	deployments mirror

	mu     sync.Mutex
	states map[*spoke]hiveState
}

// hiveState is what the mock keeps about one cluster.
type hiveState struct {
	// entries is a copy of the cluster's ClusterSync. It stays true because the mock is
	// its only writer.
	entries []syncEntry
	// reapplyIsDue asks for the full reapply that Hive does every two hours.
	reapplyIsDue bool
	// denied is replaced, and never changed.
	denied map[hiveRequest]bool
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

// watchShard returns a mock Hive that has begun to watch a shard.
func watchShard(ctx context.Context, hub *apiServer) *hiveMock {
	h := &hiveMock{
		controller: newController(),
		hub:        hub,
		states:     map[*spoke]hiveState{},
	}

	h.deployments = hub.watch(ctx, "ClusterDeployment", "!"+unmanagedLabel, func(deployment *object) {
		h.queue.Add(deployment.GetName())
	})
	h.sets = hub.watch(ctx, "SelectorSyncSet", "", func(set *object) {
		for _, deployment := range h.deployments.list() {
			if selects(set, deployment) {
				h.queue.Add(deployment.GetName())
			}
		}
	})
	return h
}

func (h *hiveMock) state(cluster *spoke) hiveState {
	h.mu.Lock()
	defer h.mu.Unlock()

	return h.states[cluster]
}

func (h *hiveMock) change(cluster *spoke, change func(*hiveState)) {
	h.mu.Lock()
	defer h.mu.Unlock()

	state := h.states[cluster]
	change(&state)
	h.states[cluster] = state
}

// reconcile syncs a cluster once, and writes its ClusterSync if that has changed.
func (h *hiveMock) reconcile(name string) error {
	cluster := spokeNamed(name)
	deployment := h.deployments.get(clusterNamespace, name)
	if cluster == nil || deployment == nil || skipped(deployment) {
		return nil
	}
	if cluster.asleep.Load() {
		return errAsleep
	}

	before := h.state(cluster)
	entries := syncCluster(remote{cluster: cluster, denied: before.denied}, h.setsFor(deployment), before)

	if !reflect.DeepEqual(before.entries, entries) {
		patch := fmt.Sprintf("status: {selectorSyncSets: %s}", asJSON(entries))
		err := h.hub.patch("ClusterSync", clusterNamespace, name, patch, "status")
		if err != nil {
			return err
		}
	}
	h.change(cluster, func(state *hiveState) {
		state.entries = entries
		if before.reapplyIsDue {
			state.reapplyIsDue = false
		}
	})

	for _, entry := range entries {
		if entry.Result != "Success" {
			return errors.New(entry.FailureMessage)
		}
	}
	return nil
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

// setsFor returns the sets that select a ClusterDeployment, by name.
func (h *hiveMock) setsFor(deployment *object) map[string]*object {
	sets := map[string]*object{}
	for _, set := range h.sets.list() {
		if selects(set, deployment) {
			sets[set.GetName()] = set
		}
	}
	return sets
}

// selects reports whether a set selects a ClusterDeployment. An invalid selector selects
// nothing.
func selects(set, deployment *object) bool {
	labelSelector := decode[metav1.LabelSelector](set, "spec", "clusterDeploymentSelector")
	selector, err := metav1.LabelSelectorAsSelector(&labelSelector)
	return err == nil && selector.Matches(labels.Set(deployment.GetLabels()))
}

// syncCluster brings a cluster in line with the sets that select it, and returns the new
// entries of its ClusterSync.
func syncCluster(to remote, sets map[string]*object, before hiveState) []syncEntry {
	var entries []syncEntry

	// Hive deletes the resources of a set that has gone before it applies anything, and
	// whatever mode that set had last.
	oldEntries := map[string]syncEntry{}
	for _, old := range before.entries {
		if sets[old.Name] != nil {
			oldEntries[old.Name] = old
			continue
		}

		// What cannot be deleted keeps the entry there, without a generation.
		entry := syncEntry{Name: old.Name}
		entry.deleteAll(to, old.ResourcesToDelete)
		if entry.Result == "Failure" {
			entries = append(entries, entry.after(old))
		}
	}

	for _, name := range slices.Sorted(maps.Keys(sets)) {
		entry := oldEntries[name]
		upToDate := entry.Result == "Success" && entry.ObservedGeneration == sets[name].GetGeneration()
		if !upToDate || before.reapplyIsDue {
			entry = applySet(to, sets[name], entry)
		}
		entries = append(entries, entry)
	}
	return entries
}

// applySet applies a set's resources up to the first that fails, and returns the entry
// that replaces old. Only in Sync mode does it delete the resources that have left the
// set, and list the others in ResourcesToDelete.
func applySet(to remote, set *object, old syncEntry) syncEntry {
	entry := syncEntry{
		Name:               set.GetName(),
		ObservedGeneration: set.GetGeneration(),
		Result:             "Success",
	}

	resources := items(set, "spec", "resources")
	var applied []reference
	for i, resource := range resources {
		err := to.apply(resource)
		if err != nil {
			entry.fail(to, fmt.Errorf("failed to apply resource %d: %w", i, err))
			break
		}
		applied = append(applied, referenceTo(resource))
	}

	if mode(set) != "Sync" {
		return entry.after(old)
	}

	entry.ResourcesToDelete = applied
	var dropped []reference
	for _, listed := range old.ResourcesToDelete {
		inSet := slices.ContainsFunc(resources, func(o *object) bool { return referenceTo(o) == listed })
		if !inSet {
			dropped = append(dropped, listed)
		} else if !slices.Contains(applied, listed) {
			entry.ResourcesToDelete = append(entry.ResourcesToDelete, listed)
		}
	}
	entry.deleteAll(to, dropped)
	return entry.after(old)
}

// deleteAll deletes resources from the cluster. Those that stay are listed in the entry,
// which has then failed.
func (e *syncEntry) deleteAll(from remote, resources []reference) {
	var failures []error
	for _, r := range resources {
		err := from.delete(r)
		if err == nil {
			continue
		}

		e.ResourcesToDelete = append(e.ResourcesToDelete, r)
		failures = append(failures, fmt.Errorf("failed to delete %s, Kind=%s %s/%s: could not delete resource: %w",
			r.APIVersion, r.Kind, r.Namespace, r.Name, err))
	}

	if len(failures) > 0 {
		e.fail(from, utilerrors.NewAggregate(failures))
	}
}

// fail adds a line to the entry's message.
func (e *syncEntry) fail(on remote, err error) {
	e.Result = "Failure"
	e.FailureMessage = strings.TrimSpace(e.FailureMessage + "\n" + on.cluster.unprefixed(err.Error()))
}

// after returns the entry as Hive stores it in place of old. Hive compares the two before
// it sorts the resources, so in Sync mode even a reapply that changes nothing usually
// moves the time.
func (e syncEntry) after(old syncEntry) syncEntry {
	e.LastTransitionTime = old.LastTransitionTime
	if !reflect.DeepEqual(e, old) {
		e.LastTransitionTime = time.Now().UTC().Format(time.RFC3339)
	}

	slices.SortFunc(e.ResourcesToDelete, func(a, b reference) int {
		return cmp.Or(
			cmp.Compare(a.APIVersion, b.APIVersion),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name),
		)
	})
	return e
}

// reapply makes Hive apply all the cluster's sets again, and waits until it has.
func (c *cluster) reapply() {
	hive := c.shard.hive
	hive.change(c.spoke, func(state *hiveState) { state.reapplyIsDue = true })
	hive.queue.Add(c.name)

	c.repo.eventually("Hive has reapplied", func() bool { return !hive.state(c.spoke).reapplyIsDue })
}

// denyHive makes the cluster reject Hive's "patch" or "delete" of these objects, with
// denialCause. It replaces any earlier denial, so without objects it allows everything.
func (c *cluster) denyHive(verb string, targets ...reference) {
	denied := map[hiveRequest]bool{}
	for _, target := range targets {
		denied[hiveRequest{verb: verb, target: target}] = true
	}
	c.shard.hive.change(c.spoke, func(state *hiveState) { state.denied = denied })
}
