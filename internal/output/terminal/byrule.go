package terminal

// This file sums up the findings of a whole run by their rules.

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/gather"
	"scoper/internal/run"
)

// reported is a finding, with the first target that reports it.
type reported struct {
	finding.Finding
	target graph.ID
	addon  string
	// alike is set for an example. It counts the other warnings that the example stands for.
	alike int
}

// distinctFindings returns each finding once, however many targets report it.
func distinctFindings(results []run.Result) []reported {
	var all []reported
	isSeen := map[string]bool{}

	for _, r := range results {
		for _, f := range r.Findings {
			text := f.String()
			if !isSeen[text] {
				isSeen[text] = true
				all = append(all, reported{Finding: f, target: r.ID, addon: r.Addon})
			}
		}
	}

	return all
}

func byRule(all []reported) [][]reported {
	return gather.LargestFirst(all, func(f reported) string { return f.Check })
}

// chooseExamples returns a warning for each of the most frequent things that each rule says.
func chooseExamples(all []reported) []reported {
	warnings := slices.DeleteFunc(slices.Clone(all), func(f reported) bool { return f.Severity == finding.Error })

	var examples []reported
	for _, ofRule := range byRule(warnings) {
		groups := gather.LargestFirst(ofRule, func(f reported) string { return gist(f.Message) })

		for _, alike := range groups[:min(len(groups), maxExamples)] {
			example := alike[0]
			example.alike = len(alike) - 1
			examples = append(examples, example)
		}
	}

	return examples
}

// findingsByRule gives each rule a line, the most frequent first, with its examples below.
func (s Style) findingsByRule(all, examples []reported) string {
	if len(all) == 0 {
		return ""
	}

	rules := byRule(all)

	width := 0
	for _, ofRule := range rules {
		width = max(width, len(ofRule[0].Check))
	}

	var out strings.Builder
	fmt.Fprintln(&out, s.paint(bold, "Findings by rule:"))

	for _, ofRule := range rules {
		rule := ofRule[0].Check
		out.WriteString(s.Wrap(width+4, "  "+words.Pad(s.paint(plain, rule), width+2)+ruleTotals(ofRule)))

		for _, example := range examples {
			if example.Check == rule {
				out.WriteString(s.Wrap(8, "      "+s.paint(faint, andMoreLikeIt(example.String(), example.alike))))
			}
		}
	}

	return out.String() + "\n"
}

// ruleTotals returns words such as "2 errors and 1,200 warnings in 31 addons".
func ruleTotals(ofRule []reported) string {
	addons := map[string]bool{}
	for _, f := range ofRule {
		if f.addon != "" {
			addons[f.addon] = true
		}
	}

	text := severityTotals(ofRule)
	if len(addons) > 0 {
		text += " in " + words.Count(len(addons), "addon")
	}

	return text
}

// severityTotals returns words such as "2 errors and 1 warning", or "1 warning".
func severityTotals(findings []reported) string {
	errors := countErrors(findings)

	var counts []string
	if errors > 0 {
		counts = append(counts, words.Count(errors, "error"))
	}
	if errors < len(findings) {
		counts = append(counts, words.Count(len(findings)-errors, "warning"))
	}

	return strings.Join(counts, " and ")
}

func countErrors(findings []reported) int {
	count := 0
	for _, f := range findings {
		if f.Severity == finding.Error {
			count++
		}
	}

	return count
}
