package yamlfile

import (
	"iter"
	"math"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
)

// Pairs yields the keys and values of a mapping, and nothing for other nodes.
func Pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; n != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// Get follows keys through mappings. It returns nil if one is missing.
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
	}
	return scalar(n)
}

func scalar(n *yaml.Node) any {
	switch n.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(n.Value, "true")
	case "!!int":
		if number := int64(0); n.Decode(&number) == nil {
			return number
		}
	case "!!float":
		// Without a dot, 1234e56 is an abbreviated commit id rather than a number.
		number := 0.0
		if strings.Contains(n.Value, ".") && n.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	case "!!str":
		if n.Style != 0 {
			break
		}
		switch n.Value {
		case "yes", "Yes", "YES", "on", "On", "ON":
			return true
		case "no", "No", "NO", "off", "Off", "OFF":
			return false
		}
	}
	return n.Value
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// Origin says where a decoded value came from. Its lines are never compared or
// hashed: only the path reaches JSON.
type Origin struct {
	Path  string `json:"path"`
	lines map[string]int
}

// Line returns the line of a field such as "config.env[0].name", else that of
// its nearest parent, else 1.
func (o Origin) Line(field string) int {
	for field != "" {
		if line, ok := o.lines[field]; ok {
			return line
		}
		field = field[:max(strings.LastIndexAny(field, ".["), 0)]
	}
	return 1
}

// Errorf returns an error about a field.
func (o Origin) Errorf(check, field, format string, args ...any) finding.Finding {
	f := finding.Errorf(check, o.Path, o.Line(field), format, args...)
	f.Field = field
	return f
}

// Warnf returns a warning about a field.
func (o Origin) Warnf(check, field, format string, args ...any) finding.Finding {
	f := o.Errorf(check, field, format, args...)
	f.Severity = finding.Warning
	return f
}
