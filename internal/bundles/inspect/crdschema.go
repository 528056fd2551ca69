package inspect

import (
	"encoding/json"
	"slices"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"scoper/internal/format/yamlfile"
)

// emptyWellTypedSchemas empties each schema of a CRD that is sure to decode. Decoding a
// schema costs about half as much as parsing it, and all that is kept is the error for a value of
// the wrong type. A schema that may have one stays, so that decoding words the error.
func emptyWellTypedSchemas(root *yaml.Node) {
	holders := []*yaml.Node{yamlfile.Get(root, "spec", "validation")}
	if versions := yamlfile.Get(root, "spec", "versions"); versions != nil {
		for _, version := range versions.Content {
			holders = append(holders, yamlfile.Get(version, "schema"))
		}
	}

	for _, holder := range holders {
		schema := yamlfile.Get(holder, "openAPIV3Schema")
		if schema == nil || !isWellTyped(schema) {
			continue
		}

		// The node is replaced and not changed, since an alias may share it.
		i := slices.Index(holder.Content, schema)
		holder.Content[i] = &yaml.Node{Kind: yaml.MappingNode, Line: schema.Line}
	}
}

// isWellTyped reports whether a schema decodes, as one of v1 and of v1beta1, which have the
// same form. When in doubt it reports false.
func isWellTyped(schema *yaml.Node) bool {
	if schema.Kind != yaml.MappingNode {
		return false
	}

	for key, value := range yamlfile.Pairs(schema) {
		if !isWellTypedKeyword(key, value) {
			return false
		}
	}
	return true
}

// isWellTypedKeyword knows the usual forms of the few keywords that make up nearly all
// of a schema. It asks the decoder about anything else.
func isWellTypedKeyword(key, value *yaml.Node) bool {
	switch kubernetesKey(key) {
	case "description", "type", "format", "pattern":
		return isText(value) || decodesAlone(key, value)
	case "required":
		return isListOf(value, isText) || decodesAlone(key, value)
	case "anyOf":
		return isListOf(value, isWellTyped)
	case "properties":
		return isMappingOf(value, isWellTyped)
	case "items", "additionalProperties":
		if value.Kind == yaml.MappingNode {
			return isWellTyped(value)
		}
	}
	return decodesAlone(key, value)
}

// decodesAlone reports whether a schema that has only this keyword decodes.
func decodesAlone(key, value *yaml.Node) bool {
	schema := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}
	data, err := kubernetesJSON(schema, 0)
	if err != nil {
		return false
	}
	return json.Unmarshal(data, new(apiextensionsv1.JSONSchemaProps)) == nil
}

func isListOf(node *yaml.Node, fits func(*yaml.Node) bool) bool {
	for _, item := range node.Content {
		if !fits(item) {
			return false
		}
	}
	return node.Kind == yaml.SequenceNode
}

func isMappingOf(node *yaml.Node, fits func(*yaml.Node) bool) bool {
	for _, value := range yamlfile.Pairs(node) {
		if !fits(value) {
			return false
		}
	}
	return node.Kind == yaml.MappingNode
}
