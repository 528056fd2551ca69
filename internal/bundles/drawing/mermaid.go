package drawing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/output/markdown"
)

const (
	// maxNameLength is how many characters of a name or range are shown.
	maxNameLength = 48
	// maxNodesAcross is how many nodes fit side by side. Mermaid shrinks the text of a wider picture.
	maxNodesAcross = 5
)

// look is how a change is marked. The arrow and the label say it without the colour.
// Only lines are coloured, so that text stays readable in a dark theme.
type look struct {
	exists presence
	arrow  string
	style  string
}

var looks = []look{
	{exists: presence{after: true}, arrow: "==>", style: "stroke:#2da160,stroke-width:3px"},
	{exists: presence{before: true}, arrow: "-.->", style: "stroke:#ec5941,stroke-width:2px,stroke-dasharray:4"},
}

// mermaid returns the flowchart. Users' text stands only in quoted labels, and never in an id.
func (x *excerpt) mermaid() string {
	lines := []string{"flowchart LR"}
	if len(x.nodes) > maxNodesAcross {
		lines = []string{"flowchart TB"}
	}

	for _, n := range x.nodes {
		lines = append(lines, x.id(n)+x.shape(n))
	}
	for _, e := range x.edges {
		lines = append(lines, x.arrow(e))
	}

	lines = append(lines, x.rest()...)
	for _, l := range looks {
		lines = append(lines, x.styles(l)...)
	}

	return strings.Join(lines, "\n ") + "\n"
}

func (x *excerpt) id(n node) string { return "n" + strconv.Itoa(slices.Index(x.nodes, n)) }

// shape gives a head round ends, and a range slanted ones.
func (x *excerpt) shape(n node) string {
	switch {
	case n.isRange:
		versions := x.channels[0].versions
		covered := x.count(func(bundle node) bool { return versions.covers(n.name, bundle.name) })

		return "[/" + label(clip(n.name), "covers "+covered.of("bundle")) + "/]"
	case n.isHead.after:
		return "([" + label(x.shortName(n), x.notes(n)) + "])"
	default:
		return "[" + label(x.shortName(n), x.notes(n)) + "]"
	}
}

// shortName leaves out the package, unless a shown name lacks it and could be mistaken.
func (x *excerpt) shortName(n node) string {
	prefix := x.channels[0].pkg + "."
	lacksPrefix := func(other node) bool { return !other.isRange && !strings.HasPrefix(other.name, prefix) }

	if slices.ContainsFunc(x.nodes, lacksPrefix) {
		return clip(n.name)
	}

	return clip(strings.TrimPrefix(n.name, prefix))
}

// notes says what has become of a bundle, or returns "".
func (x *excerpt) notes(n node) string {
	var notes []string

	switch {
	case n.inChannel.hasChanged():
		notes = append(notes, n.inChannel.String())
	case !n.inChannel.after:
		notes = append(notes, "not in the channel")
	}

	heads := len(x.channels[0].heads)
	switch {
	case n.isHead.after && heads > 1:
		notes = append(notes, fmt.Sprintf("one of %d heads", heads))
	case n.isHead.after:
		notes = append(notes, "head")
	case n.isHead.before:
		notes = append(notes, "was head")
	}

	return strings.Join(notes, ", ")
}

func (x *excerpt) arrow(e edge) string {
	arrow := "-->"
	text := e.field

	for _, l := range looks {
		if l.exists == e.exists {
			arrow = l.arrow
			text += " (" + e.exists.String() + ")"
		}
	}

	return fmt.Sprintf(`%s %s|"%s"| %s`, x.id(e.from), arrow, text, x.id(e.to))
}

// rest returns a node that tells what the picture cannot show, and its lines. It may return nothing.
func (x *excerpt) rest() []string {
	var notes []string

	hidden := x.count(x.lacks)
	if hidden.most > 0 {
		notes = append(notes, hidden.of("more bundle"))
	}

	hiddenEdges := x.hiddenEdges()
	for _, l := range looks {
		edges := where(hiddenEdges, func(e edge) bool { return e.exists == l.exists })
		if len(edges) > 0 {
			notes = append(notes, words.Count(len(edges), "more "+l.exists.String()+" edge"))
		}
	}

	if change := x.channels[0]; change.exists.after && len(change.heads) == 0 {
		notes = append(notes, "a cycle leaves no head")
	}
	if len(notes) == 0 {
		return nil
	}

	lines := []string{`rest[["` + strings.Join(notes, "<br>") + `"]]`}

	const maxCutEnds = 2

	out, in := x.cutEnds()
	for _, n := range first(out, maxCutEnds) {
		lines = append(lines, x.id(n)+" --- rest")
	}
	for _, n := range first(slices.Compact(in), maxCutEnds) {
		lines = append(lines, "rest --- "+x.id(n))
	}

	return lines
}

// styles colours the nodes and edges that have a look. Mermaid numbers edges as they are written.
func (x *excerpt) styles(l look) []string {
	var ids, numbers []string

	for _, n := range x.nodes {
		if n.inChannel == l.exists {
			ids = append(ids, x.id(n))
		}
	}
	for i, e := range x.edges {
		if e.exists == l.exists {
			numbers = append(numbers, strconv.Itoa(i))
		}
	}

	var lines []string
	if len(ids) > 0 {
		class := l.exists.String()
		lines = append(lines, "classDef "+class+" "+l.style, "class "+strings.Join(ids, ",")+" "+class)
	}
	if len(numbers) > 0 {
		lines = append(lines, "linkStyle "+strings.Join(numbers, ",")+" "+l.style)
	}

	return lines
}

// of writes the span with its noun: "1 bundle", "8 to 40 bundles".
func (s span) of(noun string) string {
	if s.least == s.most {
		return words.Count(s.most, noun)
	}

	return fmt.Sprintf("%d to %s", s.least, words.Count(s.most, noun))
}

// label quotes a user's name, above scoper's own note. The note may be "".
func label(name, note string) string {
	text := markdown.MermaidText(name)
	if note != "" {
		text += "<br>" + note
	}

	return `"` + text + `"`
}

// clip keeps the end of a long name, where its version is. Mermaid refuses an empty label.
func clip(name string) string {
	runes := []rune(finding.Printable(name))

	switch {
	case strings.TrimSpace(name) == "":
		return "(no name)"
	case len(runes) > maxNameLength:
		return "..." + string(runes[len(runes)-maxNameLength:])
	default:
		return string(runes)
	}
}
