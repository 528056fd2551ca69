package terminal

import (
	"fmt"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/output/gather"
	"scoper/internal/run"
)

// Findings shows a line for each finding, then the skipped rules, and the totals. If the
// check is of everything, or several addons have findings, those stand under their addons,
// and are counted by rule.
func (s Style) Findings(results []run.Result, isWhole bool) string {
	if len(results) == 0 && isWhole {
		return s.Wrap(0, "No addon has an addon.yaml to check. To validate bundles, run `scoper run --all`.")
	}
	if len(results) == 0 {
		return "No check is affected. --all runs them all.\n"
	}

	all := distinctFindings(results)
	byAddon := gather.By(all, func(f reported) string { return f.addon })
	isSummedUp := isWhole || len(byAddon) > 1

	var out strings.Builder
	for _, ofAddon := range byAddon {
		if isSummedUp {
			out.WriteString(s.addonHeading(ofAddon[0].addon) + "  " + s.paint(faint, severityTotals(ofAddon)) + "\n")
		}
		out.WriteString(s.findingLines(ofAddon) + "\n")
	}

	out.WriteString(paragraph(s.lines(red, errorsOfTargets(results))))

	if isSummedUp {
		out.WriteString(paragraph(s.skippedRules(results)))
		out.WriteString(s.findingsByRule(all, nil))
	} else {
		out.WriteString(s.skippedRules(results))
	}

	return out.String() + s.lines(bold, []string{findingTotals(all, results)})
}

// findingLines lists findings in file order. Each starts its line, where editors look for a path.
func (s Style) findingLines(findings []reported) string {
	var list finding.List
	for _, f := range findings {
		list = append(list, f.Finding)
	}

	var out strings.Builder
	for _, f := range list.Sorted() {
		c := plain
		if f.Severity == finding.Error {
			c = red
		}

		out.WriteString(s.Wrap(4, s.paint(c, f.String())))
	}

	return out.String()
}

// errorsOfTargets lists the errors that no finding explains.
func errorsOfTargets(results []run.Result) []string {
	var lines []string
	for _, r := range results {
		if r.Error != "" {
			lines = append(lines, fmt.Sprintf("%s: %s", r.ID, r.Error))
		}
	}

	return lines
}

func findingTotals(all []reported, results []run.Result) string {
	errors := countErrors(all)

	failed := 0
	for _, r := range results {
		if r.Status.FailsRun() {
			failed++
		}
	}

	return fmt.Sprintf("%s and %s; %s of %s failed.",
		words.Count(errors, "error"), words.Count(len(all)-errors, "warning"),
		words.Number(failed), words.Count(len(results), "target"))
}
