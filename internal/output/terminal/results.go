package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/run"
)

// Results shows the results of a run: a line for each target, with its findings
// and output, then the skipped rules, and the totals.
func (s Style) Results(results []run.Result) string {
	if len(results) == 0 {
		return "Nothing to run.\n"
	}

	width := len(run.Skipped)
	for _, r := range results {
		width = max(width, len(r.Status))
	}

	var out strings.Builder
	for _, r := range results {
		s.writeResult(&out, r, width)
	}
	out.WriteString("\n")

	skipped := skippedRulesByReason(results)
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		rules := strings.Join(slices.Sorted(slices.Values(skipped[reason])), ", ")
		fmt.Fprintln(&out, s.paint(yellow, fmt.Sprintf("Not judged (%s): %s", reason, rules)))
	}

	fmt.Fprintln(&out, s.paint(bold, resultTotals(results)))

	return out.String()
}

// writeResult writes a target's status and summary on one line. Its findings, the
// rest of its error and its output follow, indented.
func (s Style) writeResult(out *strings.Builder, r run.Result, statusWidth int) {
	firstErrorLine, restOfError, _ := strings.Cut(r.Error, "\n")

	status := s.paint(statusColour(r.Status), fmt.Sprintf("%-*s", statusWidth, statusInWords(r.Status)))
	heading := status + " " + s.paint(plain, string(r.ID))
	if summary := cmp.Or(firstErrorLine, r.UnderWay, r.NotDone, r.Summary); summary != "" {
		heading += "  " + s.paint(faint, summary)
	}
	fmt.Fprintln(out, heading)

	for _, f := range r.Findings {
		fmt.Fprintf(out, "    %s\n", s.paint(severityColour(f.Severity), f.String()))
	}

	details := strings.TrimLeft(restOfError+"\n"+r.Output, "\n")
	for line := range strings.Lines(details) {
		fmt.Fprintf(out, "    %s\n", s.paint(plain, strings.TrimSuffix(line, "\n")))
	}
}

func statusInWords(status run.Status) string { return strings.ReplaceAll(string(status), "-", " ") }

func statusColour(status run.Status) colour {
	switch status {
	case run.Passed:
		return green
	case run.Failed:
		return red
	case run.Blocked, run.UnderWay, run.Held:
		return yellow
	case run.Skipped:
		return faint
	default:
		return plain
	}
}

func severityColour(severity finding.Severity) colour {
	switch severity {
	case finding.Error:
		return red
	case finding.Warning:
		return faint
	default:
		return plain
	}
}

// skippedRulesByReason names each rule once for each reason for which it was skipped.
func skippedRulesByReason(results []run.Result) map[string][]string {
	rules := map[string][]string{}

	for _, r := range results {
		for _, skip := range r.Skipped {
			if !slices.Contains(rules[skip.Reason], skip.Check) {
				rules[skip.Reason] = append(rules[skip.Reason], skip.Check)
			}
		}
	}

	return rules
}

// resultTotals returns a sentence such as "3 passed, 1 failed."
func resultTotals(results []run.Result) string {
	counts := map[run.Status]int{}
	for _, r := range results {
		counts[r.Status]++
	}

	var totals []string
	for _, status := range []run.Status{run.Passed, run.Failed, run.Blocked, run.UnderWay, run.Held, run.Skipped} {
		if counts[status] > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", counts[status], statusInWords(status)))
		}
	}

	return strings.Join(totals, ", ") + "."
}
