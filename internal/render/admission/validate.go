package admission

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Validate lists the problems of an object and, if it is a SyncSet or a SelectorSyncSet, of
// the resources that it delivers. Equal objects give equal lists. It does not change the object.
func Validate(object unstructured.Unstructured) []Problem {
	problems := problemsOf(object, validateObject(object))
	if isSet(object) {
		problems = append(problems, validateResources(object)...)
	}
	return problems
}

// validateObject follows an API server: the object must decode before its values count.
func validateObject(object unstructured.Unstructured) field.ErrorList {
	errs := required(field.NewPath("apiVersion"), object.GetAPIVersion(), anyText)
	errs = append(errs, required(field.NewPath("kind"), object.GetKind(), anyText)...)
	if len(errs) > 0 {
		return errs
	}

	// A List has no name. It only wraps its items, which are not checked.
	if object.GetKind() == "List" {
		return nil
	}

	typed, errs := decode(object)
	if len(errs) > 0 {
		return errs
	}
	return slices.Concat(validateMetadata(typed), validateContent(typed, object.Object), validateClusterSelector(object))
}
