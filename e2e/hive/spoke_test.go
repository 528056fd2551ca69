//go:build e2e

package hive_test

import (
	"maps"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// spoke is one managed cluster. All spokes share one API server, which has a real garbage
// collector. To keep them apart there, each namespace and other cluster-scoped object has
// its spoke's name as a prefix. A spoke's methods take names without that prefix.
type spoke struct {
	api  *apiServer
	name string
}

// spokeSeparator ends the prefix of a name on the shared API server.
const spokeSeparator = "--"

// reference names an object on a spoke, as a ClusterSync does.
type reference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

func referenceTo(o *object) reference {
	return reference{
		APIVersion: o.GetAPIVersion(),
		Kind:       o.GetKind(),
		Namespace:  o.GetNamespace(),
		Name:       o.GetName(),
	}
}

// place returns the namespace and name that an object has on the shared API server.
func (s spoke) place(r reference) (namespace, name string) {
	prefix := s.name + spokeSeparator
	if r.Namespace == "" {
		return "", prefix + r.Name
	}
	return prefix + r.Namespace, r.Name
}

// spokeOf takes a cluster-scoped object of the shared API server, and returns the spoke
// that it belongs to and its name there.
func spokeOf(api *apiServer, o *object) (spoke, string) {
	cluster, name, _ := strings.Cut(o.GetName(), spokeSeparator)
	return spoke{api: api, name: cluster}, name
}

// get returns an object, or nil if it does not exist.
func (s spoke) get(r reference) *object {
	namespace, name := s.place(r)
	return s.api.get(r.Kind, namespace, name)
}

// delete sends the default, cascading delete, as Hive and addon-operator do.
func (s spoke) delete(r reference) {
	namespace, name := s.place(r)
	s.api.delete(r.Kind, namespace, name)
}

// apply creates an object, or replaces its content. It merges the labels, and keeps the
// owners unless o has some. Like Hive's forced apply, it deletes the object if the server
// rejects the update as invalid.
func (s spoke) apply(o *object) error {
	namespace, name := s.place(referenceTo(o))
	want := o.DeepCopy()
	want.SetNamespace(namespace)
	want.SetName(name)

	resource := s.api.resource(o.GetKind(), namespace)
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
