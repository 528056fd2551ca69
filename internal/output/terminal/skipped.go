package terminal

// This file says once which rules were skipped, and why.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/gather"
	"scoper/internal/run"
)

// maxRulesNamed keeps short the line about a file that does not parse, for which
// nearly every rule is skipped.
const maxRulesNamed = 10

// skippedRule is one rule that one target has skipped.
type skippedRule struct {
	finding.Skip
	target graph.ID
}

// skippedRules gives a line for each kind of reason. All the rules that an error has kept
// from running share one, since those errors are listed already.
func (s Style) skippedRules(results []run.Result) string {
	var all []skippedRule
	for _, r := range results {
		for _, skip := range r.Skipped {
			all = append(all, skippedRule{Skip: skip, target: r.ID})
		}
	}

	// Reasons are few beside skips, and finding a gist is slow.
	byReason := gather.By(all, func(skip skippedRule) string { return skip.Reason })
	kindOf := func(same []skippedRule) string {
		if same[0].AfterError {
			return ""
		}

		return gist(same[0].Reason)
	}

	var lines []string
	for _, alike := range gather.By(byReason, kindOf) {
		lines = append(lines, skippedRuleLine(alike))
	}

	return s.lines(yellow, lines)
}

// skippedRuleLine names the rules and targets of some reasons, or counts them if they are many.
func skippedRuleLine(byReason [][]skippedRule) string {
	rules := map[string]bool{}
	targets := map[graph.ID]bool{}
	for _, skip := range slices.Concat(byReason...) {
		rules[skip.Check] = true
		targets[skip.target] = true
	}

	first := byReason[0][0]

	which := words.Count(len(rules), "rule")
	if len(rules) <= maxRulesNamed {
		which = strings.Join(slices.Sorted(maps.Keys(rules)), ", ")
	}

	where := words.Count(len(targets), "target")
	if len(targets) == 1 {
		where = string(first.target)
	}

	why := andMoreLikeIt(first.Reason, len(byReason)-1)
	if first.AfterError && len(byReason) > 1 {
		why = "the fields that they read have errors"
	}

	return fmt.Sprintf("Skipped %s in %s: %s", which, where, why)
}
