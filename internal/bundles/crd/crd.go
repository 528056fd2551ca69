// Package crd says what users of a CustomResourceDefinition lose from one
// release of it to the next.
package crd

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Kind is the kind of the objects that this package reads.
const Kind = "CustomResourceDefinition"

// Shape is the fields of each served version.
type Shape map[string]Field

// Field is a node of a version's schema.
type Field struct {
	// Open marks a field that keeps what its schema does not name.
	Open bool `json:"open,omitempty"`
	// Children are keyed by ".name", "[]" for a list's items and ".*" for a map's values.
	Children map[string]Field `json:"children,omitempty"`
}

// ShapeOf reads a v1 or v1beta1 definition, as an unstructured object.
func ShapeOf(definition map[string]any) Shape {
	spec := object(definition["spec"])
	shared := object(spec["validation"])
	versions, _ := spec["versions"].([]any)
	if name, ok := spec["version"].(string); ok && len(versions) == 0 {
		versions = []any{map[string]any{"name": name, "served": true}}
	}
	shape := Shape{}
	for _, item := range versions {
		version := object(item)
		schema := object(version["schema"])
		if schema == nil {
			schema = shared
		}
		if name, _ := version["name"].(string); version["served"] == true {
			shape[name] = fieldOf(object(schema["openAPIV3Schema"]))
		}
	}
	return shape
}

func object(value any) map[string]any {
	o, _ := value.(map[string]any)
	return o
}

func fieldOf(schema map[string]any) Field {
	field := Field{Open: schema == nil || schema["x-kubernetes-preserve-unknown-fields"] == true || schema["additionalProperties"] == true}
	add := func(step string, child any) {
		if object(child) == nil {
			return
		}
		if field.Children == nil {
			field.Children = map[string]Field{}
		}
		field.Children[step] = fieldOf(object(child))
	}
	for name, child := range object(schema["properties"]) {
		add("."+name, child)
	}
	add("[]", schema["items"])
	add(".*", schema["additionalProperties"])
	return field
}

// Losses describes each version that after no longer serves, and the fields
// that it no longer keeps. Each finishes the sentence "the CRD …".
func Losses(before, after Shape) []string {
	var losses []string
	for _, version := range slices.Sorted(maps.Keys(before)) {
		next, served := after[version]
		if !served {
			losses = append(losses, "no longer serves version "+version)
		} else if fields := dropped(before[version], next, ""); len(fields) > 0 {
			losses = append(losses, fmt.Sprintf("drops %s from version %s", abridge(fields), version))
		}
	}
	return losses
}

// dropped lists the outermost fields of before that after would prune.
func dropped(before, after Field, at string) []string {
	var fields []string
	for _, step := range slices.Sorted(maps.Keys(before.Children)) {
		next, kept := after.Children[step]
		if !kept && step != "[]" {
			next, kept = after.Children[".*"]
		}
		switch {
		case at == "" && (step == ".apiVersion" || step == ".kind" || step == ".metadata"):
			// The API server keeps these whatever the schema says.
		case kept:
			fields = append(fields, dropped(before.Children[step], next, at+step)...)
		case !after.Open:
			fields = append(fields, (at + step)[1:])
		}
	}
	return fields
}

func abridge(fields []string) string {
	const most = 5
	if len(fields) <= most {
		return strings.Join(fields, ", ")
	}
	return fmt.Sprintf("%s and %d more fields", strings.Join(fields[:most], ", "), len(fields)-most)
}
