// Package yamlfile reads YAML that people type. It keeps lines, reports every
// fault of a file at once, and decodes into structs whose tags are the schema.
package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
)

// The rules whose findings this package makes.
const (
	RuleSyntax     = "syntax"
	RuleSchema     = "schema"
	RuleUnknown    = "unknown-field"
	RuleFormat     = "field-format"
	RuleDeprecated = "deprecated-field"
)

// Limits on one file, far above real use.
const (
	// MaxMarks bounds the signs that can start a value, and so the memory of a parse.
	MaxMarks      = 1_000_000
	MaxDepth      = 200
	MaxAliasNodes = 1_000_000
	MaxAliasBytes = 64 << 20
)

// Parse returns the root of each document that is not empty. Aliases and merge
// keys are resolved, so callers meet only mappings, sequences and scalars.
// Findings without documents mean that the file is unreadable; findings beside
// documents are duplicate keys, of which the last has been kept.
func Parse(path string, data []byte) ([]*yaml.Node, finding.List) {
	if len(data) > MaxMarks && countMarks(data) > MaxMarks {
		return nil, finding.List{finding.Errorf(RuleSyntax, path, 1, "the file passes the limit of %d values, counted by the signs - : , [ { ?; split it", MaxMarks)}
	}
	var roots []*yaml.Node
	r := resolver{path: path}
	data, lifted := lift(respellJSON(data))
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, r.findings
		} else if err != nil {
			return nil, finding.List{syntaxError(path, data, err)}
		}
		if len(document.Content) == 0 || isNull(document.Content[0]) {
			continue
		}
		if lifted != nil {
			putBack(&document, strings.NewReplacer(lifted...))
		}
		root := r.resolve(document.Content[0], "", 0)
		if r.fatal != nil {
			return nil, finding.List{*r.fatal}
		}
		roots = append(roots, root)
	}
}

// respellJSON replaces the two escapes of JSON that the YAML parser refuses: \/,
// and the pair that stands for an emoji.
func respellJSON(data []byte) []byte {
	text := bytes.TrimLeft(data, "\ufeff \t\r\n")
	if !bytes.HasPrefix(text, []byte("{")) || !bytes.Contains(text, []byte(`\`)) || !json.Valid(text) {
		return data
	}
	return regexp.MustCompile(`\\[\\/]|(?i)\\ud[89ab]\w\w\\ud[c-f]\w\w`).ReplaceAllFunc(data, func(escape []byte) []byte {
		var character string
		if escape[1] == '\\' || json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &character) != nil {
			return escape
		}
		return []byte(character)
	})
}

// ParseOne is Parse for a file that holds one document. An empty file gives an
// empty mapping, and an unreadable one nil.
func ParseOne(path string, data []byte) (*yaml.Node, finding.List) {
	roots, findings := Parse(path, data)
	switch {
	case len(roots) == 1:
		return roots[0], findings
	case len(roots) > 1:
		return nil, finding.List{finding.Errorf(RuleSyntax, path, roots[1].Line,
			"a second YAML document starts here, and this file may hold only one; remove the --- or the extra document")}
	case len(findings) > 0:
		return nil, findings
	}
	return &yaml.Node{Kind: yaml.MappingNode, Line: 1}, nil
}

// MayContain reports whether a scalar of the file could equal word, without
// parsing it. It errs towards true.
func MayContain(data []byte, word string) bool {
	// Escapes, tags, UTF-16, quoting and folding all spell text with other bytes.
	return bytes.Contains(data, []byte(word)) || bytes.ContainsAny(data, "\\\x00") ||
		bytes.Contains(data, []byte("!!")) || strings.ContainsAny(word, " \t\n'")
}

// resolver rewrites a tree without its aliases and merge keys.
type resolver struct {
	path                   string
	inAlias                int
	aliasNodes, aliasBytes int
	findings               finding.List
	fatal                  *finding.Finding
}

func (r *resolver) fail(n *yaml.Node, format string, args ...any) {
	if r.fatal == nil {
		r.fatal = new(finding.Errorf(RuleSyntax, r.path, n.Line, format, args...))
	}
}

func (r *resolver) resolve(n *yaml.Node, field string, depth int) *yaml.Node {
	if r.inAlias > 0 {
		r.aliasNodes++
		r.aliasBytes += len(n.Value)
	}
	switch {
	case depth > MaxDepth:
		r.fail(n, "nesting is deeper than the limit of %d levels", MaxDepth)
	case r.aliasNodes > MaxAliasNodes || r.aliasBytes > MaxAliasBytes:
		r.fail(n, "aliases expand past the limit of %d values or %d MiB", MaxAliasNodes, MaxAliasBytes>>20)
	}
	if r.fatal != nil {
		return n
	}
	switch n.Kind {
	case yaml.AliasNode:
		r.inAlias++
		defer func() { r.inAlias-- }()
		return r.resolve(n.Alias, field, depth+1)
	case yaml.SequenceNode:
		for i, item := range n.Content {
			if item.Kind != yaml.ScalarNode || r.inAlias > 0 {
				n.Content[i] = r.resolve(item, Item(field, i), depth+1)
			}
		}
	case yaml.MappingNode:
		r.resolveMapping(n, field, depth)
	}
	return n
}

func (r *resolver) resolveMapping(n *yaml.Node, field string, depth int) {
	var pairs, merged []*yaml.Node
	at := make(map[string]int, len(n.Content)/2)
	for i := 0; i < len(n.Content) && r.fatal == nil; i += 2 {
		key := r.resolve(n.Content[i], field, depth+1)
		value := r.resolve(n.Content[i+1], Child(field, key.Value), depth+1)
		first, repeated := at[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			r.fail(key, "a key must be text; quote a value that starts with {{")
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case repeated:
			f := finding.Errorf(RuleSyntax, r.path, key.Line, "duplicate key %s; keep one of the two", key.Value)
			f.Field = Child(field, key.Value)
			r.findings = append(r.findings, f)
			pairs[first], pairs[first+1] = key, value
		default:
			at[key.Value] = len(pairs)
			pairs = append(pairs, key, value)
		}
	}
	for _, source := range merged {
		if source.Kind != yaml.MappingNode {
			r.fail(source, "<< merges mappings only")
			return
		}
		for key, value := range Pairs(source) {
			if _, set := at[key.Value]; !set {
				at[key.Value] = len(pairs)
				pairs = append(pairs, key, value)
			}
		}
	}
	if r.fatal == nil {
		n.Content = pairs
	}
}

// Child names a key of the mapping at field.
func Child(field, key string) string {
	if field == "" {
		return key
	}
	return field + "." + key
}

// Item names an element of the list at field.
func Item(field string, index int) string { return field + "[" + strconv.Itoa(index) + "]" }

// Top returns the top-level key that a field is under.
func Top(field string) string {
	if i := strings.IndexAny(field, ".["); i >= 0 {
		return field[:i]
	}
	return field
}

// Under reports whether field is parent, or lies below it. Every field is under "".
func Under(field, parent string) bool {
	rest, ok := strings.CutPrefix(field, parent)
	return ok && (parent == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

func countMarks(data []byte) (count int) {
	for _, mark := range []byte("-:,[{?") {
		count += bytes.Count(data, []byte{mark})
	}
	return count
}
