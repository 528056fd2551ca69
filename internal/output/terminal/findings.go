package terminal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/report"
)

// maxRulesNamed keeps short the line about a file that does not parse, for which
// nearly every rule is skipped.
const maxRulesNamed = 10

// Findings shows a line for each finding, then the skipped rules, and the totals.
func (s Style) Findings(all report.Findings) string {
	if len(all.Targets) == 0 {
		return "No check is affected. --all runs them all.\n"
	}

	lines := s.problemLines(all)
	if len(lines) > 0 {
		lines = append(lines, "")
	}

	for _, line := range skippedRuleLines(all.Skipped) {
		lines = append(lines, s.paint(yellow, line))
	}
	lines = append(lines, s.paint(bold, findingTotals(all)))

	return strings.Join(lines, "\n") + "\n"
}

// problemLines lists the findings, and then the errors that no finding explains.
func (s Style) problemLines(all report.Findings) []string {
	var lines []string

	for _, f := range all.Findings {
		c := plain
		if f.Severity == finding.Error {
			c = red
		}

		lines = append(lines, s.paint(c, f.String()))
	}

	for _, t := range all.Targets {
		if t.Error != "" {
			lines = append(lines, s.paint(red, fmt.Sprintf("%s: %s", t.ID, t.Error)))
		}
	}

	return lines
}

// skippedRuleLines gives a line for each reason for which rules were skipped.
func skippedRuleLines(skipped []report.SkippedRule) []string {
	byReason := map[string][]report.SkippedRule{}
	for _, skip := range skipped {
		byReason[skip.Reason] = append(byReason[skip.Reason], skip)
	}

	var lines []string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		lines = append(lines, skippedRuleLine(reason, byReason[reason]))
	}

	return lines
}

// skippedRuleLine names the rules and targets that share a reason, or counts them if they are many.
func skippedRuleLine(reason string, skipped []report.SkippedRule) string {
	rules := map[string]bool{}
	targets := map[graph.ID]bool{}
	for _, skip := range skipped {
		rules[skip.Check] = true
		targets[skip.Target] = true
	}

	which := words.Count(len(rules), "rule")
	if len(rules) <= maxRulesNamed {
		which = strings.Join(slices.Sorted(maps.Keys(rules)), ", ")
	}

	where := words.Count(len(targets), "target")
	if len(targets) == 1 {
		where = string(skipped[0].Target)
	}

	return fmt.Sprintf("Skipped %s in %s: %s", which, where, reason)
}

func findingTotals(all report.Findings) string {
	errors := len(all.Findings.Errors())
	warnings := len(all.Findings) - errors

	failed := 0
	for _, t := range all.Targets {
		if t.Status.FailsRun() {
			failed++
		}
	}

	return fmt.Sprintf("%s and %s; %d of %s failed.",
		words.Count(errors, "error"), words.Count(warnings, "warning"),
		failed, words.Count(len(all.Targets), "target"))
}
