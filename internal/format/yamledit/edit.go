package yamledit

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// splice puts text in the place of a span.
type splice struct {
	span
	text string
}

func insertAt(offset int, text string) splice {
	return splice{span: span{start: offset, end: offset}, text: text}
}

// spliced returns the file with splices, which are in the order of the text. It
// returns nil if that does not parse.
func (f *File) spliced(splices ...splice) *File {
	var text strings.Builder
	done := 0
	for _, s := range splices {
		text.WriteString(f.text[done:s.start] + s.text)
		done = s.end
	}
	text.WriteString(f.text[done:])

	edited, _ := Open(f.name, []byte(text.String()))
	return edited
}

// Replace gives each of the Values the text that change returns for it. A value's
// aliases change with it.
func (f *File) Replace(change func(Value) string) error {
	var wanted []string
	var splices []splice
	for _, value := range f.Values() {
		text := change(value)
		wanted = append(wanted, text)
		if text != value.Text {
			splices = append(splices, f.waysToReplace(value.node, text)[0])
		}
	}
	if len(splices) == 0 {
		return nil
	}

	edited := f.spliced(splices...)
	isWanted := func(value Value, text string) bool { return value.Text == text }
	if edited == nil || !slices.EqualFunc(edited.Values(), wanted, isWanted) {
		return fmt.Errorf("%s: its values cannot be replaced as they are written; edit it by hand", f.name)
	}

	*f = *edited
	return nil
}

// Set gives a path of the first document a value, which is a string, a bool or nil, and
// changes no other. A key that is missing is added at the end of its mapping.
func (f *File) Set(value any, path ...string) error {
	return f.SetAfter("", value, path...)
}

// SetAfter is Set, but adds a missing key after the key sibling, if there is one.
func (f *File) SetAfter(sibling string, value any, path ...string) error {
	want := withValue(yamlfile.Plain(f.resolved), path, value)
	if reflect.DeepEqual(want, yamlfile.Plain(f.resolved)) {
		return nil
	}

	// Go down as far as the path is written.
	node := f.documents[0]
	missing := path
	for len(missing) > 0 && follow(node, missing[:1]) != nil {
		node = follow(node, missing[:1])
		missing = missing[1:]
	}

	var candidates []splice
	switch {
	case len(missing) == 0:
		candidates = f.waysToReplace(node, value)
	case node.Kind == yaml.MappingNode:
		candidates = f.waysToAdd(node, sibling, missing, value)
	default:
		// A null stands where a mapping is needed.
		mapping := "{" + flowPair(missing, value) + "}"
		where := f.source.span(node)
		candidates = []splice{{span: where, text: spaceIfEmpty(where) + mapping}}
	}

	// A value that was null has no quotes to keep, and JSON needs them.
	if isJSON(f.text) && node.ShortTag() != "!!str" {
		candidates = candidates[len(candidates)-1:]
	}

	for _, candidate := range candidates {
		if f.keepIfItGives(want, f.spliced(candidate)) {
			return nil
		}
	}
	return fmt.Errorf("%s: %s cannot be set without changing something else, as when an anchor shares it; "+
		"write it as a plain `%s: …` line",
		f.name, strings.Join(path, "."), path[len(path)-1])
}

// Delete removes a key of the first document with its value, as often as it is there.
func (f *File) Delete(path ...string) error {
	if !f.Has(path...) {
		return nil
	}
	parent, key := path[:len(path)-1], path[len(path)-1]

	edited := f
	for edited != nil {
		removal, isWritten := edited.removal(follow(edited.documents[0], parent), key)
		if !isWritten {
			break
		}
		edited = edited.spliced(removal)
	}

	want := withValue(yamlfile.Plain(f.resolved), path, absent{})
	mapping := follow(f.resolved, parent)
	if len(entriesOf(mapping)) == 1 && mapping.Style&yaml.FlowStyle == 0 {
		want = withValue(want, parent, nil) // without braces, a mapping of no keys is null
	}

	if !f.keepIfItGives(want, edited) {
		return fmt.Errorf("%s: %s cannot be removed without changing something else, as when an anchor shares it; "+
			"remove it by hand",
			f.name, strings.Join(path, "."))
	}
	return nil
}

