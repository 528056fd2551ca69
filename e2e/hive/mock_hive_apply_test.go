//go:build e2e

package hive_test

import (
	"context"
	"fmt"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
)

const (
	// lastApplied is the annotation in which an apply keeps what it was given.
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	// hiveLabel is on everything that Hive applies.
	hiveLabel = "hive.openshift.io/managed"
)

// remote is Hive's connection to one cluster. Its errors have the shape of kubectl's,
// because scoper reads them.
type remote struct {
	cluster *spoke
	// denied has the requests that an admission webhook of the cluster rejects.
	denied map[hiveRequest]bool
}

// hiveRequest is a "patch" or a "delete" of one object. The reference has no APIVersion.
type hiveRequest struct {
	verb   string
	target reference
}

// denialCause is what the mocked admission webhook gives as its reason.
const denialCause = "this object is under a legal hold"

// admit returns the error of the cluster's admission webhook, if that denies a request.
func (r remote) admit(verb string, target reference) error {
	target.APIVersion = ""
	if !r.denied[hiveRequest{verb: verb, target: target}] {
		return nil
	}
	return fmt.Errorf(`admission webhook "hold.example.com" denied the request: %s`, denialCause)
}

// delete deletes an object, if it exists.
func (r remote) delete(target reference) error {
	err := r.admit("delete", target)
	if err != nil {
		return err
	}
	return r.cluster.delete(target)
}

// apply does what `kubectl apply --force` does. It removes only the fields that the last
// apply had set, so what others have added stays. Lists are replaced whole.
func (r remote) apply(resource *object) error {
	target := referenceTo(resource)
	wanted := withLastApplied(resource)

	live := r.cluster.get(target)
	if live == nil {
		err := r.cluster.create(wanted)
		if err != nil {
			return fmt.Errorf(`error when creating "object": %w`, err)
		}
		return nil
	}

	patch := threeWayPatch(live, wanted)
	err := r.admit("patch", target)
	if err == nil {
		err = r.cluster.merge(target, patch)
	}

	switch {
	case apierrors.IsInvalid(err):
		return patchError(wanted, asJSON(wanted), r.replace(live, wanted))
	case err != nil:
		return patchError(wanted, patch, fmt.Errorf(`error when patching "object": %w`, err))
	}
	return nil
}

// replace deletes an object and creates the wanted one. If the server rejects that too, it
// creates the old one again, which then has a new UID.
func (r remote) replace(live, wanted *object) error {
	target := referenceTo(wanted)
	err := r.delete(target)
	if err != nil {
		return err
	}

	// Hive does not wait for finalizers.
	if r.cluster.get(target) != nil {
		return context.DeadlineExceeded
	}

	err = r.cluster.create(wanted)
	if err != nil {
		restored := withoutServerFields(live)
		restored.SetNamespace(target.Namespace)
		restored.SetName(target.Name)
		check(r.cluster.create(restored))
	}
	return err
}

// withLastApplied returns a resource with Hive's label, and a copy of itself in an annotation.
func withLastApplied(resource *object) *object {
	wanted := resource.DeepCopy()
	wanted.SetLabels(labels.Merge(wanted.GetLabels(), labels.Set{hiveLabel: "true"}))
	wanted.SetAnnotations(labels.Merge(wanted.GetAnnotations(), nil))

	wanted.SetAnnotations(labels.Merge(wanted.GetAnnotations(), labels.Set{lastApplied: asJSON(wanted) + "\n"}))
	return wanted
}

// threeWayPatch returns the merge patch that gives live all that is wanted, and takes away
// what only the last apply had.
func threeWayPatch(live, wanted *object) string {
	var last map[string]any
	if annotation := live.GetAnnotations()[lastApplied]; annotation != "" {
		last = parse("%s", annotation).Object
	}

	// The names are in the request's path, with the spoke's prefix.
	patch := &object{Object: withRemovals(last, wanted.DeepCopy().Object)}
	patch.SetNamespace("")
	patch.SetName("")
	return asJSON(patch)
}

// withRemovals returns wanted with a null for each field, at any depth, that only last has.
func withRemovals(last, wanted map[string]any) map[string]any {
	patch := maps.Clone(wanted)
	for key, lastValue := range last {
		wantedValue, stays := wanted[key]
		lastFields, wasMapping := lastValue.(map[string]any)
		wantedFields, isMapping := wantedValue.(map[string]any)

		switch {
		case !stays:
			patch[key] = nil
		case wasMapping && isMapping:
			patch[key] = withRemovals(lastFields, wantedFields)
		}
	}
	return patch
}

// patchError puts the whole patch before the cause of its failure. It is nil if cause is.
func patchError(wanted *object, patch string, cause error) error {
	if cause == nil {
		return nil
	}

	kind := wanted.GroupVersionKind()
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	return fmt.Errorf("error when applying patch:\n%s\nto:\n"+
		"Resource: %q, GroupVersionKind: %q\nName: %q, Namespace: %q\nfor: \"object\": %w",
		patch, resource.String(), kind.String(), wanted.GetName(), wanted.GetNamespace(), cause)
}
