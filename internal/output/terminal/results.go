package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"scoper/internal/finding"
	"scoper/internal/format/words"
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

	return list.String() + "\n" + s.skippedRules(results) + s.lines(bold, []string{resultTotals(results)})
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

	l.WriteString(l.style.Details("    ", strings.TrimLeft(restOfError+"\n"+r.Output, "\n")))
}

// addHeading puts the summary beside the subject if it fits there, and otherwise below it.
func (l *resultList) addHeading(status run.Status, subject, summary string) {
	heading := l.style.paint(statusColour(status), fmt.Sprintf("%-*s", l.statusWidth, statusInWords(status)))
	heading += " " + l.style.paint(plain, subject)
	if summary == "" {
		fmt.Fprintln(l, heading)
		return
	}

	summary = l.style.paint(faint, summary)
	if line := heading + "  " + summary; l.style.fits(line) {
		fmt.Fprintln(l, line)
		return
	}

	indent := l.statusWidth + 1
	l.WriteString(heading + "\n" + l.style.Wrap(indent, words.Pad("", indent)+summary))
}

func (l *resultList) addDetail(c colour, line string) {
	l.WriteString(l.style.Wrap(6, "    "+l.style.paint(c, line)))
}

// Details indents text that mixes sentences with diffs and commands, and wraps the sentences.
// Only those start their lines with a letter.
func (s Style) Details(indent, text string) string {
	var out strings.Builder

	for line := range strings.Lines(text) {
		first, _ := utf8.DecodeRuneInString(line)
		line = indent + s.paint(plain, strings.TrimSuffix(line, "\n"))

		if unicode.IsLetter(first) {
			out.WriteString(s.Wrap(len(indent)+2, line))
		} else {
			out.WriteString(line + "\n")
		}
	}

	return out.String()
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
		l.addDetail(red, fmt.Sprintf("%s shown above, under %s", words.Count(errorsUnder[id], "error"), id))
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

// resultTotals returns a sentence such as "3 passed, 1 failed."
func resultTotals(results []run.Result) string {
	counts := map[run.Status]int{}
	for _, r := range results {
		counts[r.Status]++
	}

	var totals []string
	for _, status := range []run.Status{run.Passed, run.Failed, run.Blocked, run.UnderWay, run.Held, run.Skipped} {
		if counts[status] > 0 {
			totals = append(totals, words.Number(counts[status])+" "+statusInWords(status))
		}
	}

	return strings.Join(totals, ", ") + "."
}
