package comment

import (
	"fmt"
	"strings"

	"scoper/internal/output/markdown"
)

// writer writes a report once, within the limit of its page.
type writer struct {
	*Report
	items []item
	page  *markdown.Page
}

// write returns the sections in their order. Each is "" when it has nothing to say.
func (w *writer) write() string {
	sections := []string{
		w.verdict(),
		w.hazards(),
		w.table(),
		w.notPassed(),
		w.waitingForPeople(),
		w.findings(),
		w.skippedRules(),
		w.outputs(),
		w.reasons(),
	}

	// After the merge, the review's own part of the comment still shows these.
	if !w.isAfterMerge() {
		sections = append(sections, w.previews(), w.diagram())
	}

	sections = append(sections, w.skippedTargets())

	return markdown.Paragraphs(sections...) + "\n"
}

// link names a target, and links it to its job.
func (w *writer) link(it item) string {
	return markdown.Link(w.page.Code(string(it.ID)), it.url)
}

// links names a few targets, and counts the rest.
func (w *writer) links(items []item) string {
	const few = 6

	rest := ""
	if len(items) > few && w.page.Limit > 0 {
		w.page.Shortened = true
		rest = fmt.Sprintf(" and %d more", len(items)-few)
		items = items[:few]
	}

	links := make([]string, len(items))
	for i, it := range items {
		links[i] = w.link(it)
	}

	return strings.Join(links, ", ") + rest
}
