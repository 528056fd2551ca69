package fleetview

import (
	"cmp"
	"fmt"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/fleet/status"
	"scoper/internal/format/words"
)

const (
	// logWidth limits the grid where there is no terminal to ask, as in a job's log.
	logWidth  = 120
	columnGap = 2
)

const (
	phaseLegend = "L legacy  M migrating  S switched  R rollback"
	markLegend  = "! failing  * needs attention  ? unknown  ~ under way"
)

var textMarks = map[status.Severity]string{
	status.UnderWay: "~",
	status.Unsure:   "?",
	status.Warning:  "*",
	status.Critical: "!",
}

// Text returns the view for a terminal or a job's log. Only a command, or a single
// word, makes a line longer than width. With no width, sentences are not wrapped.
func Text(report status.Report, width int) string {
	f := arrange(report)
	t := f.totals()

	sections := []string{textTotals(t, width)}
	for _, g := range f.grids {
		sections = append(sections, textGrid(g, width))
	}
	if len(f.grids) > 0 {
		sections = append(sections, textLegend(width))
	}

	if len(f.problems) == 0 {
		sections = append(sections, "No problems.\n")
	} else {
		sections = append(sections, "PROBLEMS\n")
	}
	for _, g := range f.problems {
		sections = append(sections, f.textGroup(g, width))
	}

	if len(f.underWay) > 0 {
		sections = append(sections, "UNDER WAY\n")
	}
	for _, g := range f.underWay {
		sections = append(sections, f.textGroup(g, width))
	}

	return strings.Join(sections, "\n")
}

// Shortfalls says what keeps the fleet from having switched, in a paragraph for each cause.
func Shortfalls(report status.Report, width int) string {
	f := arrange(report)

	var out strings.Builder
	for _, shortfall := range report.Shortfalls() {
		text := fmt.Sprintf("%s %s: %s", countPlaces(shortfall.Places), shortfall.What, f.where(shortfall.Places, asIs))
		out.WriteString(wrap("  ", text, 4, width))
	}
	return out.String()
}

func textTotals(t totals, width int) string {
	text := wrap("", t.headline(), 2, width)
	for _, line := range t.lines(asIs) {
		text += wrap("", line.name+": "+line.text, 2, width)
	}
	return text
}

// textLegend explains the letters and the marks, on one line if that fits.
func textLegend(width int) string {
	if line := phaseLegend + "    " + markLegend; width == 0 || len(line) <= width {
		return line + "\n"
	}
	return phaseLegend + "\n" + markLegend + "\n"
}

// textGrid returns one table, or several if the shards do not fit side by side.
func textGrid(g grid, width int) string {
	names := []string{finding.Printable(g.Environment)}
	if g.hasNotes() {
		names = append(names, "")
	}
	for _, l := range g.Lines {
		names = append(names, "  "+finding.Printable(l.Addon))
	}

	columns := [][]string{names}
	for i := range g.Shards {
		columns = append(columns, textColumn(g, i))
	}

	return words.Table(columns, columnGap, cmp.Or(width, logWidth))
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
	width := words.Widest(versions)

	for i, l := range g.Lines {
		text := ""
		if c := l.Cells[index]; c != nil {
			text = fmt.Sprintf("%s %1s%s", words.Pad(versions[i], width), stageOf(c.OwnPhase()).initial(), textMarks[c.Worst().Severity])
		}
		column = append(column, text)
	}
	return column
}

func (f fleet) textGroup(g group, width int) string {
	var out strings.Builder
	out.WriteString(wrap(textMarks[g.Severity]+" ", fmt.Sprintf("%s (%s)", g.Cause, countPlaces(g.Places)), 2, width))

	for _, e := range g.Entries {
		text := f.where(e.Places, asIs)
		if e.Text != "" {
			text += ": " + e.Text
		}
		out.WriteString(wrap("  - ", text, 4, width))
	}

	if g.Next != "" {
		out.WriteString(wrap("  ", "Next: "+g.Next, 8, width))
	}
	for _, command := range g.Commands {
		out.WriteString("    " + finding.Printable(command) + "\n")
	}
	if g.MoreCommands > 0 {
		fmt.Fprintf(&out, "    and %d more like these\n", g.MoreCommands)
	}
	return out.String()
}

// wrap makes a text printable, puts it after first, and breaks it into lines of that width.
// The further lines begin with indent spaces.
func wrap(first, text string, indent, width int) string {
	return words.Wrap(first+finding.Printable(text), indent, width) + "\n"
}
