package terminal

import (
	"fmt"
	"strings"

	"scoper/internal/graph"
	"scoper/internal/output/diff"
)

// Diffs shows a unified diff for each target, under the target's line of the plan.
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
	fmt.Fprintln(out, s.paint(bold, fmt.Sprintf("%s (%s)", d.Target.ID, d.Target.Change)))

	if d.Note != "" {
		fmt.Fprintf(out, "  %s\n", s.paint(yellow, d.Note))
	}
	for line := range strings.Lines(d.Errors) {
		fmt.Fprintf(out, "  %s\n", s.paint(plain, strings.TrimSuffix(line, "\n")))
	}

	if d.Hunks == "" {
		return
	}

	fmt.Fprintln(out, s.paint(bold, "--- "+fileLabel("a/", d.Target.Before)))
	fmt.Fprintln(out, s.paint(bold, "+++ "+fileLabel("b/", d.Target.After)))

	for line := range strings.Lines(d.Hunks) {
		fmt.Fprintln(out, s.paint(diffColours[line[0]], strings.TrimSuffix(line, "\n")))
	}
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
