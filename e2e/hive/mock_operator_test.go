//go:build e2e

package hive_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// operatorMock is the mock of addon-operator on every spoke. Like the real one, it
// reconciles an Addon whenever that or one of its children changes. Its keys are the names
// that Addons have on the shared API server.
type operatorMock struct {
	controller
	namespaces mirror

	mu sync.Mutex
	// states has what tests have set, by the cluster's name.
	states map[string]operatorState
	// health has each Addon's last Available condition, by spoke and id. It outlives the Addon.
	health map[*spoke]map[string]metav1.Condition
	// stalls has a channel for each key whose next reconcile stalls. It is closed when that begins.
	stalls map[string]chan struct{}
}

// addonStatus is the part of an Addon's status that the mock writes.
type addonStatus struct {
	ObservedGeneration int64              `json:"observedGeneration"`
	Conditions         []metav1.Condition `json:"conditions"`
}

const (
	// operatorFinalizer keeps an Addon until the operator has seen its deletion. It does
	// not protect the children.
	operatorFinalizer = "addons.managed.openshift.io/cache"
	// fullyReconciled is the reason of a healthy Addon.
	fullyReconciled = "FullyReconciled"
)

// watchAddons returns a mock addon-operator that has begun to watch the spokes.
func watchAddons(ctx context.Context, api *apiServer) *operatorMock {
	o := &operatorMock{
		controller: newController(),
		states:     map[string]operatorState{},
		health:     map[*spoke]map[string]metav1.Condition{},
		stalls:     map[string]chan struct{}{},
	}

	api.watch(ctx, "Addon", "", func(addon *object) { o.queue.Add(addon.GetName()) })
	o.namespaces = api.watch(ctx, "Namespace", "", o.queueOwner)

	// The real operator gets no events for the NetworkPolicy or the token Secret either.
	for _, kind := range []string{"AddonInstance", "CatalogSource", "OperatorGroup", "ServiceMonitor", "Subscription"} {
		api.watch(ctx, kind, "", o.queueOwner)
	}
	return o
}

// queueOwner queues the Addon that controls an object, if one does.
func (o *operatorMock) queueOwner(child *object) {
	owner := metav1.GetControllerOf(child)
	if owner != nil && owner.Kind == "Addon" {
		o.queue.Add(owner.Name)
	}
}

// reconcile reads an Addon once, and acts on that version of it to the end.
func (o *operatorMock) reconcile(key string) error {
	cluster, id := spokeOf(key)
	if cluster == nil {
		return nil
	}
	if cluster.asleep.Load() {
		return errAsleep
	}

	ref := reference{Kind: "Addon", Name: id}
	addon := cluster.get(ref)
	if addon == nil {
		return nil
	}
	o.stallIfAsked(key, func() *object { return cluster.get(ref) })

	status := decode[addonStatus](addon, "status")
	status.ObservedGeneration = addon.GetGeneration()
	hasFinalizer := slices.Contains(addon.GetFinalizers(), operatorFinalizer)

	switch {
	case addon.GetDeletionTimestamp() != nil:
		if !hasFinalizer {
			return nil
		}
		status.set("Available", false, "Terminating")
		o.recordHealth(cluster, id, status)

		addon.SetFinalizers(slices.DeleteFunc(addon.GetFinalizers(), func(name string) bool {
			return name == operatorFinalizer
		}))
		return cluster.update(addon)

	case field(addon, "spec", "pause") == true:
		status.set("Paused", true, "AddonPaused")

	case !hasFinalizer:
		// The update causes the next reconcile.
		addon.SetFinalizers(append(addon.GetFinalizers(), operatorFinalizer))
		return cluster.update(addon)

	default:
		reason, err := reasonOf(newAdoption(cluster, id, addon, o.namespaces).run())
		if err != nil {
			return err
		}
		meta.RemoveStatusCondition(&status.Conditions, "Paused")
		status.set("Available", reason == fullyReconciled, reason)
	}

	o.recordHealth(cluster, id, status)
	return writeStatus(addon, status)
}

// reasonOf tells the reason of an Addon's health from an error that calls for a retry.
func reasonOf(err error) (string, error) {
	var reason unready
	switch {
	case err == nil:
		return fullyReconciled, nil
	case errors.As(err, &reason):
		return string(reason), nil
	}
	return "", err
}

// set sets a condition, for the generation that the status has observed.
func (s *addonStatus) set(conditionType string, holds bool, reason string) {
	condition := metav1.Condition{
		Type:               conditionType,
		Status:             metav1.ConditionFalse,
		Reason:             reason,
		ObservedGeneration: s.ObservedGeneration,
	}
	if holds {
		condition.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&s.Conditions, condition)
}

// writeStatus stores an Addon's status if that is new. It fails if the Addon has changed.
func writeStatus(addon *object, status addonStatus) error {
	if reflect.DeepEqual(status, decode[addonStatus](addon, "status")) {
		return nil
	}

	addon.Object["status"] = must(runtime.DefaultUnstructuredConverter.ToUnstructured(&status))
	_, err := spokes.resource("Addon", "").UpdateStatus(background, addon, metav1.UpdateOptions{})
	return err
}

// recordHealth keeps an Addon's health for the metrics. An Addon that has been paused
// since it was created has none.
func (o *operatorMock) recordHealth(cluster *spoke, id string, status addonStatus) {
	available := meta.FindStatusCondition(status.Conditions, "Available")
	if available == nil {
		available = &metav1.Condition{Status: metav1.ConditionUnknown, Reason: "Unknown"}
	}

	o.mu.Lock()
	defer o.mu.Unlock()

	if o.health[cluster] == nil {
		o.health[cluster] = map[string]metav1.Condition{}
	}
	o.health[cluster][id] = *available
}

// stallAfterPause is how long a stalled reconcile outlasts a pause of its Addon. Whoever
// does not wait for the Paused condition has that long to delete the Addon.
const stallAfterPause = 3 * time.Second

// stallOperator makes the race between addon-operator and an orphaning delete certain.
// It returns once a reconcile has read the Addon. That reconcile goes on only when the
// garbage collector has orphaned the children, or stallAfterPause after a pause.
func (c *cluster) stallOperator() {
	key := c.prefix() + c.repo.id
	begun := make(chan struct{})

	operator.mu.Lock()
	operator.stalls[key] = begun
	operator.mu.Unlock()

	operator.queue.Add(key)
	select {
	case <-begun:
	case <-time.After(waitTimeout):
		c.repo.t.Fatal("addon-operator has no Addon to reconcile")
	}
}

// stallIfAsked does the waiting that stallOperator promises. read returns the live Addon.
func (o *operatorMock) stallIfAsked(key string, read func() *object) {
	o.mu.Lock()
	begun, isAsked := o.stalls[key]
	delete(o.stalls, key)
	o.mu.Unlock()

	if !isAsked {
		return
	}
	close(begun)

	lastActive := time.Now()
	_ = poll(func() error {
		addon := read()
		if field(addon, "spec", "pause") != true {
			lastActive = time.Now()
		}

		cluster, _ := spokeOf(key)
		if cluster == nil || hasOrphaned(addon) || time.Since(lastActive) > stallAfterPause {
			return nil
		}
		return errors.New("still stalled")
	})
}

// hasOrphaned reports whether the garbage collector has finished with a deleted Addon.
func hasOrphaned(addon *object) bool {
	if addon == nil {
		return true
	}
	isDeleted := addon.GetDeletionTimestamp() != nil
	return isDeleted && !slices.Contains(addon.GetFinalizers(), metav1.FinalizerOrphanDependents)
}
