package fleetview

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"scoper/internal/finding"
	"scoper/internal/fleet/status"
)

const (
	// textWidth is fixed, since a job's log has no width to ask for.
	textWidth = 120
	columnGap = 2
)

const textLegend = "L legacy  M migrating  S switched  R rollback    " +
	"! failing  * needs attention  ? unknown  ~ under way"

var textMarks = map[status.Severity]string{
	status.UnderWay: "~",
	status.Unsure:   "?",
	status.Warning:  "*",
	status.Critical: "!",
}

// Text returns the view for a terminal or a job's log. Only a command, or a single
// word, makes a line longer than 120 columns.
func Text(report status.Report) string {
	f := arrange(report)
	t := f.totals()

	sections := []string{textTotals(t)}
	for _, g := range f.grids {
		sections = append(sections, textGrid(g)...)
	}
	if len(f.grids) > 0 {
		sections = append(sections, textLegend+"\n")
	}

	if len(f.problems) == 0 {
		sections = append(sections, "No problems.\n")
	} else {
		sections = append(sections, "PROBLEMS\n")
	}
	for _, g := range f.problems {
		sections = append(sections, f.textGroup(g))
	}

	if len(f.underWay) > 0 {
		sections = append(sections, "UNDER WAY\n")
	}
	for _, g := range f.underWay {
		sections = append(sections, f.textGroup(g))
	}

	return strings.Join(sections, "\n")
}

// Shortfalls says what keeps the fleet from having switched, in a paragraph for each cause.
func Shortfalls(report status.Report) string {
	f := arrange(report)

	var out strings.Builder
	for _, shortfall := range report.Shortfalls() {
		text := fmt.Sprintf("%s %s: %s", countPlaces(shortfall.Places), shortfall.What, f.where(shortfall.Places, asIs))
		out.WriteString(wrap("  ", "    ", text))
	}
	return out.String()
}

func textTotals(t totals) string {
	text := t.headline() + "\n"
	for _, line := range t.lines(asIs) {
		text += wrap("", "  ", line.name+": "+line.text)
	}
	return text
}

// textGrid returns one table, or several if the shards do not fit side by side.
func textGrid(g grid) []string {
	names := []string{finding.Printable(g.Environment)}
	if g.hasNotes() {
		names = append(names, "")
	}
	for _, l := range g.Lines {
		names = append(names, "  "+finding.Printable(l.Addon))
	}

	var tables []string
	table := [][]string{names}
	for i := range g.Shards {
		column := textColumn(g, i)

		hasAShard := len(table) > 1
		if hasAShard && tableWidth(table)+columnGap+widthOf(column) > textWidth {
			tables = append(tables, layOut(table))
			table = [][]string{names}
		}
		table = append(table, column)
	}

	return append(tables, layOut(table))
}

// textColumn returns a shard's heading and cells. The letters and marks line up.
func textColumn(g grid, index int) []string {
	column := []string{finding.Printable(g.Shards[index].Name)}
	if g.hasNotes() {
		column = append(column, g.NoteOn(g.Shards[index]))
	}

	versions := make([]string, len(g.Lines))
	for i, l := range g.Lines {
		if c := l.Cells[index]; c != nil {
			versions[i] = finding.Printable(c.Release())
		}
	}
	width := widthOf(versions)

	for i, l := range g.Lines {
		text := ""
		if c := l.Cells[index]; c != nil {
			text = fmt.Sprintf("%-*s %1s%s", width, versions[i], stageOf(c.OwnPhase()).initial(), textMarks[c.Worst().Severity])
		}
		column = append(column, text)
	}
	return column
}

func widthOf(column []string) int {
	width := 0
	for _, text := range column {
		width = max(width, utf8.RuneCountInString(text))
	}
	return width
}

func tableWidth(columns [][]string) int {
	width := columnGap * (len(columns) - 1)
	for _, column := range columns {
		width += widthOf(column)
	}
	return width
}

// layOut puts columns of the same length side by side.
func layOut(columns [][]string) string {
	lines := make([]string, len(columns[0]))
	for _, column := range columns {
		width := widthOf(column) + columnGap
		for i, text := range column {
			lines[i] += fmt.Sprintf("%-*s", width, text)
		}
	}

	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}

func (f fleet) textGroup(g group) string {
	var out strings.Builder
	out.WriteString(wrap(textMarks[g.Severity]+" ", "  ", fmt.Sprintf("%s (%s)", g.Cause, countPlaces(g.Places))))

	for _, e := range g.Entries {
		text := f.where(e.Places, asIs)
		if e.Text != "" {
			text += ": " + e.Text
		}
		out.WriteString(wrap("  - ", "    ", text))
	}

	if g.Next != "" {
		out.WriteString(wrap("  ", "    ", "Next: "+g.Next))
	}
	for _, command := range g.Commands {
		out.WriteString("    " + finding.Printable(command) + "\n")
	}
	if g.MoreCommands > 0 {
		fmt.Fprintf(&out, "    and %d more like these\n", g.MoreCommands)
	}
	return out.String()
}

// wrap makes a text printable, and breaks it into lines between words. The first line
// begins with first, and the others with indent.
func wrap(first, indent, text string) string {
	var out strings.Builder

	line := first
	for i, word := range strings.Fields(finding.Printable(text)) {
		switch {
		case i == 0:
			line += word
		case utf8.RuneCountInString(line+" "+word) <= textWidth:
			line += " " + word
		default:
			out.WriteString(line + "\n")
			line = indent + word
		}
	}

	return out.String() + line + "\n"
}
