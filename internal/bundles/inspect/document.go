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

// firstDocument returns the part of a file that OLM reads, or nil.
func firstDocument(file bundles.File) (*yaml.Node, finding.List) {
	roots, findings := yamlfile.Parse(file.Path, file.Data)
	if len(roots) == 0 {
		return nil, findings
	}
	if !utf8.Valid(file.Data) {
		// The YAML parser also takes UTF-16, which would reach the image as it is.
		return nil, finding.List{finding.Errorf(yamlfile.RuleSyntax, file.Path, 1, "OLM reads only UTF-8; save the file as UTF-8")}
	}
	for i := range findings {
		// These are repeated keys, which released bundles have and OLM accepts.
		findings[i].Check, findings[i].Severity = bundles.RuleYAML, finding.Warning
	}
	if len(roots) > 1 {
		findings = append(findings, finding.Warnf(bundles.RuleYAML, file.Path, roots[1].Line,
			"OLM reads only the first document of a file; move each of the others to a file of its own"))
	}
	return roots[0], findings
}

// withoutPreamble drops the comments and blank lines before an opening ---. opm
// takes them for the first document, and so never sees the object that follows.
func withoutPreamble(data []byte) []byte {
	start, offset := 0, 0
	for line := range bytes.Lines(data) {
		text, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte("\uFEFF")), []byte("#"))
		if text = bytes.TrimSpace(text); string(text) == "---" {
			start = offset
		} else if len(text) > 0 && !bytes.HasPrefix(text, []byte("%YAML")) {
			break
		}
		offset += len(line)
	}
	return data[start:]
}

// plain converts a node to what Kubernetes makes of it, which differs in small
// ways from yamlfile.Plain: y and n are truth values, also as keys, and 1e3 is a number.
func plain(n *yaml.Node) any {
	switch n.Kind {
	case yaml.MappingNode:
		object := make(map[string]any, len(n.Content)/2)
		for key, value := range yamlfile.Pairs(n) {
			name := plain(key)
			if text, ok := name.(string); ok {
				object[text] = plain(value)
			} else {
				object[fmt.Sprint(name)] = plain(value)
			}
		}
		return object
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = plain(item)
		}
		return list
	}
	return plainScalar(n)
}

func plainScalar(n *yaml.Node) any {
	switch n.ShortTag() {
	case "!!str":
		if n.Style == 0 && (n.Value == "y" || n.Value == "Y" || n.Value == "n" || n.Value == "N") {
			return n.Value == "y" || n.Value == "Y"
		}
	case "!!float":
		if number := 0.0; n.Decode(&number) == nil {
			return number
		}
	case "!!binary":
		if text := ""; n.Decode(&text) == nil {
			return text
		}
	}
	return yamlfile.Plain(n)
}

// lineOf returns the line of a field such as "spec.versions[0].name", else that
// of its nearest parent.
func lineOf(root *yaml.Node, field string) int {
	n, line := root, root.Line
	for step := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		var next *yaml.Node
		if i, err := strconv.Atoi(step); err == nil && n.Kind == yaml.SequenceNode && i >= 0 && i < len(n.Content) {
			next, line = n.Content[i], n.Content[i].Line
		}
		for key, value := range yamlfile.Pairs(n) {
			// OLM's validators name some fields as Go does.
			if strings.EqualFold(key.Value, step) {
				next, line = value, key.Line
			}
		}
		if next == nil {
			break
		}
		n = next
	}
	return line
}
