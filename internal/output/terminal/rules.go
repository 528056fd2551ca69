package terminal

import (
	"cmp"
	"strings"

	"scoper/internal/checks"
	"scoper/internal/format/words"
)

// minSummaryWidth is the narrowest column in which a rule's summary is still easy to read.
const minSummaryWidth = 45

// Rules shows a table with a row for each rule. On a narrow terminal, what a rule
// requires stands below its row.
func (s Style) Rules(rules []checks.Rule) string {
	const gap = 2

	columns := [][]string{{"RULE"}, {"ALIAS"}, {"READS"}, {"SEVERITY"}}
	summaries := []string{"REQUIRES"}

	for _, rule := range rules {
		for i, text := range []string{rule.Name, cmp.Or(rule.Alias, "-"), string(rule.Group), string(rule.Severity)} {
			columns[i] = append(columns[i], text)
		}

		summary := rule.Summary
		if len(rule.Policy) > 0 {
			summary += " (policy: " + strings.Join(rule.Policy, ", ") + ")"
		}
		summaries = append(summaries, summary)
	}

	rows := strings.Split(strings.TrimSuffix(words.Table(columns, gap, 0), "\n"), "\n")
	indent := words.Widest(rows) + gap
	isNarrow := s.Width > 0 && s.Width-indent < minSummaryWidth

	var out strings.Builder
	for i, row := range rows {
		if isNarrow {
			out.WriteString(s.paint(bold, row) + "\n" + s.Wrap(4, "    "+summaries[i]))
		} else {
			out.WriteString(s.Wrap(indent, words.Pad(row, indent)+summaries[i]))
		}
	}

	return out.String()
}
