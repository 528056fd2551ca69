package hivetest

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/labels"

	"scoper/internal/client/hive"
)

// spoke implements hive.Spoke.
type spoke struct {
	connection connection
	cluster    *Cluster
}

// request answers only from a cluster that is awake, and stores nothing in a dry run.
func (s spoke) request(ctx context.Context, verb string, ref hive.Ref, answer func() error) error {
	return s.connection.request(ctx, verb, ref, func() error {
		switch {
		case s.cluster.IsAsleep || s.cluster.RefusesConnections:
			return ErrDown
		case s.connection.dryRun && (verb == "write" || verb == "delete"):
			return nil
		}
		return answer()
	})
}

func (s spoke) Get(ctx context.Context, ref hive.Ref) (object *hive.Object, err error) {
	err = s.request(ctx, "get", ref, func() error {
		object = s.cluster.Get(ref)
		return nil
	})
	return object, err
}

func (s spoke) Labelled(ctx context.Context, kind hive.Ref, selector string) (refs []hive.Ref, err error) {
	err = s.request(ctx, "get", kind, func() error {
		parsed, err := labels.Parse(selector)
		if err != nil {
			return err
		}

		for _, object := range s.cluster.List(kind.Kind) {
			if object.GetNamespace() == kind.Namespace && parsed.Matches(labels.Set(object.GetLabels())) {
				refs = append(refs, hive.RefOf(object))
			}
		}
		return nil
	})
	return refs, err
}

func (s spoke) Patch(ctx context.Context, ref hive.Ref, mergePatch string) error {
	return s.request(ctx, "write", ref, func() error {
		var patch map[string]any
		err := json.Unmarshal([]byte(mergePatch), &patch)

		s.cluster.Edit(ref, func(object *hive.Object) { merge(object.Object, patch) })
		return err
	})
}

func (s spoke) Delete(ctx context.Context, object hive.Object) error {
	return s.delete(ctx, object, s.cluster.Delete)
}

func (s spoke) Orphan(ctx context.Context, object hive.Object) error {
	return s.delete(ctx, object, s.cluster.Orphan)
}

func (s spoke) delete(ctx context.Context, object hive.Object, remove func(hive.Ref)) error {
	return s.request(ctx, "delete", hive.RefOf(object), func() error {
		err := s.cluster.checkVersion(object)
		if err == nil {
			remove(hive.RefOf(object))
		}
		return err
	})
}
