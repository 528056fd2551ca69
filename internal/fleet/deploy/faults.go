package deploy

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"scoper/internal/client/hive"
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
		taken = append(taken, set.Ref())
		for _, fault := range metadataFaults(object) {
			found = append(found, fmt.Sprintf("%s: %s", set.Ref(), fault))
		}
		if _, err := set.Selector(); err != nil && set.Ref().IsSelectorSyncSet() { // to Hive it selects no cluster
			found = append(found, err.Error())
		}
		templated, _, _ := unstructured.NestedBool(set.Object, "spec", "enableResourceTemplates")
		if templated || !strings.HasSuffix(set.GetKind(), "SyncSet") {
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
	found := append(metavalidation.ValidateLabels(resource.GetLabels(), metadata.Child("labels")),
		validation.ValidateAnnotations(resource.GetAnnotations(), metadata.Child("annotations"))...)
	for _, name := range []string{"labels", "annotations"} {
		// The getters above answer with nothing at all if one value is no string.
		if _, _, err := unstructured.NestedNullCoercingStringMap(resource.Object, "metadata", name); err != nil {
			found = append(found, field.TypeInvalid(metadata.Child(name), field.OmitValueType{}, "each value must be a string; quote numbers, true and false"))
		}
	}
	return found
}
