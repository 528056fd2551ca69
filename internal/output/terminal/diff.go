package terminal

import (
	"fmt"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/output/diff"
)

// Diffs shows a unified diff for each target, under a line that says what becomes of it.
// Targets that share a diff each have their line above it.
func (s Style) Diffs(diffs []diff.Diff) string {
	var out strings.Builder

	for i, d := range diffs {
		if i > 0 {
			out.WriteString("\n")
		}
		s.writeDiff(&out, d)
	}

	return out.String()
}

func (s Style) writeDiff(out *strings.Builder, d diff.Diff) {
	fmt.Fprintln(out, s.paint(bold, diffHeading(d.Target)))
	for _, t := range d.Also {
		fmt.Fprintln(out, s.paint(bold, diffHeading(t)))
	}

	if d.Note != "" {
		out.WriteString(s.Wrap(2, "  "+s.paint(yellow, d.Note)))
	}
	out.WriteString(s.Details("  ", d.Errors))

	if d.Hunks == "" {
		return
	}

	fmt.Fprintln(out, s.paint(bold, "--- "+fileLabel("a/", d.Target.Before)))
	fmt.Fprintln(out, s.paint(bold, "+++ "+fileLabel("b/", d.Target.After)))

	for line := range strings.Lines(d.Hunks) {
		fmt.Fprintln(out, s.paint(diffColours[line[0]], strings.TrimSuffix(line, "\n")))
	}
}

// diffHeading starts with no character that a line of a hunk starts with.
func diffHeading(t affected.Selected) string {
	heading := string(t.ID)

	switch {
	case t.RenamedTo != "":
		heading += fmt.Sprintf("  (renamed to %s)", t.RenamedTo)
	case t.Change == affected.Renamed:
		heading += fmt.Sprintf("  (renamed from %s)", t.Before.ID)
	case t.Change != affected.Modified:
		heading += fmt.Sprintf("  (%s)", t.Change)
	}

	if release := t.ReleaseChange(); release != "" {
		heading += "  " + release
	}

	return heading
}

// diffColours goes by the first character of a hunk's line.
var diffColours = map[byte]colour{'@': cyan, '-': red, '+': green}

// fileLabel names one side as git would, so that tools which read diffs can read these.
func fileLabel(prefix string, t *graph.Target) string {
	if t == nil {
		return "/dev/null"
	}

	return prefix + string(t.ID)
}
