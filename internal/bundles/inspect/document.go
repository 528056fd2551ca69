package inspect

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// firstDocument parses a file and returns its first YAML document, the only one
// that OLM reads. It returns nil if the file is empty or cannot be parsed.
func firstDocument(file bundles.File) (*yaml.Node, finding.List) {
	documents, findings := yamlfile.Parse(file.Path, file.Data)
	if len(documents) == 0 {
		return nil, findings
	}

	// The YAML parser also takes UTF-16, which would reach the image as it is.
	if !utf8.Valid(file.Data) {
		return nil, finding.List{finding.Errorf(yamlfile.RuleSyntax, file.Path, 1,
			"OLM reads only UTF-8; save the file as UTF-8")}
	}

	// The findings of a file that parses are about duplicate keys. Released bundles
	// have those and OLM accepts them, so they only warn.
	for i := range findings {
		findings[i].Check = bundles.RuleYAML
		findings[i].Severity = finding.Warning
	}

	if len(documents) > 1 {
		findings = append(findings, finding.Warnf(bundles.RuleYAML, file.Path, documents[1].Line,
			"OLM reads only the first document of a file; move each of the others to a file of its own"))
	}
	return documents[0], findings
}

// withoutPreamble drops the comments and blank lines before an opening ---. opm
// takes them for the first document, and so never sees the object that follows.
func withoutPreamble(data []byte) []byte {
	const byteOrderMark = "\uFEFF"

	start := 0
	lineOffset := 0
	for line := range bytes.Lines(data) {
		text := bytes.TrimPrefix(line, []byte(byteOrderMark))
		text, _, _ = bytes.Cut(text, []byte("#"))
		text = bytes.TrimSpace(text)

		isMarker := string(text) == "---"
		isPreamble := len(text) == 0 || bytes.HasPrefix(text, []byte("%YAML"))
		if !isMarker && !isPreamble {
			break
		}
		if isMarker {
			start = lineOffset
		}
		lineOffset += len(line)
	}
	return data[start:]
}

// kubernetesValue converts a node to the value that Kubernetes reads from it. That
// differs in small ways from yamlfile.Plain: y and n are booleans, also as keys,
// and 1e3 is a number.
func kubernetesValue(node *yaml.Node) any {
	switch node.Kind {
	case yaml.MappingNode:
		object := make(map[string]any, len(node.Content)/2)
		for key, value := range yamlfile.Pairs(node) {
			object[kubernetesKey(key)] = kubernetesValue(value)
		}
		return object
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = kubernetesValue(item)
		}
		return list
	default:
		return kubernetesScalar(node)
	}
}

// kubernetesKey converts the key of a mapping to text, so that y becomes "true".
func kubernetesKey(node *yaml.Node) string {
	if isText(node) {
		return node.Value
	}
	return fmt.Sprint(kubernetesValue(node))
}

// isText reports whether Kubernetes reads a node as the text that it holds.
func isText(node *yaml.Node) bool {
	if node.Kind != yaml.ScalarNode || node.Tag != "!!str" {
		return false
	}

	// Only the booleans of YAML 1.1 are text to the parser alone, and none is longer than "yes".
	if len(node.Value) > len("yes") {
		return true
	}
	_, isString := kubernetesScalar(node).(string)
	return isString
}

// kubernetesScalar is yamlfile.Plain, apart from the scalars that Kubernetes reads differently.
func kubernetesScalar(node *yaml.Node) any {
	switch node.ShortTag() {
	case "!!str":
		isUnquoted := node.Style == 0
		isYes := node.Value == "y" || node.Value == "Y"
		isNo := node.Value == "n" || node.Value == "N"
		if isUnquoted && (isYes || isNo) {
			return isYes
		}
	case "!!float":
		var number float64
		if err := node.Decode(&number); err == nil {
			return number
		}
	case "!!binary":
		var text string
		if err := node.Decode(&text); err == nil {
			return text
		}
	}
	return yamlfile.Plain(node)
}

// errorAtField returns an error about a field of the document that starts at root.
func errorAtField(rule, file string, root *yaml.Node, field, message string) finding.Finding {
	f := finding.Errorf(rule, file, lineOf(root, field), "%s", message)
	f.Field = field
	return f
}

// lineOf returns the line of a field such as "spec.versions[0].name", else that
// of its nearest parent.
func lineOf(root *yaml.Node, field string) int {
	isSeparator := func(r rune) bool { return r == '.' || r == '[' || r == ']' }

	node := root
	line := root.Line
	for step := range strings.FieldsFuncSeq(field, isSeparator) {
		child, childLine := findChild(node, step)
		if child == nil {
			break
		}
		node = child
		line = childLine
	}
	return line
}

// findChild returns the item of a list or the value of a mapping that step names,
// with the line of the item or the key. It returns nil if there is none.
func findChild(parent *yaml.Node, step string) (*yaml.Node, int) {
	if parent.Kind == yaml.SequenceNode {
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(parent.Content) {
			return nil, 0
		}
		return parent.Content[i], parent.Content[i].Line
	}

	// Case is ignored, since OLM's validators name some fields as Go does. The
	// last key that matches wins.
	var child *yaml.Node
	var line int
	for key, value := range yamlfile.Pairs(parent) {
		if strings.EqualFold(key.Value, step) {
			child = value
			line = key.Line
		}
	}
	return child, line
}

// valueAt returns the value of a mapping's key as Kubernetes finds it, or nil.
func valueAt(mapping *yaml.Node, name string) *yaml.Node {
	var found *yaml.Node
	for key, value := range yamlfile.Pairs(mapping) {
		if kubernetesKey(key) == name {
			found = value
		}
	}
	return found
}

// pickKeys converts only the given keys of a mapping. The result is empty for nil, and
// for any other node.
func pickKeys(mapping *yaml.Node, keys ...string) map[string]any {
	picked := map[string]any{}
	for _, key := range keys {
		if value := valueAt(mapping, key); value != nil {
			picked[key] = kubernetesValue(value)
		}
	}
	return picked
}