// keepIfItGives takes an edited file, which may be nil, if its first document has the
// wanted values, and reports whether it did.
func (f *File) keepIfItGives(want any, edited *File) bool {
	if edited == nil || !reflect.DeepEqual(yamlfile.Plain(edited.resolved), want) {
		return false
	}

	*f = *edited
	return true
}

// absent is the value that takes a key out of its mapping.
type absent struct{}

// withValue sets a path in plain values, and returns them.
func withValue(values any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}

	list, isList := values.([]any)
	i, err := strconv.Atoi(path[0])
	if isList && err == nil && i < len(list) {
		list[i] = withValue(list[i], path[1:], value)
		return list
	}

	mapping, isMapping := values.(map[string]any)
	if !isMapping {
		mapping = map[string]any{}
	}
	mapping[path[0]] = withValue(mapping[path[0]], path[1:], value)
	if mapping[path[0]] == (absent{}) {
		delete(mapping, path[0])
	}
	return mapping
}

// waysToReplace returns edits that may give a node a value, the most natural first.
func (f *File) waysToReplace(node *yaml.Node, value any) []splice {
	whole := f.source.span(node)
	asJSON := splice{span: whole, text: spaceIfEmpty(whole) + encodeJSON(value)}

	text, isText := value.(string)
	where, isVerbatim := f.source.verbatim(node)

	switch {
	case isText && isVerbatim:
		return []splice{{span: where, text: text}, asJSON}
	case isText && node.Style == 0:
		return []splice{{span: whole, text: spaceIfEmpty(whole) + text}, asJSON}
	default:
		return []splice{asJSON}
	}
}

// spaceIfEmpty returns the space that a value needs after a colon that had none.
func spaceIfEmpty(where span) string {
	if where.start == where.end {
		return " "
	}
	return ""
}

// waysToAdd returns edits that may add nested keys to a mapping, the most natural first.
func (f *File) waysToAdd(mapping *yaml.Node, sibling string, keys []string, value any) []splice {
	entries := entriesOf(mapping)
	if len(entries) == 0 {
		return []splice{insertAt(f.source.span(mapping).start+len("{"), flowPair(keys, value))}
	}

	previous := entries[len(entries)-1]
	if i := lastNamed(entries, sibling); i >= 0 {
		previous = entries[i]
	}
	end := f.source.span(previous.value).end
	newLine := f.source.lineEnding(end)

	if mapping.Style&yaml.FlowStyle != 0 {
		keyStart := f.source.start(previous.key)
		indent := f.source.text[f.source.startOfLine(keyStart):keyStart]

		separator := ", "
		if strings.TrimSpace(indent) == "" {
			separator = "," + newLine + indent
		}
		return []splice{insertAt(end, separator+flowPair(keys, value))}
	}

	indent := strings.Repeat(" ", previous.key.Column-1)
	lines := indent + keys[0] + ":"
	for depth, key := range keys[1:] {
		lines += newLine + indent + strings.Repeat("  ", depth+1) + key + ":"
	}
	lines += " " + Scalar(value)

	return []splice{
		insertAt(f.source.endOfLine(end), newLine+lines),
		// This serves where the value before is a text that keeps its blank lines.
		insertAt(f.source.startOfLine(f.source.start(previous.key)), lines+newLine),
	}
}

// flowPair writes nested keys and their value as JSON does, which suits YAML's braces too.
func flowPair(keys []string, value any) string {
	if len(keys) > 1 {
		return encodeJSON(keys[0]) + ": {" + flowPair(keys[1:], value) + "}"
	}
	return encodeJSON(keys[0]) + ": " + encodeJSON(value)
}

// removal returns the edit that takes a key out of a mapping, which may be nil. It
// reports false if the key is not written there.
func (f *File) removal(mapping *yaml.Node, key string) (splice, bool) {
	entries := entriesOf(mapping)
	i := lastNamed(entries, key)
	if i < 0 {
		return splice{}, false
	}

	where := span{start: f.source.start(entries[i].key), end: f.source.span(entries[i].value).end}
	switch {
	case mapping.Style&yaml.FlowStyle == 0:
		where = f.source.wholeLines(where)
	case i+1 < len(entries):
		where.end = f.source.start(entries[i+1].key)
	case i > 0:
		where.start = f.source.span(entries[i-1].value).end
	}
	return splice{span: where}, true
}
