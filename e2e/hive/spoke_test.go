//go:build e2e

package hive_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
)

// spoke is one managed cluster. All spokes share one API server, which has a real garbage
// collector. To keep them apart there, each namespace and other cluster-scoped object has
// its spoke's name as a prefix. A spoke's methods take names without that prefix.
type spoke struct {
	api  *apiServer
	name string
	// asleep stops the cluster's controllers, and closes its gateway.
	asleep atomic.Bool
}

// spokeSeparator ends the prefix of a name on the shared API server.
const spokeSeparator = "--"

// spokesByName has the *spoke of each cluster whose test is running.
var spokesByName sync.Map

// errAsleep makes a mock try again until the cluster has woken.
var errAsleep = errors.New("the cluster hibernates")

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

// spokeNamed returns a cluster's spoke, or nil if its test has ended.
func spokeNamed(name string) *spoke {
	value, _ := spokesByName.Load(name)
	found, _ := value.(*spoke)
	return found
}

// spokeOf takes the name of a cluster-scoped object of the shared API server. It returns
// the spoke that the object belongs to, which may be nil, and the object's name there.
func spokeOf(sharedName string) (*spoke, string) {
	cluster, name, _ := strings.Cut(sharedName, spokeSeparator)
	return spokeNamed(cluster), name
}

// prefix returns what the spoke's cluster-scoped names start with on the shared API server.
func (s *spoke) prefix() string { return s.name + spokeSeparator }

// unprefixed returns a text from the shared API server with the names that the spoke uses.
func (s *spoke) unprefixed(text string) string { return strings.ReplaceAll(text, s.prefix(), "") }

// has reports whether an object of the shared API server is on this spoke.
func (s *spoke) has(o *object) bool {
	if o.GetNamespace() == "" {
		return strings.HasPrefix(o.GetName(), s.prefix())
	}
	return strings.HasPrefix(o.GetNamespace(), s.prefix())
}

// place returns the namespace and name that an object has on the shared API server.
func (s *spoke) place(r reference) (namespace, name string) {
	if r.Namespace == "" {
		return "", s.prefix() + r.Name
	}
	return s.prefix() + r.Namespace, r.Name
}

// resource returns the client for an object's kind and namespace, and the name to give it.
func (s *spoke) resource(r reference) (dynamic.ResourceInterface, string) {
	namespace, name := s.place(r)
	return s.api.resource(r.Kind, namespace), name
}

// get returns an object as the shared API server has it, or nil if it does not exist.
func (s *spoke) get(r reference) *object {
	namespace, name := s.place(r)
	return s.api.get(r.Kind, namespace, name)
}

// create adds an object, without its status.
func (s *spoke) create(o *object) error {
	namespace, name := s.place(referenceTo(o))
	placed := o.DeepCopy()
	placed.SetNamespace(namespace)
	placed.SetName(name)

	_, err := s.api.resource(o.GetKind(), namespace).Create(background, placed, metav1.CreateOptions{})
	return err
}

// update writes back an object that get returned. It fails if that has changed since.
func (s *spoke) update(live *object) error {
	resource := s.api.resource(live.GetKind(), live.GetNamespace())
	_, err := resource.Update(background, live, metav1.UpdateOptions{})
	return err
}

// merge applies a merge patch that is written in YAML.
func (s *spoke) merge(r reference, patch string, subresource ...string) error {
	namespace, name := s.place(r)
	return s.api.patch(r.Kind, namespace, name, patch, subresource...)
}

// delete sends the default, cascading delete, as Hive and addon-operator do. It is no
// error if the object does not exist.
func (s *spoke) delete(r reference) error {
	resource, name := s.resource(r)

	err := resource.Delete(background, name, metav1.DeleteOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
