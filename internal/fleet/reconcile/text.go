package reconcile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/fleet/rollout"
)

// stateWords are the first words of a report's lines.
var stateWords = map[rollout.State]string{
	rollout.Done:    "done",
	rollout.Retry:   "waiting",
	rollout.Refused: "refused",
	rollout.Failed:  "failed",
}

// Lines has one for each problem, and for each step's outcome. An addon's shards share a
// line where they have the same.
func (r Report) Lines() []string {
	var lines []string
	for _, problem := range r.Problems {
		lines = append(lines, fmt.Sprintf("%-7s %s/%s: %s", "failed", problem.Environment, problem.Shard, problem.Message))
	}

	type outcome struct{ what, text string }
	var outcomes []outcome
	shards := map[outcome][]string{}

	for _, action := range r.Actions {
		what := fmt.Sprintf("%-7s %s of %s in %s", stateWords[action.State], action.Name, action.Addon, action.Environment)
		o := outcome{what: what, text: action.text()}

		if shards[o] == nil {
			outcomes = append(outcomes, o)
		}
		if !slices.Contains(shards[o], action.Shard) {
			shards[o] = append(shards[o], action.Shard)
		}
	}

	for _, o := range outcomes {
		lines = append(lines, fmt.Sprintf("%s on %s: %s", o.what, strings.Join(shards[o], ", "), o.text))
	}
	for i, line := range lines {
		lines[i] = finding.Printable(line)
	}
	return lines
}

func (a Action) text() string {
	refusal, isRefused := errors.AsType[*rollout.Refusal](a.Err)
	if isRefused && refusal.Reason == rollout.Unsupported && a.Name != rollout.DeployAction {
		return "it cannot be migrated: " + strings.Join(append([]string{refusal.Message}, refusal.Details...), "; ")
	}

	text := a.Report.Summary
	if a.Err != nil {
		text = a.Err.Error()
	}

	if len(a.Report.Notes) > 0 {
		notes := rollout.JoinFirstFew(a.Report.Notes)
		text += " (note: " + strings.ReplaceAll(notes, "\n", " ") + ")"
	}
	return text
}

// Totals counts the steps by how they have ended.
func (r Report) Totals() string {
	counts := map[rollout.State]int{}
	for _, action := range r.Actions {
		counts[action.State]++
	}
	counts[rollout.Failed] += len(r.Problems)

	var totals []string
	for state := rollout.Done; state <= rollout.Failed; state++ {
		if counts[state] > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", counts[state], stateWords[state]))
		}
	}

	if len(totals) == 0 {
		return "Nothing is due."
	}
	return strings.Join(totals, ", ") + "."
}
