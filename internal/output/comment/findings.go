package comment

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/output/markdown"
)

// findings lists the errors, then the warnings, each with a link to its line. One that
// several targets report is listed once and, if it has failed them, names them.
func (w *writer) findings() string {
	var all finding.List
	var reporters grouping[string]

	for _, it := range w.items {
		for _, f := range it.outcome.Findings {
			text := f.String()
			if reporters.byKey[text] == nil {
				all = append(all, f)
			}
			reporters.add(text, it)
		}
	}

	linesBySeverity := map[finding.Severity][]string{}
	for _, f := range all.Sorted() {
		place := markdown.Link(w.page.Code(fmt.Sprintf("%s:%d", f.Path, f.Line)), w.fileURL(f.Path, f.Line))
		line := fmt.Sprintf("%s: %s (%s)", place, w.page.Text(f.Message), w.page.Code(f.Check))

		targets := reporters.byKey[f.String()].items
		if f.Severity == finding.Error && len(targets) > 1 {
			line += ", in " + w.links(targets)
		}

		linesBySeverity[f.Severity] = append(linesBySeverity[f.Severity], line)
	}

	errors := linesBySeverity[finding.Error]
	warnings := linesBySeverity[finding.Warning]

	return markdown.Paragraphs(
		markdown.Titled(words.Count(len(errors), "error"), w.page.Bullets(errors, markdown.Important)),
		w.foldedIfLong(words.Count(len(warnings), "warning"), warnings),
	)
}

// foldedIfLong folds a list that would bury all that follows.
func (w *writer) foldedIfLong(title string, lines []string) string {
	const few = 5

	list := w.page.Bullets(lines, markdown.Ordinary)
	if len(lines) > few {
		return markdown.Folded(title, list)
	}

	return markdown.Titled(title, list)
}

// fileURL returns "" where head is not on the server, or the path is too long for the page.
func (w *writer) fileURL(path string, line int) string {
	isOnServer := w.Job.Project.URL != "" && w.commit() != ""
	if !isOnServer || w.page.Clip(path) != path {
		return ""
	}

	escaped := (&url.URL{Path: path}).EscapedPath()

	return fmt.Sprintf("%s/-/blob/%s/%s#L%d", w.Job.Project.URL, w.commit(), escaped, max(line, 1))
}

// skippedRules lists, by reason, the rules that were skipped and so have not passed.
func (w *writer) skippedRules() string {
	var reasons grouping[string]
	rulesByReason := map[string][]string{}

	for _, it := range w.items {
		for _, skip := range it.outcome.Skipped {
			reasons.add(skip.Reason, it)

			rule := w.page.Code(skip.Check)
			if !slices.Contains(rulesByReason[skip.Reason], rule) {
				rulesByReason[skip.Reason] = append(rulesByReason[skip.Reason], rule)
			}
		}
	}

	var lines []string
	for _, g := range reasons.groups {
		rules := strings.Join(rulesByReason[g.key], ", ")
		lines = append(lines, fmt.Sprintf("%s, in %s: %s", rules, words.Count(len(g.items), "target"), w.page.Text(g.key)))
	}

	return w.foldedIfLong("Skipped rules", lines)
}

func (w *writer) countSkippedRules() int {
	rules := map[string]bool{}
	for _, it := range w.items {
		for _, skip := range it.outcome.Skipped {
			rules[skip.Check] = true
		}
	}

	return len(rules)
}
