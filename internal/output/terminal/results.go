package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/run"
)

// Results shows the results of a run: a line for each target, with its findings
// and output, then the skipped rules, and the totals. A finding that several targets
// report stands under the first.
func (s Style) Results(results []run.Result) string {
	if len(results) == 0 {
		return "Nothing to run.\n"
	}

	list := s.newResultList(results)
	for _, r := range results {
		list.add(r)
	}

	return list.String() + "\n" + s.lines(yellow, notJudged(results)) + s.lines(bold, []string{resultTotals(results)})
}

// resultList writes results one below the other.
type resultList struct {
	strings.Builder
	style       Style
	statusWidth int
	// shownUnder holds the target under which each finding stands, by its text.
	shownUnder map[string]graph.ID
}

func (s Style) newResultList(results []run.Result) *resultList {
	width := len(run.Skipped)
	for _, r := range results {
		width = max(width, len(r.Status))
	}

	return &resultList{style: s, statusWidth: width, shownUnder: map[string]graph.ID{}}
}

// add writes a target's status and summary on one line. Its findings, the
// rest of its error and its output follow, indented.
func (l *resultList) add(r run.Result) {
	firstErrorLine, restOfError, _ := strings.Cut(r.Error, "\n")

	l.addHeading(r.Status, string(r.ID), cmp.Or(firstErrorLine, r.UnderWay, r.NotDone, r.Summary))
	l.addFindings(r)

	details := strings.TrimLeft(restOfError+"\n"+r.Output, "\n")
	for line := range strings.Lines(details) {
		l.addDetail(plain, strings.TrimSuffix(line, "\n"))
	}
}

func (l *resultList) addHeading(status run.Status, subject, summary string) {
	heading := l.style.paint(statusColour(status), fmt.Sprintf("%-*s", l.statusWidth, statusInWords(status)))
	heading += " " + l.style.paint(plain, subject)
	if summary != "" {
		heading += "  " + l.style.paint(faint, summary)
	}

	fmt.Fprintln(l, heading)
}

func (l *resultList) addDetail(c colour, line string) {
	fmt.Fprintf(l, "    %s\n", l.style.paint(c, line))
}

// addFindings writes the findings that are news, and says where the target's other errors stand.
func (l *resultList) addFindings(r run.Result) {
	errorsUnder := map[graph.ID]int{}

	for _, f := range r.Findings {
		text := f.String()
		earlier, isShown := l.shownUnder[text]

		switch {
		case !isShown:
			l.shownUnder[text] = r.ID
			l.addDetail(severityColour(f.Severity), text)
		case f.Severity == finding.Error && earlier != r.ID:
			errorsUnder[earlier]++
		}
	}

	for _, id := range slices.Sorted(maps.Keys(errorsUnder)) {
		l.addDetail(red, fmt.Sprintf("%s shown above, under %s", counted(errorsUnder[id], "error"), id))
	}
}

// lines paints each line, and ends it.
func (s Style) lines(c colour, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		fmt.Fprintln(&out, s.paint(c, line))
	}

	return out.String()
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

// notJudged gives a line for each reason for which rules were skipped, with those rules.
func notJudged(results []run.Result) []string {
	rules := map[string][]string{}

	for _, r := range results {
		for _, skip := range r.Skipped {
			if !slices.Contains(rules[skip.Reason], skip.Check) {
				rules[skip.Reason] = append(rules[skip.Reason], skip.Check)
			}
		}
	}

	var lines []string
	for _, reason := range slices.Sorted(maps.Keys(rules)) {
		slices.Sort(rules[reason])
		lines = append(lines, fmt.Sprintf("Not judged (%s): %s", reason, strings.Join(rules[reason], ", ")))
	}

	return lines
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
