package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

func listOf(objects []unstructured.Unstructured) map[string]any {
	items := make([]any, len(objects))
	for i, o := range objects {
		items[i] = o.Object
	}
	return map[string]any{"apiVersion": "v1", "kind": "List", "metadata": map[string]any{}, "items": items}
}

// YAML returns the objects as one v1 List. Equal objects give equal bytes.
func YAML(objects []unstructured.Unstructured) []byte {
	var w yamlWriter
	w.mapping(listOf(objects), "")
	return w.Bytes()
}

// JSON is YAML in another notation.
func JSON(objects []unstructured.Unstructured) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(listOf(objects))
	return out.Bytes(), err
}

const (
	hidden        = "(hidden)"
	hiddenChanged = "(hidden, changed)"
)

// Masked returns copies in which the values of Secrets, at any depth, are hidden.
func Masked(objects []unstructured.Unstructured) []unstructured.Unstructured {
	return mask(objects, func(string, any) string { return hidden })
}

// Diff returns the unified diff of two renders as YAML documents, without file
// headers, or "" if they are equal. A Secret's value shows only whether it changed.
func Diff(before, after []unstructured.Unstructured) string {
	known := map[string]any{}
	before = mask(before, func(place string, value any) string { known[place] = value; return hidden })
	after = mask(after, func(place string, value any) string {
		if old, had := known[place]; had && !reflect.DeepEqual(old, value) {
			return hiddenChanged
		}
		return hidden
	})
	diff := udiff.Unified("before", "after", documents(before), documents(after))
	return strings.TrimPrefix(diff, "--- before\n+++ after\n")
}

func documents(objects []unstructured.Unstructured) string {
	var w yamlWriter
	for i, o := range objects {
		if i > 0 {
			w.WriteString("---\n")
		}
		w.mapping(o.Object, "")
	}
	return w.String()
}

func mask(objects []unstructured.Unstructured, cover func(place string, value any) string) []unstructured.Unstructured {
	masked := make([]unstructured.Unstructured, len(objects))
	for i, o := range objects {
		masked[i].Object = runtime.DeepCopyJSON(o.Object)
		maskValue(masked[i].Object, o.GetName(), cover)
	}
	return masked
}

func maskValue(value any, owner string, cover func(place string, value any) string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			maskValue(item, owner, cover)
		}
	case map[string]any:
		if v["kind"] == "Secret" {
			maskSecret(v, owner, cover)
		}
		for _, child := range v {
			maskValue(child, owner, cover)
		}
	}
}

// maskSecret also covers a SelectorSyncSet's patch of a Secret, and the copy of
// the data that kubectl keeps in an annotation.
func maskSecret(secret map[string]any, owner string, cover func(place string, value any) string) {
	place := fmt.Sprint(owner, identify(secret), secret["name"])
	for _, key := range []string{"data", "stringData", "patch"} {
		switch content := secret[key].(type) {
		case nil:
		case map[string]any:
			for name, value := range content {
				content[name] = cover(place+key+name, value)
			}
		default:
			secret[key] = cover(place+key, content)
		}
	}
	path := []string{"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"}
	if _, found, _ := unstructured.NestedFieldNoCopy(secret, path...); found {
		_ = unstructured.SetNestedField(secret, hidden, path...) // the path was just walked
	}
}
