package admission

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// syncSet and selectorSyncSet have the fields of Hive's kinds that decide what is checked.
// A shard checks the others, and rejecting a set there deletes nothing.
type syncSet struct {
	metav1.ObjectMeta `json:"metadata"`
}

type selectorSyncSet struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Selector map[string]any `json:"clusterDeploymentSelector"`
	} `json:"spec"`
}

func isSet(object unstructured.Unstructured) bool {
	kind := object.GetKind()
	return (kind == "SelectorSyncSet" || kind == "SyncSet") && object.GetAPIVersion() == "hive.openshift.io/v1"
}

// validateClusterSelector is stricter than a shard, which stores any selector. To Hive an
// invalid one selects no cluster, and one that a misspelling has left empty selects all.
func validateClusterSelector(path *field.Path, fields map[string]any) field.ErrorList {
	const rejectUnknownFields = true

	var selector metav1.LabelSelector
	err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(fields, &selector, rejectUnknownFields)
	if runtime.IsStrictDecodingError(err) {
		return invalid(path, noValue, "has an unknown field; write only matchLabels and matchExpressions, "+
			"and in an expression only key, operator and values")
	}
	if err != nil {
		return findMisfits(path, fields, func(value any) error { return decodeJSON(value, &metav1.LabelSelector{}) })
	}
	return validateSelector(path, &selector)
}

// validateResources lists the problems of what a set delivers.
func validateResources(set unstructured.Unstructured) []Problem {
	spec, _ := set.Object["spec"].(map[string]any)

	// A template's values are not known until Hive fills them in.
	if spec["enableResourceTemplates"] == true {
		return nil
	}

	behavior, _ := spec["applyBehavior"].(string)
	isApplied := behavior == "" || behavior == "Apply"

	var problems []Problem
	items, _ := spec["resources"].([]any)
	for i, item := range items {
		var resource unstructured.Unstructured
		resource.Object, _ = item.(map[string]any)

		found := Validate(resource)
		if isApplied && len(found) == 0 {
			found = problemsOf(resource, validateApply(resource))
		}

		for _, problem := range found {
			problem.Within = joinPath(fmt.Sprintf("spec.resources[%d]", i), problem.Within)
			problems = append(problems, problem)
		}
	}
	return problems
}

// validateApply checks what a cluster rejects only because Hive sends it as kubectl apply does.
func validateApply(resource unstructured.Unstructured) field.ErrorList {
	const reason = "is set by each cluster, which rejects an update with another value; remove it"
	metadata := field.NewPath("metadata")

	var errs field.ErrorList
	if resource.GetResourceVersion() != "" {
		errs = append(errs, field.Forbidden(metadata.Child("resourceVersion"), reason))
	}
	if resource.GetUID() != "" {
		errs = append(errs, field.Forbidden(metadata.Child("uid"), reason))
	}

	if !fitsInOwnAnnotation(resource) {
		errs = append(errs, &field.Error{
			Type: field.ErrorTypeTooLong,
			Detail: "Hive keeps a copy of the object in its annotations, which are limited to 256 KiB; " +
				"make it smaller, or put it in a set with applyBehavior: CreateOrUpdate",
		})
	}
	return errs
}

// fitsInOwnAnnotation reports whether the annotations have room for the copy of the object
// that kubectl apply adds to them.
func fitsInOwnAnnotation(resource unstructured.Unstructured) bool {
	// The other annotations count twice: as themselves, and in the copy.
	if 2*maxJSONSize(resource.Object) < apivalidation.TotalAnnotationSizeLimitB {
		return true
	}

	applied := resource.DeepCopy()
	unstructured.RemoveNestedField(applied.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	data, _ := json.Marshal(applied.Object) // it has been decoded, so it is JSON

	annotations := applied.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[corev1.LastAppliedConfigAnnotation] = string(data)
	return apivalidation.ValidateAnnotationsSize(annotations) == nil
}

// maxJSONSize returns a size that the JSON of a value cannot exceed. It is far quicker
// than encoding the value.
func maxJSONSize(value any) int {
	const (
		// perValue is enough for a number, or for the punctuation around anything else.
		perValue = 32
		// perByte is the length of an escape, as in \u003c.
		perByte = 6
	)

	size := perValue
	switch value := value.(type) {
	case string:
		size += perByte * len(value)
	case []any:
		for _, item := range value {
			size += maxJSONSize(item)
		}
	case map[string]any:
		for key, entry := range value {
			size += perByte*len(key) + maxJSONSize(entry)
		}
	}
	return size
}
