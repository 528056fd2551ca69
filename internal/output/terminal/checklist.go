package terminal

import (
	"fmt"
	"strings"

	"scoper/internal/format/words"
	"scoper/internal/output/checklist"
)

const (
	// checklistIndent is where the names of a checklist's lines begin.
	checklistIndent = "             "
	// maxNameColumn keeps one long name from pushing every message to the right.
	maxNameColumn = 24
)

// Checklist shows each line under the heading of its section, and then the totals.
// Neighbours that have the same fix share it.
func (s Style) Checklist(list checklist.List) string {
	var out strings.Builder
	width := nameColumn(list.Lines)

	for i, line := range list.Lines {
		if i == 0 || list.Lines[i-1].Section != line.Section {
			fmt.Fprintln(&out, s.paint(bold, line.Section))
		}

		s.writeCheck(&out, line, width)

		var next checklist.Line
		if i+1 < len(list.Lines) {
			next = list.Lines[i+1]
		}

		endsSection := next.Section != line.Section
		sharesFix := !endsSection && next.Fix == line.Fix && next.Status == line.Status
		if line.Fix != "" && !sharesFix {
			s.writeFix(&out, line)
		}
		if endsSection {
			out.WriteString("\n")
		}
	}

	fmt.Fprintln(&out, s.paint(bold, checklistTotals(list)))

	return out.String()
}

func nameColumn(lines []checklist.Line) int {
	width := 0
	for _, line := range lines {
		width = max(width, words.Width(line.Name))
	}

	return min(width, maxNameColumn)
}

func (s Style) writeCheck(out *strings.Builder, line checklist.Line, width int) {
	statusColour := yellow
	messageColour := faint

	switch line.Status {
	case checklist.Passed:
		statusColour = green
	case checklist.Failed:
		statusColour = red
		messageColour = plain
	}

	status := words.Pad("  "+s.paint(statusColour, string(line.Status)), len(checklistIndent))
	name := words.Pad(s.paint(plain, line.Name), width) + "  "
	out.WriteString(s.Wrap(len(checklistIndent)+width+2, status+name+s.paint(messageColour, line.Message)))

	for _, detail := range line.Details {
		out.WriteString(s.Wrap(len(checklistIndent)+4, checklistIndent+"  "+s.paint(messageColour, "- "+detail)))
	}
}

// writeFix writes a fix, whose later lines are text to copy.
func (s Style) writeFix(out *strings.Builder, line checklist.Line) {
	label := "Fix: "
	if line.Status == checklist.Unchecked {
		label = "To check: "
	}

	lines := strings.Split(line.Fix, "\n")
	start := checklistIndent + "  " + label
	out.WriteString(s.Wrap(len(start), start+s.paint(plain, lines[0])))

	for _, text := range lines[1:] {
		fmt.Fprintf(out, "%s  %s\n", checklistIndent, s.paint(plain, text))
	}
}

// checklistTotals returns a sentence such as "9 passed, 1 failed, 2 could not be checked."
func checklistTotals(list checklist.List) string {
	totals := fmt.Sprintf("%d passed", list.Count(checklist.Passed))

	if failed := list.Count(checklist.Failed); failed > 0 {
		totals += fmt.Sprintf(", %d failed", failed)
	}
	if unchecked := list.Count(checklist.Unchecked); unchecked > 0 {
		totals += fmt.Sprintf(", %d could not be checked", unchecked)
	}

	return totals + "."
}
