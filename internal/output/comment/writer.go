package comment

import (
	"fmt"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/output/markdown"
)

// writer writes a report once, within the limit of its page.
type writer struct {
	*Report
	items   []item
	batches affected.Batches
	page    *markdown.Page
}

// write returns the sections in their order. Each is "" when it has nothing to say.
func (w *writer) write() string {
	sections := []string{
		w.verdict(),
		w.hazards(),
		w.table(),
		w.batchSummaries(),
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

// few is how many names a line has room for.
const few = 6

// links names a few targets, and counts the rest.
func (w *writer) links(items []item) string {
	shown := items
	if len(items) > few && w.page.Limit > 0 {
		w.page.Shortened = true
		shown = items[:few]
	}

	links := make([]string, len(shown))
	for i, it := range shown {
		links[i] = w.link(it)
	}

	return joinSome(links, len(items))
}

// joinSome joins the first names of a list that has total entries, and counts the rest.
func joinSome(names []string, total int) string {
	text := strings.Join(names, ", ")
	if total > len(names) {
		text += fmt.Sprintf(" and %d more", total-len(names))
	}

	return text
}
