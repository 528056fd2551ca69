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
// edits the text, because no YAML writer keeps people's layout, and parses each
// attempt to see that the edit did that and nothing else.
func setIndexImage(file []byte, image string) ([]byte, error) {
	want := plain(file)
	var document yaml.Node
	if want == nil || yaml.Unmarshal(file, &document) != nil || len(document.Content) == 0 {
		return nil, errors.New("it is not one valid YAML mapping")
	}
	want[indexImageKey] = image
	for _, edited := range attempts(string(file), document.Content[0], image) {
		if reflect.DeepEqual(plain([]byte(edited)), want) {
			return []byte(edited), nil
		}
	}
	return nil, errors.New("indexImage cannot be set without changing something else; write it as a plain `indexImage: <image>` line")
}

// plain returns nil for a file with any fault.
func plain(file []byte) map[string]any {
	root, findings := yamlfile.ParseOne("", file)
	if root == nil || len(findings) > 0 {
		return nil
	}
	values, _ := yamlfile.Plain(root).(map[string]any)
	return values
}

func attempts(text string, root *yaml.Node, image string) []string {
	lines := slices.Collect(strings.Lines(text))
	// replace changes the first old at or after a line.
	replace := func(line int, old, with string) string {
		start := len(strings.Join(lines[:min(line-1, len(lines))], ""))
		return text[:start] + strings.Replace(text[start:], old, with, 1)
	}
	for key, value := range yamlfile.Pairs(root) {
		switch {
		case key.Value != indexImageKey:
		case value.Kind == yaml.AliasNode:
			return []string{replace(value.Line, "*"+value.Value, image)}
		case value.Value == "":
			return []string{
				replace(key.Line, `""`, strconv.Quote(image)),
				replace(key.Line, `''`, strconv.Quote(image)),
				replace(key.Line, indexImageKey+":", indexImageKey+": "+image),
			}
		default:
			return []string{replace(value.Line, value.Value, image), replace(value.Line, value.Value, strconv.Quote(image))}
		}
	}
	if root.Style == yaml.FlowStyle {
		return []string{replace(root.Line, "{", "{"+strconv.Quote(indexImageKey)+": "+strconv.Quote(image)+",")}
	}
	end := "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	line := strings.Repeat(" ", root.Column-1) + indexImageKey + ": " + image + end
	// The last line is the natural place, unless it lacks its end or is "...".
	first := lines[min(root.Line, len(lines))-1]
	return []string{text + line, text + end + line, replace(root.Line, first, line+first)}
}
