package hivetest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"scoper/internal/client/hive"
)

// Store is the objects of one API server. What it returns are copies.
type Store struct {
	objects map[hive.Ref]*hive.Object
	// version counts the writes that have changed something.
	version int
}

var lastUID atomic.Int64

// keyOf makes all versions of a kind one object.
func keyOf(ref hive.Ref) hive.Ref {
	ref.APIVersion = schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).Group
	return ref
}

func resourceOf(ref hive.Ref) schema.GroupResource {
	return schema.GroupResource{Resource: ref.Kind}
}

// Get returns nil for an object that does not exist.
func (s *Store) Get(ref hive.Ref) *hive.Object {
	return s.objects[keyOf(ref)].DeepCopy()
}

// List returns the objects of a kind, by namespace and name.
func (s *Store) List(kind string) []hive.Object {
	var found []hive.Object
	for _, key := range s.keys() {
		if key.Kind == kind {
			found = append(found, *s.Get(hive.RefOf(*s.objects[key])))
		}
	}
	return found
}

func (s *Store) keys() []hive.Ref {
	return slices.SortedFunc(maps.Keys(s.objects), func(a, b hive.Ref) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
}

// Put creates or replaces an object, whatever its version, and returns what is stored.
func (s *Store) Put(object hive.Object) hive.Object {
	stored := s.next(object)
	key := keyOf(hive.RefOf(stored))
	if live := s.objects[key]; live != nil && reflect.DeepEqual(live.Object, stored.Object) {
		return stored
	}

	s.version++
	stored.SetResourceVersion(strconv.Itoa(s.version))
	if s.objects == nil {
		s.objects = map[hive.Ref]*hive.Object{}
	}
	s.objects[key] = stored.DeepCopy()
	return stored
}

// next gives an object the fields that the server would set.
func (s *Store) next(object hive.Object) hive.Object {
	next := *object.DeepCopy()

	live := s.objects[keyOf(hive.RefOf(object))]
	if live == nil {
		next.SetUID(types.UID(fmt.Sprintf("%08x-0000-4000", lastUID.Add(1))))
		next.SetGeneration(1)
		next.SetCreationTimestamp(metav1.Now())
		return next
	}

	next.SetUID(live.GetUID())
	next.SetResourceVersion(live.GetResourceVersion())
	next.SetCreationTimestamp(live.GetCreationTimestamp())
	next.SetGeneration(live.GetGeneration())
	if !reflect.DeepEqual(live.Object["spec"], next.Object["spec"]) {
		next.SetGeneration(live.GetGeneration() + 1)
	}
	return next
}

// Remove deletes an object, if it exists.
func (s *Store) Remove(ref hive.Ref) {
	if s.objects[keyOf(ref)] != nil {
		s.version++
		delete(s.objects, keyOf(ref))
	}
}

// Edit changes an object, if it exists.
func (s *Store) Edit(ref hive.Ref, change func(*hive.Object)) {
	if object := s.Get(ref); object != nil {
		change(object)
		s.Put(*object)
	}
}

// checkVersion fails unless a write is to the version that is stored, or creates the object.
func (s *Store) checkVersion(object hive.Object) error {
	ref := hive.RefOf(object)
	live := s.objects[keyOf(ref)]

	switch {
	case live == nil && object.GetResourceVersion() == "":
		return nil
	case live == nil:
		return apierrors.NewNotFound(resourceOf(ref), ref.Name)
	case object.GetResourceVersion() == "":
		return apierrors.NewAlreadyExists(resourceOf(ref), ref.Name)
	case object.GetResourceVersion() != live.GetResourceVersion():
		return apierrors.NewConflict(resourceOf(ref), ref.Name, errors.New("the object has been modified"))
	}
	return nil
}

// merge applies a JSON merge patch.
func merge(into, patch map[string]any) {
	for key, value := range patch {
		child, isMap := value.(map[string]any)

		switch {
		case value == nil:
			delete(into, key)
		case isMap:
			existing, _ := into[key].(map[string]any)
			if existing == nil {
				existing = map[string]any{}
			}
			merge(existing, child)
			into[key] = existing
		default:
			into[key] = value
		}
	}
}

// removeDropped deletes the fields that were applied last time, and are not now. With
// merge, that is the three-way merge of kubectl apply.
func removeDropped(live, last, want map[string]any) {
	for key, lastValue := range last {
		lastChild, isMap := lastValue.(map[string]any)
		liveChild, _ := live[key].(map[string]any)
		wantChild, _ := want[key].(map[string]any)

		if isMap && liveChild != nil {
			removeDropped(liveChild, lastChild, wantChild)
		} else if want[key] == nil {
			delete(live, key)
		}
	}
}
