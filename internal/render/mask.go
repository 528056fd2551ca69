package render

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// What is shown in place of a secret value.
const (
	Hidden        = "(hidden)"
	hiddenChanged = "(hidden, changed)"
)

// maskFunc returns the text to show in place of a secret value. The location identifies
// the value, and is the same in every version of a render.
type maskFunc func(location string, value any) string

// Masked returns copies in which the values of Secrets, at any depth, are hidden.
func Masked(objects []unstructured.Unstructured) []unstructured.Unstructured {
	return maskObjects(objects, func(string, any) string { return Hidden })
}

// WithoutCopiesOfPullSecret hides the value of pullSecret wherever a template has put it in
// an extra resource. The addon's own Secret keeps it, and is masked like any other.
func (s Spec) WithoutCopiesOfPullSecret() Spec {
	if s.PullSecret == "" {
		return s
	}

	s.Extras = slices.Clone(s.Extras)
	for i, extra := range s.Extras {
		s.Extras[i] = withoutText(runtime.DeepCopyJSON(extra), s.PullSecret).(map[string]any)
	}

	return s
}

// withoutText hides a secret in every text at or below value, which it changes in place.
func withoutText(value any, secret string) any {
	switch value := value.(type) {
	case string:
		return strings.ReplaceAll(value, secret, Hidden)

	case []any:
		for i, item := range value {
			value[i] = withoutText(item, secret)
		}

	case map[string]any:
		for key, item := range value {
			value[key] = withoutText(item, secret)
		}
	}

	return value
}

// maskObjects returns deep copies in which mask has replaced each secret value.
func maskObjects(objects []unstructured.Unstructured, mask maskFunc) []unstructured.Unstructured {
	masked := make([]unstructured.Unstructured, len(objects))
	for i, o := range objects {
		masked[i].Object = runtime.DeepCopyJSON(o.Object)
		maskNestedSecrets(masked[i].Object, o.GetName(), mask)
	}
	return masked
}

// maskNestedSecrets masks, in place, every mapping of the kind Secret at or below value.
// owner is the name of the top-level object that holds value.
func maskNestedSecrets(value any, owner string, mask maskFunc) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			maskNestedSecrets(item, owner, mask)
		}

	case map[string]any:
		if value["kind"] == "Secret" {
			maskSecret(value, owner, mask)
		}
		for _, child := range value {
			maskNestedSecrets(child, owner, mask)
		}
	}
}

// maskSecret masks, in place, a Secret or a SelectorSyncSet's patch of a Secret.
func maskSecret(secret map[string]any, owner string, mask maskFunc) {
	// A patch has its name at the top level, and no metadata.
	location := fmt.Sprint(owner, identityOf(secret), secret["name"])

	for _, field := range []string{"data", "stringData", "patch"} {
		content := secret[field]
		if entries, ok := content.(map[string]any); ok {
			for key, value := range entries {
				entries[key] = mask(location+field+key, value)
			}
		} else if content != nil {
			secret[field] = mask(location+field, content)
		}
	}

	// kubectl keeps a copy of the data in this annotation.
	path := []string{"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"}
	if _, found, _ := unstructured.NestedFieldNoCopy(secret, path...); found {
		_ = unstructured.SetNestedField(secret, Hidden, path...) // it cannot fail on a path that exists
	}
}
