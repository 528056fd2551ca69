package render

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// YAML returns the objects as one v1 List. Equal objects give equal bytes.
func YAML(objects []unstructured.Unstructured) []byte {
	var w yamlWriter
	w.writeMapping(List(objects), "")
	return w.Bytes()
}

// JSON returns the objects as one v1 List, indented.
func JSON(objects []unstructured.Unstructured) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)

	err := encoder.Encode(List(objects))
	return out.Bytes(), err
}

// List wraps objects in a v1 List.
func List(objects []unstructured.Unstructured) map[string]any {
	items := make([]any, len(objects))
	for i, o := range objects {
		items[i] = o.Object
	}

	return map[string]any{
		"apiVersion": "v1",
		"kind":       "List",
		"metadata":   map[string]any{},
		"items":      items,
	}
}

// Diff returns the unified diff of two renders as YAML documents, without file
// headers, or "" if they are equal. A Secret's value shows only whether it changed.
func Diff(before, after []unstructured.Unstructured) string {
	oldText, newText := MaskedTexts(before, after)
	diff := udiff.Unified("before", "after", oldText, newText)

	return strings.TrimPrefix(diff, "--- before\n+++ after\n")
}

// MaskedTexts returns two renders as YAML documents, in which a Secret's value
// shows only whether it changed.
func MaskedTexts(before, after []unstructured.Unstructured) (oldText, newText string) {
	oldSecrets := map[string]any{}
	maskedBefore := maskObjects(before, func(location string, value any) string {
		oldSecrets[location] = value
		return Hidden
	})

	maskedAfter := maskObjects(after, func(location string, value any) string {
		oldValue, existed := oldSecrets[location]
		if existed && !reflect.DeepEqual(oldValue, value) {
			return hiddenChanged
		}
		return Hidden
	})

	return Documents(maskedBefore), Documents(maskedAfter)
}

// Documents returns a YAML document for each object.
func Documents(objects []unstructured.Unstructured) string {
	var w yamlWriter
	for i, o := range objects {
		if i > 0 {
			w.WriteString("---\n")
		}
		w.writeMapping(o.Object, "")
	}
	return w.String()
}
