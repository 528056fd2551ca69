package deploy

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"scoper/internal/hive"
)

// faults lists what a shard would accept of a render, and Hive would answer by
// deleting. No confirmation overrides them.
func faults(id string, render []hive.Object) []string {
	var found []string
	taken := []hive.Ref{hive.SelectorSyncSetRef(hive.AddonSetName(id))}
	for _, object := range render {
		set := hive.SyncSet{Unstructured: object}
		if set.Ref().In(taken) {
			found = append(found, fmt.Sprintf("an extra resource is %s, and that name is taken", set.Ref()))
		}
		if taken = append(taken, set.Ref()); !set.Ref().IsSelectorSyncSet() {
			continue
		}
		if _, err := set.Selector(); err != nil { // to Hive it selects no cluster
			found = append(found, err.Error())
		}
		if templated, _, _ := unstructured.NestedBool(set.Object, "spec", "enableResourceTemplates"); templated {
			continue
		}
		for _, resource := range set.Resources() {
			for _, fault := range metadataFaults(resource) {
				found = append(found, fmt.Sprintf("a cluster would reject %s of %s, and Hive would then delete it: %s", hive.RefOf(resource), set.GetName(), fault))
			}
		}
	}
	return found
}

// metadataFaults matter because Hive applies with force: it deletes an object
// whose update is rejected as invalid, in order to create it again.
func metadataFaults(resource hive.Object) field.ErrorList {
	metadata := field.NewPath("metadata")
	return append(metavalidation.ValidateLabels(resource.GetLabels(), metadata.Child("labels")),
		validation.ValidateAnnotations(resource.GetAnnotations(), metadata.Child("annotations"))...)
}
