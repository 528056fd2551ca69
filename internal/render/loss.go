package render

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Identity is what makes two objects the same one to Kubernetes. The API version is
// no part of it.
type Identity struct {
	Group     string
	Kind      string
	Namespace string
	Name      string
}

// String returns "Kind name" or "Kind namespace/name".
func (i Identity) String() string {
	if i.Namespace == "" {
		return i.Kind + " " + i.Name
	}
	return fmt.Sprintf("%s %s/%s", i.Kind, i.Namespace, i.Name)
}

func identityOf(content map[string]any) Identity {
	o := unstructured.Unstructured{Object: content}
	return Identity{
		Group:     o.GroupVersionKind().Group,
		Kind:      o.GetKind(),
		Namespace: o.GetNamespace(),
		Name:      o.GetName(),
	}
}

// Cause says why a Loss happens.
type Cause int

// The ways in which applying a new render deletes something.
const (
	// Dropped means that the resources have left a SelectorSyncSet in Sync mode.
	Dropped Cause = iota
	// Deselected means that the selector has changed. The resources are deleted from
	// the clusters that it stops matching.
	Deselected
	// Removed means that the new render lacks the Owner itself.
	Removed
)

// Loss is what the shard or its clusters lose through one object of a render.
type Loss struct {
	// Owner is the object on the shard.
	Owner Identity
	Cause Cause
	// Resources are what Hive deletes from clusters. Namespaces are listed first.
	Resources []Identity
}

// ByIdentity holds the content of some objects.
type ByIdentity map[Identity]map[string]any

// Add adds objects. Of two with the same identity, the later counts.
func (all ByIdentity) Add(objects []unstructured.Unstructured) {
	for _, o := range objects {
		all[identityOf(o.Object)] = o.Object
	}
}

// Losses returns what is deleted when the render after takes the place of before.
//
// elsewhere returns the objects that other renders keep on the shard. An object of before
// that is among them has only moved, and is compared with the version there. It is called
// only for an object that after lacks.
func Losses(before, after []unstructured.Unstructured, elsewhere func() ByIdentity) []Loss {
	remaining := ByIdentity{}
	remaining.Add(after)

	var losses []Loss
	for _, o := range before {
		owner := identityOf(o.Object)

		updated, remains := remaining[owner]
		if !remains {
			updated, remains = elsewhere()[owner]
		}

		if remains {
			losses = append(losses, updateLosses(owner, o.Object, updated)...)
		} else {
			losses = append(losses, Loss{Owner: owner, Cause: Removed, Resources: syncedResources(o.Object)})
		}
	}
	return losses
}

// updateLosses returns what clusters lose when the object owner changes from before to after.
func updateLosses(owner Identity, before, after map[string]any) []Loss {
	synced := syncedResources(before)
	if len(synced) == 0 {
		return nil
	}

	var losses []Loss
	oldSelector := specField(before, "clusterDeploymentSelector")
	newSelector := specField(after, "clusterDeploymentSelector")
	if !reflect.DeepEqual(oldSelector, newSelector) {
		losses = append(losses, Loss{Owner: owner, Cause: Deselected, Resources: synced})
	}

	// A change to Upsert makes Hive forget what it would have deleted.
	if !inSyncMode(after) {
		return losses
	}

	stillSynced := syncedResources(after)
	var dropped []Identity
	for _, resource := range synced {
		if !slices.Contains(stillSynced, resource) {
			dropped = append(dropped, resource)
		}
	}
	if len(dropped) > 0 {
		losses = append(losses, Loss{Owner: owner, Cause: Dropped, Resources: dropped})
	}
	return losses
}

// syncedResources lists what Hive deletes once a sync set stops holding it, namespaces
// first. The list is empty for a set in Upsert mode, and for any other kind of object.
func syncedResources(content map[string]any) []Identity {
	isSyncSet := strings.HasSuffix(identityOf(content).Kind, "SyncSet")
	if !isSyncSet || !inSyncMode(content) {
		return nil
	}

	var namespaces, others []Identity
	for _, resource := range specMappings(content, "resources") {
		identity := identityOf(resource)
		if identity.Kind == "Namespace" {
			namespaces = append(namespaces, identity)
		} else {
			others = append(others, identity)
		}
	}

	for _, secretMapping := range specMappings(content, "secretMappings") {
		secret := map[string]any{"kind": "Secret", "metadata": secretMapping["targetRef"]}
		others = append(others, identityOf(secret))
	}
	return append(namespaces, others...)
}

func inSyncMode(syncSet map[string]any) bool {
	return specField(syncSet, "resourceApplyMode") == syncMode
}

// specField returns the value of spec.<key>, or nil if there is none.
func specField(content map[string]any, key string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(content, "spec", key)
	return value
}

// specMappings returns the items of the list spec.<key> that are mappings. An extra
// resource can hold anything there.
func specMappings(content map[string]any, key string) []map[string]any {
	items, _ := specField(content, key).([]any)

	var mappings []map[string]any
	for _, item := range items {
		if mapping, ok := item.(map[string]any); ok {
			mappings = append(mappings, mapping)
		}
	}
	return mappings
}
