package promote

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

const indexImageKey = "indexImage"

// setIndexImage changes that one value in an addon.yaml, and no other byte. It
// edits the text, because no YAML writer keeps people's layout. It tries several
// edits, and returns the first that parses to the old values with the new image.
func setIndexImage(file []byte, image string) ([]byte, error) {
	want := parseValues(file)
	root := parseAsWritten(file)
	if want == nil || root == nil {
		return nil, errors.New("it is not one valid YAML mapping")
	}
	want[indexImageKey] = image

	for _, candidate := range candidateEdits(string(file), root, image) {
		edited := []byte(candidate)
		if reflect.DeepEqual(parseValues(edited), want) {
			return edited, nil
		}
	}
	return nil, errors.New("indexImage cannot be set without changing something else; " +
		"write it as a plain `indexImage: <image>` line")
}

// parseValues returns the values of a YAML mapping, or nil if the file is anything
// else or has any problem.
func parseValues(file []byte) map[string]any {
	root, findings := yamlfile.ParseOne("", file)
	if root == nil || len(findings) > 0 {
		return nil
	}
	values, _ := yamlfile.Plain(root).(map[string]any)
	return values
}

// parseAsWritten returns the root node of a file, or nil if it is empty or invalid.
// Unlike yamlfile, it leaves aliases and merge keys as they are in the text.
func parseAsWritten(file []byte) *yaml.Node {
	var document yaml.Node
	if err := yaml.Unmarshal(file, &document); err != nil || len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

// candidateEdits returns versions of the text in which indexImage may be the
// image, the most natural first. Any of them can be wrong.
func candidateEdits(text string, root *yaml.Node, image string) []string {
	for key, value := range yamlfile.Pairs(root) {
		if key.Value == indexImageKey {
			return editsOfValue(text, key, value, image)
		}
	}
	return editsAddingKey(text, root, image)
}

// editsOfValue returns the candidate edits for a file that has the key.
func editsOfValue(text string, key, value *yaml.Node, image string) []string {
	quotedImage := strconv.Quote(image)

	switch {
	case value.Kind == yaml.AliasNode:
		return []string{replaceFromLine(text, value.Line, "*"+value.Value, image)}

	case value.Value == "":
		// It is written as "", as '', or not at all.
		return []string{
			replaceFromLine(text, key.Line, `""`, quotedImage),
			replaceFromLine(text, key.Line, `''`, quotedImage),
			replaceFromLine(text, key.Line, indexImageKey+":", indexImageKey+": "+image),
		}

	default:
		return []string{
			replaceFromLine(text, value.Line, value.Value, image),
			replaceFromLine(text, value.Line, value.Value, quotedImage),
		}
	}
}

// editsAddingKey returns the candidate edits for a file that lacks the key.
func editsAddingKey(text string, root *yaml.Node, image string) []string {
	if root.Style == yaml.FlowStyle {
		pair := strconv.Quote(indexImageKey) + ": " + strconv.Quote(image)
		return []string{replaceFromLine(text, root.Line, "{", "{"+pair+",")}
	}

	lineEnding := "\n"
	if strings.Contains(text, "\r\n") {
		lineEnding = "\r\n"
	}
	indent := strings.Repeat(" ", root.Column-1)
	addedLine := indent + indexImageKey + ": " + image + lineEnding

	lines := slices.Collect(strings.Lines(text))
	firstKeyLine := lines[min(root.Line, len(lines))-1]
	return []string{
		// At the end of the file, which is the natural place.
		text + addedLine,
		// The same, for a file whose last line has no line ending.
		text + lineEnding + addedLine,
		// Before the first key, for a file that ends in "...".
		replaceFromLine(text, root.Line, firstKeyLine, addedLine+firstKeyLine),
	}
}

// replaceFromLine replaces the first occurrence of old in or after a line. Lines
// count from 1.
func replaceFromLine(text string, line int, old, replacement string) string {
	lines := slices.Collect(strings.Lines(text))
	before := strings.Join(lines[:min(line-1, len(lines))], "")
	rest := text[len(before):]
	return before + strings.Replace(rest, old, replacement, 1)
}
