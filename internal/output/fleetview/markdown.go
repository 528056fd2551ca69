package fleetview

import (
	"fmt"
	"strings"

	"scoper/internal/fleet/status"
	"scoper/internal/output/markdown"
)

// Markdown returns the view for an issue or a wiki.
func Markdown(report status.Report) string {
	f := arrange(report)

	blocks := []string{markdownTotals(f.totals())}
	for _, g := range f.grids {
		blocks = append(blocks, markdownGrid(g))
	}

	if len(f.problems) == 0 {
		blocks = append(blocks, "No problems.")
	}
	blocks = append(blocks,
		markdown.Titled("Problems", f.markdownGroups(f.problems)),
		markdown.Titled("Under way", f.markdownGroups(f.underWay)),
	)

	return markdown.Paragraphs(blocks...) + "\n"
}

func markdownTotals(t totals) string {
	var lines []string
	for _, line := range t.lines(markdown.Text) {
		lines = append(lines, "- "+line.name+": "+line.text)
	}

	return markdown.Paragraphs(t.headline(), strings.Join(lines, "\n"))
}

func markdownGrid(g grid) string {
	header := []string{"Addon"}
	for _, s := range g.Shards {
		header = append(header, strings.TrimSpace(markdown.Code(s.Name)+" "+g.NoteOn(s)))
	}

	table := [][]string{header}
	for _, l := range g.Lines {
		row := []string{markdown.Code(l.Addon)}
		for _, c := range l.Cells {
			row = append(row, markdownCell(c))
		}
		table = append(table, row)
	}

	return markdown.Titled(markdown.Code(g.Environment), markdown.Table(table))
}

// markdownCell gives a problem in bold, and work that is under way in italics.
func markdownCell(c *cell) string {
	if c == nil {
		return ""
	}

	var parts []string
	if c.Version != "" {
		parts = append(parts, markdown.Code(c.Release()))
	}
	if c.OwnPhase() != "" {
		parts = append(parts, markdown.Text(string(c.Phase)))
	}

	switch worst := c.Worst(); {
	case worst.Severity.IsProblem():
		parts = append(parts, "**"+worst.Label+"**")
	case worst.Severity == status.UnderWay:
		parts = append(parts, "_"+worst.Label+"_")
	}
	return strings.Join(parts, " ")
}

func (f fleet) markdownGroups(groups []group) string {
	var blocks []string
	for _, g := range groups {
		blocks = append(blocks, f.markdownGroup(g))
	}
	return markdown.Paragraphs(blocks...)
}

func (f fleet) markdownGroup(g group) string {
	heading := fmt.Sprintf("**%s** (%s). %s.", g.Label, countPlaces(g.Places), markdown.Text(g.Cause))

	var entries []string
	for _, e := range g.Entries {
		text := "- " + f.where(e.Places, markdown.Code)
		if e.Text != "" {
			text += ": " + markdown.Text(e.Text)
		}
		entries = append(entries, text)
	}

	blocks := []string{heading, strings.Join(entries, "\n")}
	if g.Next != "" {
		blocks = append(blocks, "Next: "+markdown.Text(g.Next))
	}
	if len(g.Commands) > 0 {
		blocks = append(blocks, markdown.Fence("sh", strings.Join(g.Commands, "\n")), markdown.AndMore(g.MoreCommands))
	}
	return markdown.Paragraphs(blocks...)
}
