package crd

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// The steps of a path, such as .spec.ports[].labels.*, that are not properties.
const (
	listItems = "[]"
	mapValues = ".*"
)

// constraintKeywords are those that decide whether a value fits, whatever its children are.
var constraintKeywords = []string{
	"type", "x-kubernetes-int-or-string", "nullable", "format", "pattern", "enum", "required",
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
	"x-kubernetes-list-type",
}

var anyObject = gjson.Parse(`{"type":"object"}`)

// node is the schema of one field, split into keywords whose values are still JSON.
type node struct {
	keywords map[string]gjson.Result
	// children are keyed by their step in a path: ".name", listItems or mapValues.
	children map[string]gjson.Result
	// isOpen marks a field that keeps what its schema does not name.
	isOpen bool
}

func readNode(schema gjson.Result) node {
	n := node{keywords: schema.Map(), children: map[string]gjson.Result{}}
	n.isOpen = !schema.IsObject() ||
		n.preservesUnknownFields() ||
		n.keywords["additionalProperties"].Type == gjson.True

	for name, property := range n.keywords["properties"].ForEach {
		n.addChild("."+name.Str, property)
	}
	n.addChild(listItems, n.keywords["items"])
	n.addChild(mapValues, n.keywords["additionalProperties"])
	return n
}

func (n node) preservesUnknownFields() bool {
	return n.keywords["x-kubernetes-preserve-unknown-fields"].Type == gjson.True
}

func (n node) addChild(step string, schema gjson.Result) {
	if schema.IsObject() {
		n.children[step] = schema
	}
}

// acceptsAnyMapValue reports whether the field is a map whose values may be anything.
func (n node) acceptsAnyMapValue() bool {
	values, isMap := n.children[mapValues]

	return isMap && readNode(values).preservesUnknownFields() && !values.Get("type").Exists()
}

// hasSameConstraints reports whether at most the descriptions and children of two fields differ.
func (n node) hasSameConstraints(other node) bool {
	return !slices.ContainsFunc(constraintKeywords, func(keyword string) bool {
		return n.keywords[keyword].Raw != other.keywords[keyword].Raw
	})
}

// constraints decodes the constraintKeywords, and nothing of the children.
func (n node) constraints() (*apiextensionsv1.JSONSchemaProps, error) {
	picked := map[string]json.RawMessage{}
	for _, keyword := range constraintKeywords {
		if value, isSet := n.keywords[keyword]; isSet {
			picked[keyword] = json.RawMessage(value.Raw)
		}
	}

	data, err := json.Marshal(picked)
	if err != nil {
		return nil, err
	}

	decoded := new(apiextensionsv1.JSONSchemaProps)
	err = json.Unmarshal(data, decoded)

	return decoded, err
}

// hasDefault reports whether the API server fills in a property that an object lacks.
func (n node) hasDefault(property string) bool {
	return n.children["."+property].Get("default").Exists()
}

// compare adds what after breaks of the field at path and of those below it. A field
// that only after has is in no object yet, so nothing in it counts.
func (d differences) compare(path string, before, after gjson.Result) {
	if before.Raw == after.Raw {
		return
	}

	old := readNode(before)
	next := readNode(after)
	if !old.hasSameConstraints(next) {
		d.compareConstraints(path, old, next)
	}

	// A scalar has no fields to lose.
	mayHaveFields := old.keywords["type"].Str == "object" || !old.keywords["type"].Exists()
	if old.preservesUnknownFields() && mayHaveFields && !next.isOpen && !next.acceptsAnyMapValue() {
		d.add(prunes, path, "")
	}

	// Objects have a spec even where the old schema has let it pass unnamed.
	_, namesSpec := old.children[".spec"]
	if path == "" && old.isOpen && !namesSpec {
		d.compare(".spec", anyObject, next.children[".spec"])
	}

	for _, step := range slices.Sorted(maps.Keys(old.children)) {
		if path == "" && belongsToKubernetes(step) {
			continue
		}

		child, isKept := next.children[step]
		if !isKept && step != listItems {
			// A map accepts a property of any name.
			child, isKept = next.children[mapValues]
		}

		if isKept {
			d.compare(path+step, old.children[step], child)
		} else if !next.isOpen {
			// The API server prunes it from every object.
			d.add(drops, path+step, "")
		}
	}
}

// belongsToKubernetes reports whether every object has a top-level field, whatever the schema says.
func belongsToKubernetes(step string) bool {
	return step == ".apiVersion" || step == ".kind" || step == ".metadata"
}
