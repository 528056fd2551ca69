package admission

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// This file has the small rules that many kinds share.

// noValue stands for a rejected value that is not to be shown.
var noValue = field.OmitValueType{}

// format returns what is wrong with a text.
type format func(string) []string

func invalid(path *field.Path, value any, reasons ...string) field.ErrorList {
	var errs field.ErrorList
	for _, reason := range reasons {
		errs = append(errs, field.Invalid(path, value, reason))
	}
	return errs
}

func missing(path *field.Path) field.ErrorList {
	return field.ErrorList{field.Required(path, "")}
}

// required checks a text that must be set.
func required(path *field.Path, value string, check format) field.ErrorList {
	if value == "" {
		return missing(path)
	}
	return invalid(path, value, check(value)...)
}

// optional checks a text that may be empty.
func optional(path *field.Path, value string, check format) field.ErrorList {
	if value == "" {
		return nil
	}
	return invalid(path, value, check(value)...)
}

// anyText is the format of a text that need only be there.
func anyText(string) []string { return nil }

// oneOf checks a field that has a default, and so may also be empty.
func oneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return field.ErrorList{field.NotSupported(path, string(value), allowed)}
}

// notNegative checks a number that may be absent.
func notNegative[T int32 | int64](path *field.Path, value *T) field.ErrorList {
	if value == nil || *value >= 0 {
		return nil
	}
	return invalid(path, *value, "must not be negative")
}

// nameSet holds the names that the earlier items of a list have taken.
type nameSet map[string]bool

// take adds a name, and reports it if it was there already. An empty name is never taken.
func (taken nameSet) take(path *field.Path, name string) field.ErrorList {
	if name != "" && taken[name] {
		return field.ErrorList{field.Duplicate(path, name)}
	}

	taken[name] = true
	return nil
}

// validateLabels is like the library's ValidateLabels, but its errors say which label is meant.
func validateLabels(path *field.Path, labels map[string]string) field.ErrorList {
	var errs field.ErrorList
	for key, value := range labels {
		errs = append(errs, invalid(path.Key(key), key, validation.IsQualifiedName(key)...)...)
		errs = append(errs, invalid(path.Key(key), value, validation.IsValidLabelValue(value)...)...)
	}
	return errs
}

// validateSelector checks a label selector, which may be nil.
func validateSelector(path *field.Path, selector *metav1.LabelSelector) field.ErrorList {
	if selector == nil {
		return nil
	}

	errs := validateLabels(path.Child("matchLabels"), selector.MatchLabels)
	for i, expression := range selector.MatchExpressions {
		errs = append(errs, metavalidation.ValidateLabelSelectorRequirement(
			expression, metavalidation.LabelSelectorValidationOptions{}, path.Child("matchExpressions").Index(i))...)
	}
	return errs
}
