package comment

import (
	"fmt"
	"path"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/output/markdown"
)

// writer writes a report once, within the limit of its page.
type writer struct {
	*Report
	items   []*item
	batches affected.Batches
	page    *markdown.Page

	// What the pictures so far have used of GitLab's limits.
	picturesDrawn int
	mermaidBytes  int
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
func (w *writer) link(it *item) string {
	return markdown.Link(w.page.Code(string(it.ID)), it.url)
}

// few is how many names a line has room for.
const few = 6

// links names a few targets, and counts the rest. Siblings count as one name.
func (w *writer) links(items []*item) string {
	var links []string
	rest := items

	for len(rest) > 0 {
		if len(links) == few && w.page.Limit > 0 {
			w.page.Shortened = true

			break
		}

		named := leadingSiblings(rest)
		links = append(links, w.linkSiblings(named))
		rest = rest[len(named):]
	}

	return joinSome(links, len(links)+len(rest))
}

// leadingSiblings returns the first item, and those right after it that are in the same job
// and differ only in a last part of the id, such as a version, that is no addon or place.
func leadingSiblings(items []*item) []*item {
	const (
		minSiblings = 4 // fewer are easy to read in full
		maxSiblings = 16
	)

	first := items[0]
	isSibling := func(it *item) bool {
		endsInOwnName := it.Addon != "" && it.Environment == "" && it.Addon == first.Addon

		return endsInOwnName && it.url == first.url && path.Dir(string(it.ID)) == path.Dir(string(first.ID))
	}

	count := 1
	for count < min(len(items), maxSiblings) && isSibling(items[count]) {
		count++
	}

	if count < minSiblings {
		return items[:1]
	}

	return items[:count]
}

// linkSiblings writes several ids as a shell would: a/b/{1,2}.
func (w *writer) linkSiblings(siblings []*item) string {
	first := siblings[0]
	if len(siblings) == 1 {
		return w.link(first)
	}

	var ends []string
	for _, it := range siblings {
		ends = append(ends, path.Base(string(it.ID)))
	}

	name := path.Dir(string(first.ID)) + "/{" + strings.Join(ends, ",") + "}"

	return markdown.Link(w.page.Code(name), first.url)
}

// joinSome joins the first names of a list that has total entries, and counts the rest.
func joinSome(names []string, total int) string {
	text := strings.Join(names, ", ")
	if total > len(names) {
		text += fmt.Sprintf(" and %d more", total-len(names))
	}

	return text
}
