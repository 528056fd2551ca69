package yamlfile

import (
	"iter"
	"math"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Pairs yields the keys and values of a mapping. For any other node, or nil, it
// yields nothing.
func Pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if n == nil || n.Kind != yaml.MappingNode {
			return
		}

		for i := 0; i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// Get follows keys through nested mappings. It returns nil if one is missing.
func Get(n *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) == 0 {
		return n
	}

	for key, value := range Pairs(n) {
		if key.Value == keys[0] {
			return Get(value, keys[1:]...)
		}
	}
	return nil
}

// Plain converts a parsed node to the values of an unstructured Kubernetes
// object. Scalars are read as managed-tenants-cli reads them, by YAML 1.1, but
// dates stay text.
func Plain(n *yaml.Node) any {
	switch n.Kind {
	case yaml.MappingNode:
		object := make(map[string]any, len(n.Content)/2)
		for key, value := range Pairs(n) {
			object[key.Value] = Plain(value)
		}
		return object

	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = Plain(item)
		}
		return list

	default:
		return scalarValue(n)
	}
}

// scalarValue returns the nil, bool, int64 or float64 that a scalar spells. Any other
// scalar is a string, and so is a number that JSON or those types cannot hold.
func scalarValue(n *yaml.Node) any {
	switch n.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(n.Value, "true")
	case "!!int":
		return intOrText(n)
	case "!!float":
		return floatOrText(n)
	case "!!str":
		return boolOrText(n)
	default:
		return n.Value
	}
}

func intOrText(n *yaml.Node) any {
	var number int64
	if err := n.Decode(&number); err != nil {
		return n.Value
	}
	return number
}

func floatOrText(n *yaml.Node) any {
	// Without a dot, 1234e56 is an abbreviated commit id rather than a number.
	if !strings.Contains(n.Value, ".") {
		return n.Value
	}

	var number float64
	if err := n.Decode(&number); err != nil {
		return n.Value
	}
	if math.IsInf(number, 0) || math.IsNaN(number) {
		return n.Value
	}
	return number
}

// boolOrText reads the words that are booleans in YAML 1.1, and that the library takes
// for text. Quotes, a block style or a tag keep such a word text.
func boolOrText(n *yaml.Node) any {
	if n.Style != 0 {
		return n.Value
	}

	switch n.Value {
	case "yes", "Yes", "YES", "on", "On", "ON":
		return true
	case "no", "No", "NO", "off", "Off", "OFF":
		return false
	default:
		return n.Value
	}
}

func isNull(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}
