package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

type list struct {
	APIVersion string           `json:"apiVersion" yaml:"apiVersion"`
	Kind       string           `json:"kind"`
	Metadata   struct{}         `json:"metadata"`
	Items      []map[string]any `json:"items"`
}

func listOf(objects []unstructured.Unstructured) list {
	l := list{APIVersion: "v1", Kind: "List"}
	for _, o := range objects {
		l.Items = append(l.Items, o.Object)
	}
	return l
}

// YAML returns the objects as one v1 List. Equal objects give equal bytes.
func YAML(objects []unstructured.Unstructured) ([]byte, error) { return encodeYAML(listOf(objects)) }

// JSON is YAML in another notation.
func JSON(objects []unstructured.Unstructured) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(listOf(objects))
	return out.Bytes(), err
}

func encodeYAML(documents ...any) ([]byte, error) {
	if len(documents) == 0 {
		return nil, nil
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	for _, document := range documents {
		if err := encoder.Encode(document); err != nil {
			return nil, err
		}
	}
	err := encoder.Close()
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
	all := make([]any, len(objects))
	for i, o := range objects {
		all[i] = o.Object
	}
	text, err := encodeYAML(all...)
	if err != nil {
		return fmt.Sprintf("# cannot be shown: %v\n", err)
	}
	return string(text)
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
