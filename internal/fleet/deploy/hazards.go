package deploy

import (
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
)

// holdsData reports whether deleting an object deletes what customers keep in it.
func holdsData(ref hive.Ref) bool {
	return slices.Contains([]string{"Namespace", "Addon", "CustomResourceDefinition", "PersistentVolumeClaim"}, ref.Kind)
}

// hazards lists what a person has to confirm. The mode of a live set does not
// count: a cluster that sleeps may still have it in Sync.
func hazards(changes []change, doomed []hive.Object) []string {
	var found []string
	drops := func(live, next hive.SyncSet) {
		for _, ref := range dropped(live, next) {
			if holdsData(ref) {
				found = append(found, fmt.Sprintf("%s leaves %s, and so may be deleted from every cluster", ref, live.Ref()))
			}
		}
	}
	for _, c := range changes {
		if c.live == nil {
			continue
		}
		live, next := hive.SyncSet{Unstructured: *c.live}, hive.SyncSet{Unstructured: c.next}
		if !c.ours && content(*c.live) != content(c.next) {
			found = append(found, fmt.Sprintf("%s was not deployed by scoper, and differs from the render", c.ref()))
		}
		if !live.SelectsLike(next) {
			found = append(found, fmt.Sprintf("the selector of %s changes, and clusters that no longer match lose what it delivers", c.ref()))
		}
		drops(live, next)
	}
	for _, object := range doomed {
		if ref := hive.RefOf(object); holdsData(ref) {
			found = append(found, fmt.Sprintf("%s would be deleted from the shard", ref))
		}
		drops(hive.SyncSet{Unstructured: object}, hive.SyncSet{})
	}
	return found
}

// dropped lists what live delivers and next does not. Here the API version
// counts, as it does when Hive decides what has left a set.
func dropped(live, next hive.SyncSet) []hive.Ref {
	kept := addonform.Delivered(next)
	return slices.DeleteFunc(addonform.Delivered(live), func(ref hive.Ref) bool { return slices.Contains(kept, ref) })
}

// content leaves out the metadata, where each deploy tool keeps marks of its own.
func content(object hive.Object) string {
	fields := hive.Bare(object).Object
	delete(fields, "metadata")
	return hive.Digest(fields)
}
