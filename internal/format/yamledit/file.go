// Package yamledit changes values in the text of a YAML or JSON file, and no other
// byte. No YAML writer keeps people's comments, quotes, order and line ends, so it
// finds where a value is written and edits the text there.
//
// Every edit is parsed again, and is kept only if it has changed what it should and
// nothing else. A [File] is left as it was by an edit that fails.
//
// A path names a value by its keys, with the index of a list's item in decimal:
// "channels", "0", "name".
package yamledit

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// ErrNoMapping is the error of Open for a file that is empty, or holds a list or a text.
var ErrNoMapping = errors.New("does not hold keys and their values")

// File is the text of a file that parses.
type File struct {
	name string
	text string
	// source is what the parser reads of the text.
	source source
	// documents are the roots as they are written, with their aliases and repeated keys.
	documents []*yaml.Node
	// resolved is the first document as yamlfile reads it.
	resolved *yaml.Node
}

// Open parses a file whose first document is a mapping. A name that ends in .j2
// marks a Jinja template, whose tags are passed over.
func Open(name string, data []byte) (*File, error) {
	if !utf8.Valid(data) {
		return nil, fmt.Errorf("%s cannot be edited; save it as UTF-8", name)
	}

	text := string(data)
	readable := text
	if path.Ext(name) == ".j2" {
		readable = maskJinja(text)
	}

	roots, findings := yamlfile.Parse(name, []byte(readable))
	if len(roots) == 0 && len(findings) > 0 {
		return nil, errors.New(findings[0].String())
	}
	if len(roots) == 0 || roots[0].Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s %w", name, ErrNoMapping)
	}

	file := &File{name: name, text: text, source: newSource(maskJSONEscapes(readable)), resolved: roots[0]}

	decoder := yaml.NewDecoder(strings.NewReader(file.source.text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return file, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}

		if root := document.Content[0]; root.ShortTag() != "!!null" {
			file.documents = append(file.documents, root)
		}
	}
}

// Bytes returns the text, with all edits so far.
func (f *File) Bytes() []byte { return []byte(f.text) }

// Get returns the text of the value at a path of the first document, or "".
func (f *File) Get(path ...string) string {
	if node := follow(f.resolved, path); node != nil && node.ShortTag() != "!!null" {
		return node.Value
	}
	return ""
}

// Has reports whether the first document has a path, whatever its value.
func (f *File) Has(path ...string) bool { return follow(f.resolved, path) != nil }

// Value is one scalar, where it is written. An alias is not one.
type Value struct {
	Path []string
	Text string
	// Line is where the text starts.
	Line int

	node *yaml.Node
	// repeats is the value at each other path where an alias gives it.
	repeats []Value
}

// Under reports whether the value is at a path, or below it.
func (v Value) Under(path ...string) bool {
	return len(v.Path) >= len(path) && slices.Equal(v.Path[:len(path)], path)
}

// Key returns the last part of the value's path.
func (v Value) Key() string { return v.Path[len(v.Path)-1] }

// Parent returns the part of the path before the Key, or "" if there is none.
func (v Value) Parent() string {
	if len(v.Path) < 2 {
		return ""
	}
	return v.Path[len(v.Path)-2]
}

// Values lists the scalars of every document, in the order of the text.
func (f *File) Values() []Value {
	var values []Value
	indexOf := map[*yaml.Node]int{}

	// An anchor comes before its aliases. Open has refused those that loop or multiply.
	var walk func(node *yaml.Node, path []string, isRepeat bool)
	walk = func(node *yaml.Node, path []string, isRepeat bool) {
		i, isListed := indexOf[node]

		switch {
		case node.Kind == yaml.AliasNode:
			walk(node.Alias, path, true)
		case isRepeat && isListed:
			values[i].repeats = append(values[i].repeats, f.valueOf(node, path))
		case !isRepeat && node.Kind == yaml.ScalarNode && len(path) > 0:
			indexOf[node] = len(values)
			values = append(values, f.valueOf(node, path))
		}

		for _, entry := range entriesOf(node) {
			walk(entry.value, append(slices.Clip(path), entry.name), isRepeat)
		}
	}
	for _, document := range f.documents {
		walk(document, nil, false)
	}
	return values
}

// Uses returns the value where it is written, and at each path where an alias gives it.
func (v Value) Uses() []Value { return append([]Value{v}, v.repeats...) }

// valueOf takes the text from the file where it can, since the parser saw it masked.
func (f *File) valueOf(node *yaml.Node, path []string) Value {
	value := Value{Path: path, Text: node.Value, Line: node.Line, node: node}

	where, isVerbatim := f.source.verbatim(node)
	if !isVerbatim {
		return value
	}

	value.Line = f.source.lineAt(where.start)
	value.Text = f.text[where.start:where.end]
	if node.Style == yaml.DoubleQuotedStyle {
		value.Text = strings.ReplaceAll(value.Text, `\/`, "/")
	}
	return value
}

// entry is one value of a mapping or a list.
type entry struct {
	// name is the entry's part of a path.
	name string
	// key is nil in a list.
	key   *yaml.Node
	value *yaml.Node
}

func entriesOf(node *yaml.Node) []entry {
	var entries []entry
	for key, value := range yamlfile.Pairs(node) {
		entries = append(entries, entry{name: key.Value, key: key, value: value})
	}
	if node != nil && node.Kind == yaml.SequenceNode {
		for i, item := range node.Content {
			entries = append(entries, entry{name: strconv.Itoa(i), value: item})
		}
	}
	return entries
}

// lastNamed returns the index of the entry that counts for a name, or -1.
func lastNamed(entries []entry, name string) int {
	for i, entry := range slices.Backward(entries) {
		if entry.name == name {
			return i
		}
	}
	return -1
}

// follow returns the node at a path, or nil.
func follow(node *yaml.Node, path []string) *yaml.Node {
	for _, name := range path {
		entries := entriesOf(node)
		i := lastNamed(entries, name)
		if i < 0 {
			return nil
		}
		node = entries[i].value
	}
	return node
}
