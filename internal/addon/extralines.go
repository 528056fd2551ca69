package addon

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// ExtraLines finds the fields of an Extra's objects in its file.
type ExtraLines struct {
	// objects has the node of each of the Extra's Objects.
	objects []*yaml.Node
	// inTemplate has a line of the template for each line of its output. It is nil for a file
	// without Jinja.
	inTemplate []int
}

// Lines parses the Extra again, so call it only when there is something to report.
func (e Extra) Lines() ExtraLines {
	documents, _ := yamlfile.Parse(e.Path, e.expansion.Text)
	isNoObject := func(document *yaml.Node) bool { return document.Kind != yaml.MappingNode }

	lines := ExtraLines{objects: slices.DeleteFunc(documents, isNoObject)}
	if !e.expansion.Verbatim {
		lines.inTemplate = traceLines(e.expansion.Text, e.source)
	}
	return lines
}

// Of returns the line of a field of the object at that index.
func (l ExtraLines) Of(object int, field string) int {
	line := yamlfile.LineOf(l.objects[object], field)
	if l.inTemplate == nil {
		return line
	}
	return l.inTemplate[min(line, len(l.inTemplate))-1]
}

// traceLines returns, for each line of output, the one line of the template that has the
// same text. Where there is none, or several, it repeats the answer for the line before.
func traceLines(output, template []byte) []int {
	places := map[string][]int{}
	for i, line := range strings.Split(string(template), "\n") {
		text := strings.TrimSpace(line)
		places[text] = append(places[text], i+1)
	}
	delete(places, "")

	var traced []int
	last := 1
	for line := range strings.SplitSeq(string(output), "\n") {
		if found := places[strings.TrimSpace(line)]; len(found) == 1 {
			last = found[0]
		}
		traced = append(traced, last)
	}
	return traced
}
