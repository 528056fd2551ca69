package render

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Identity is what makes two objects the same one to Kubernetes.
type Identity struct{ Group, Kind, Namespace, Name string }

func (i Identity) String() string {
	if i.Namespace == "" {
		return i.Kind + " " + i.Name
	}
	return fmt.Sprintf("%s %s/%s", i.Kind, i.Namespace, i.Name)
}

func identify(object map[string]any) Identity {
	o := unstructured.Unstructured{Object: object}
	return Identity{o.GroupVersionKind().Group, o.GetKind(), o.GetNamespace(), o.GetName()}
}

// Cause says why a Loss happens.
type Cause int

// The ways in which applying a new render deletes something.
const (
	// Dropped resources have left a Sync-mode SelectorSyncSet.
	Dropped Cause = iota
	// Deselected resources go from the clusters that the selector no longer matches.
	Deselected
	// Removed means that Owner itself is no longer rendered.
	Removed
)

// Loss is what the shard or its clusters lose through one object of a render.
type Loss struct {
	Owner Identity
	Cause Cause
	// Resources are deleted from clusters, namespaces first.
	Resources []Identity
}

// Losses returns what is deleted when after takes the place of before. An object
// that is among those kept elsewhere has moved, and is compared with its new self.
func Losses(before, after, elsewhere []unstructured.Unstructured) []Loss {
	now := map[Identity]map[string]any{}
	for _, o := range slices.Concat(elsewhere, after) {
		now[identify(o.Object)] = o.Object
	}
	var losses []Loss
	for _, o := range before {
		owner, synced := identify(o.Object), syncedResources(o.Object)
		next, kept := now[owner]
		if !kept {
			losses = append(losses, Loss{owner, Removed, synced})
			continue
		}
		if len(synced) > 0 && !reflect.DeepEqual(specField(o.Object, "clusterDeploymentSelector"), specField(next, "clusterDeploymentSelector")) {
			losses = append(losses, Loss{owner, Deselected, synced})
		}
		// Upsert makes Hive forget what it would have deleted.
		if specField(next, "resourceApplyMode") == syncMode {
			staying := syncedResources(next)
			if gone := slices.DeleteFunc(slices.Clone(synced), func(i Identity) bool { return slices.Contains(staying, i) }); len(gone) > 0 {
				losses = append(losses, Loss{owner, Dropped, gone})
			}
		}
	}
	return losses
}

func specField(object map[string]any, key string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object, "spec", key)
	return value
}

// syncedResources lists what Hive deletes once a sync set stops holding it.
func syncedResources(object map[string]any) []Identity {
	if !strings.HasSuffix(identify(object).Kind, "SyncSet") || specField(object, "resourceApplyMode") != syncMode {
		return nil
	}
	var all []Identity
	resources, _ := specField(object, "resources").([]any)
	for _, resource := range resources {
		if content, ok := resource.(map[string]any); ok {
			all = append(all, identify(content))
		}
	}
	mappings, _ := specField(object, "secretMappings").([]any)
	for _, mapping := range mappings {
		if content, ok := mapping.(map[string]any); ok {
			all = append(all, identify(map[string]any{"kind": "Secret", "metadata": content["targetRef"]}))
		}
	}
	rank := map[string]int{"Namespace": -1}
	slices.SortStableFunc(all, func(a, b Identity) int { return cmp.Compare(rank[a.Kind], rank[b.Kind]) })
	return all
}
