package admission

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ClusterSelectorField is where an object on a shard says which clusters it is for.
const ClusterSelectorField = "spec.clusterDeploymentSelector"

// IsOfClusterSelector reports whether the problem is with the clusters that the validated
// object itself selects.
func (p Problem) IsOfClusterSelector() bool {
	return p.Within == "" && strings.HasPrefix(p.Field, ClusterSelectorField)
}

// ClusterSelector returns the value at ClusterSelectorField, and whether the object is of
// a kind that selects clusters. For those kinds, a missing selector is an empty one.
func ClusterSelector(object unstructured.Unstructured) (selector any, selectsClusters bool) {
	spec, _ := object.Object["spec"].(map[string]any)
	selector, isSet := spec["clusterDeploymentSelector"]

	switch object.GetKind() {
	case "SelectorSyncSet", "SelectorSyncIdentityProvider", "DeadmansSnitchIntegration", "PagerDutyIntegration":
		return selector, true
	default:
		return selector, isSet
	}
}

// SelectsEveryCluster reports whether an object selects clusters, by a selector that is
// well formed and empty.
func SelectsEveryCluster(object unstructured.Unstructured) bool {
	errs := validateClusterSelector(object)
	return len(errs) == 1 && errs[0].Detail == emptySelector
}

const emptySelector = "an empty selector matches every cluster; name a label under matchLabels, such as the addon's"

// ValidateClusterSelector is the part of Validate that is about ClusterSelectorField.
func ValidateClusterSelector(object unstructured.Unstructured) []Problem {
	return problemsOf(object, validateClusterSelector(object))
}

// validateClusterSelector is stricter than a shard, which stores any selector. An invalid
// one selects no cluster. An empty one selects all, and so does one of which the shard
// drops every part, as it does an unknown field or a null.
func validateClusterSelector(object unstructured.Unstructured) field.ErrorList {
	const rejectUnknownFields = true
	path := field.NewPath(ClusterSelectorField)

	value, selectsClusters := ClusterSelector(object)
	if !selectsClusters {
		return nil
	}

	fields, isMapping := value.(map[string]any)
	if !isMapping && value != nil {
		return invalid(path, noValue, "must be a mapping")
	}

	var selector metav1.LabelSelector
	err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(fields, &selector, rejectUnknownFields)
	if runtime.IsStrictDecodingError(err) {
		return invalid(path, noValue, "has an unknown field; write only matchLabels and matchExpressions, "+
			"and in an expression only key, operator and values")
	}
	if err != nil {
		return findMisfits(path, fields, func(value any) error { return decodeJSON(value, &metav1.LabelSelector{}) })
	}

	if len(selector.MatchLabels) == 0 && len(selector.MatchExpressions) == 0 {
		return field.ErrorList{field.Required(path, emptySelector)}
	}

	errs := validateSelector(path, &selector)
	labels, _ := fields["matchLabels"].(map[string]any)
	for key, label := range labels {
		if label == nil {
			errs = append(errs, field.Required(path.Child("matchLabels").Key(key),
				`a shard drops a label that is null, and then matches more clusters; give it a value, such as "true"`))
		}
	}
	return errs
}
