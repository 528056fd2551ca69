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

// validateRender lists the problems of a render that a shard would accept, and
// that would then make Hive delete something. No confirmation overrides them.
func validateRender(id string, render []hive.Object) []string {
	var problems []string
	taken := []hive.Ref{hive.SelectorSyncSetRef(hive.AddonSetName(id))}

	for _, object := range render {
		ref := hive.RefOf(object)
		if ref.In(taken) {
			problems = append(problems, fmt.Sprintf(
				"an extra resource is %s, and that name is taken", ref))
		}
		taken = append(taken, ref)

		for _, problem := range validateMetadata(object) {
			problems = append(problems, fmt.Sprintf("%s: %s", ref, problem))
		}

		if strings.HasSuffix(ref.Kind, "SyncSet") {
			problems = append(problems, validateSet(hive.SyncSet{Unstructured: object})...)
		}
	}
	return problems
}

// validateSet checks the selector and the resources of a SyncSet or SelectorSyncSet.
func validateSet(set hive.SyncSet) []string {
	var problems []string

	// To Hive, an invalid selector selects no cluster.
	if set.Ref().IsSelectorSyncSet() {
		if _, err := set.Selector(); err != nil {
			problems = append(problems, err.Error())
		}
	}

	// A template's values are not known until Hive fills them in.
	templated, _, _ := unstructured.NestedBool(set.Object, "spec", "enableResourceTemplates")
	if templated {
		return problems
	}

	for _, resource := range set.Resources() {
		for _, problem := range validateMetadata(resource) {
			problems = append(problems, fmt.Sprintf(
				"a cluster would reject %s of %s, and Hive would then delete it: %s",
				hive.RefOf(resource), set.GetName(), problem))
		}
	}
	return problems
}

// validateMetadata checks an object's labels and annotations. They matter because
// Hive applies with force: it deletes an object whose update is rejected as
// invalid, in order to create it again.
func validateMetadata(object hive.Object) field.ErrorList {
	metadata := field.NewPath("metadata")

	problems := metavalidation.ValidateLabels(object.GetLabels(), metadata.Child("labels"))
	problems = append(problems,
		validation.ValidateAnnotations(object.GetAnnotations(), metadata.Child("annotations"))...)

	// The getters above return nothing at all if one value is not a string.
	for _, name := range []string{"labels", "annotations"} {
		_, _, err := unstructured.NestedNullCoercingStringMap(object.Object, "metadata", name)
		if err != nil {
			problems = append(problems, field.TypeInvalid(metadata.Child(name), field.OmitValueType{},
				"each value must be a string; quote numbers, true and false"))
		}
	}
	return problems
}
