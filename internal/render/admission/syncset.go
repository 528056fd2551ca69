package admission

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// syncSet and selectorSyncSet are Hive's kinds. Besides their metadata, the selector and the
// resources are checked. A shard checks the other fields,
// and rejecting a set there deletes nothing.
type syncSet struct {
	metav1.ObjectMeta `json:"metadata"`
}

type selectorSyncSet struct {
	metav1.ObjectMeta `json:"metadata"`
}

func isSet(object unstructured.Unstructured) bool {
	kind := object.GetKind()
	return (kind == "SelectorSyncSet" || kind == "SyncSet") && object.GetAPIVersion() == "hive.openshift.io/v1"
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
