package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/run"
)

const (
	findingsVersion = 1
	// mostRulesNamed keeps the line about a file that does not parse short.
	mostRulesNamed = 10
)

// Findings is what the targets of a run found, as `check -o json` prints it.
type Findings struct {
	Version int `json:"version"`
	// Findings are in file order. One that several targets make is listed once.
	Findings finding.List   `json:"findings"`
	Skipped  []SkippedRule  `json:"skipped"`
	Targets  []TargetStatus `json:"targets"`
}

// SkippedRule is a rule that a target could not judge.
type SkippedRule struct {
	Target graph.ID `json:"target"`
	finding.Skip
}

// TargetStatus is how a target ended.
type TargetStatus struct {
	ID     graph.ID   `json:"id"`
	Status run.Status `json:"status"`
	Error  string     `json:"error,omitempty"`
}

// FindingsOf gathers the findings of results.
func FindingsOf(results []run.Result) Findings {
	all := Findings{findingsVersion, finding.List{}, []SkippedRule{}, []TargetStatus{}}
	for _, r := range results {
		all.Findings = append(all.Findings, r.Findings...)
		all.Targets = append(all.Targets, TargetStatus{r.ID, r.Status, r.Error})
		for _, skip := range r.Skipped {
			all.Skipped = append(all.Skipped, SkippedRule{r.ID, skip})
		}
	}
	all.Findings = all.Findings.Sorted()
	return all
}

// Findings returns a line for each finding, then what was not judged, and the totals.
func (s Style) Findings(all Findings) string {
	if len(all.Targets) == 0 {
		return "No check is affected. --all runs them all.\n"
	}
	var lines []string
	for _, f := range all.Findings {
		lines = append(lines, s.paint(map[finding.Severity]colour{finding.Error: red}[f.Severity], f.String()))
	}
	failed := 0
	for _, t := range all.Targets {
		if t.Status.Bad() {
			failed++
		}
		if t.Error != "" {
			lines = append(lines, s.paint(red, fmt.Sprintf("%s: %s", t.ID, t.Error)))
		}
	}
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	for _, line := range skipLines(all.Skipped) {
		lines = append(lines, s.paint(yellow, line))
	}
	errors := len(all.Findings.Errors())
	totals := fmt.Sprintf("%s and %s; %d of %s failed.", words.Count(errors, "error"), words.Count(len(all.Findings)-errors, "warning"), failed, words.Count(len(all.Targets), "target"))
	return strings.Join(append(lines, s.paint(bold, totals)), "\n") + "\n"
}

// skipLines gives a line for each reason.
func skipLines(skipped []SkippedRule) []string {
	byReason := map[string][]SkippedRule{}
	for _, skip := range skipped {
		byReason[skip.Reason] = append(byReason[skip.Reason], skip)
	}
	var lines []string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		rules, targets := map[string]bool{}, map[graph.ID]bool{}
		for _, skip := range byReason[reason] {
			rules[skip.Check], targets[skip.Target] = true, true
		}
		which, where := words.Count(len(rules), "rule"), words.Count(len(targets), "target")
		if len(rules) <= mostRulesNamed {
			which = strings.Join(slices.Sorted(maps.Keys(rules)), ", ")
		}
		if len(targets) == 1 {
			where = string(byReason[reason][0].Target)
		}
		lines = append(lines, fmt.Sprintf("Skipped %s in %s: %s", which, where, reason))
	}
	return lines
}
