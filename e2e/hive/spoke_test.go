//go:build e2e

package hive_test

import (
	"maps"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// spoke is one managed cluster. All share one API server with a real garbage
// collector, where their cluster-scoped names carry the cluster's as a prefix.
type spoke struct {
	api  *apiServer
	name string
}

// reference names an object on a spoke, as a ClusterSync does.
type reference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

func referenceTo(o *object) reference {
	return reference{o.GetAPIVersion(), o.GetKind(), o.GetNamespace(), o.GetName()}
}

const spokeSeparator = "--"

func (s spoke) place(r reference) (namespace, name string) {
	if r.Namespace == "" {
		return "", s.name + spokeSeparator + r.Name
	}
	return s.name + spokeSeparator + r.Namespace, r.Name
}

func (s spoke) get(r reference) *object {
	namespace, name := s.place(r)
	return s.api.get(r.Kind, namespace, name)
}

// delete sends the default, cascading delete, as Hive and addon-operator do.
func (s spoke) delete(r reference) {
	namespace, name := s.place(r)
	s.api.delete(r.Kind, namespace, name)
}

// apply replaces an object's content, and merges its labels. It keeps the owners
// unless it is given some. Like Hive's forced apply, it answers a rejected update
// by deleting the object.
func (s spoke) apply(o *object) error {
	want := o.DeepCopy()
	namespace, name := s.place(referenceTo(o))
	want.SetNamespace(namespace)
	want.SetName(name)
	resource := s.api.of(o.GetKind(), namespace)
	live := s.api.get(o.GetKind(), namespace, name)
	if live == nil {
		_, err := resource.Create(background, want, metav1.CreateOptions{})
		return err
	}
	labels := map[string]string{}
	maps.Copy(labels, live.GetLabels())
	maps.Copy(labels, want.GetLabels())
	want.SetLabels(labels)
	want.SetResourceVersion(live.GetResourceVersion())
	if len(want.GetOwnerReferences()) == 0 {
		want.SetOwnerReferences(live.GetOwnerReferences())
	}
	_, err := resource.Update(background, want, metav1.UpdateOptions{})
	if apierrors.IsInvalid(err) {
		s.delete(referenceTo(o))
	}
	return err
}

// spokeOf splits the name of a cluster-scoped object on the shared server.
func spokeOf(api *apiServer, o *object) (spoke, string) {
	cluster, name, _ := strings.Cut(o.GetName(), spokeSeparator)
	return spoke{api, cluster}, name
}
