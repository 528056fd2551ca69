// Package crd says what users of a CustomResourceDefinition lose from one
// release of it to the next.
//
// [ShapeOf] reduces a definition to a [Shape]: a tree of [Field] for each served
// version. [Losses] compares two shapes. A field is lost if the API server would
// prune it, which means to drop it from objects because the schema does not name it.
package crd

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Kind is the kind of the objects that this package reads.
const Kind = "CustomResourceDefinition"

// Shape holds the root of each served version's schema, by the version's name.
type Shape map[string]Field

// Field is a node of a version's schema.
type Field struct {
	// Open marks a field that keeps what its schema does not name.
	Open bool `json:"open,omitempty"`
	// Children are keyed by their step in a path such as .spec.ports[].name:
	// ".name" for a property, "[]" for a list's items and ".*" for a map's values.
	Children map[string]Field `json:"children,omitempty"`
}

// The keys of Field.Children that are not properties.
const (
	listItems = "[]"
	mapValues = ".*"
)

// ShapeOf reads a v1 or v1beta1 definition, given as an unstructured object.
func ShapeOf(definition map[string]any) Shape {
	spec := asObject(definition["spec"])

	// A v1beta1 definition may name a single version instead of a list.
	versions, _ := spec["versions"].([]any)
	if name, ok := spec["version"].(string); ok && len(versions) == 0 {
		versions = []any{map[string]any{"name": name, "served": true}}
	}

	shape := Shape{}
	for _, item := range versions {
		version := asObject(item)
		if version["served"] != true {
			continue
		}

		schema := asObject(version["schema"])
		if schema == nil {
			// The versions of a v1beta1 definition may share one schema.
			schema = asObject(spec["validation"])
		}
		name, _ := version["name"].(string)
		shape[name] = fieldOf(asObject(schema["openAPIV3Schema"]))
	}
	return shape
}

// asObject returns value as a map, or nil if it is anything else.
func asObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}

// fieldOf converts an OpenAPI schema. A nil schema prunes nothing.
func fieldOf(schema map[string]any) Field {
	keepsUnknownFields := schema == nil ||
		schema["x-kubernetes-preserve-unknown-fields"] == true ||
		schema["additionalProperties"] == true

	field := Field{Open: keepsUnknownFields}
	for name, property := range asObject(schema["properties"]) {
		field.addChild("."+name, property)
	}
	field.addChild(listItems, schema["items"])
	field.addChild(mapValues, schema["additionalProperties"])
	return field
}

// addChild adds the field that value describes, if value is a schema.
func (f *Field) addChild(step string, value any) {
	schema := asObject(value)
	if schema == nil {
		return
	}

	if f.Children == nil {
		f.Children = map[string]Field{}
	}
	f.Children[step] = fieldOf(schema)
}

// Losses describes each version that before serves and after does not, and the
// fields that after would prune. Each text finishes the sentence "the CRD …".
func Losses(before, after Shape) []string {
	var losses []string
	for _, version := range slices.Sorted(maps.Keys(before)) {
		next, served := after[version]
		if !served {
			losses = append(losses, "no longer serves version "+version)
			continue
		}

		if fields := prunedFields(before[version], next, ""); len(fields) > 0 {
			losses = append(losses, fmt.Sprintf("drops %s from version %s", summarize(fields), version))
		}
	}
	return losses
}

// prunedFields lists the paths of the outermost fields of before that after would
// prune. parent is the path of the two: "" for the root, else one such as ".spec".
func prunedFields(before, after Field, parent string) []string {
	var fields []string
	for _, step := range slices.Sorted(maps.Keys(before.Children)) {
		if parent == "" && isNeverPruned(step) {
			continue
		}

		next, kept := after.Children[step]
		if !kept && step != listItems {
			// A map accepts a property of any name.
			next, kept = after.Children[mapValues]
		}

		fieldPath := parent + step
		if kept {
			fields = append(fields, prunedFields(before.Children[step], next, fieldPath)...)
		} else if !after.Open {
			fields = append(fields, fieldPath[1:]) // without the leading dot
		}
	}
	return fields
}

// isNeverPruned reports whether the API server keeps a top-level field whatever
// the schema says.
func isNeverPruned(step string) bool {
	return step == ".apiVersion" || step == ".kind" || step == ".metadata"
}

// summarize names the first few fields, and counts the rest.
func summarize(fields []string) string {
	const maxNamed = 5
	if len(fields) <= maxNamed {
		return strings.Join(fields, ", ")
	}

	named := strings.Join(fields[:maxNamed], ", ")
	return fmt.Sprintf("%s and %d more fields", named, len(fields)-maxNamed)
}
