// Package comment writes the report that a merge request shows: what a change
// will do to the fleet, and what has become of it.
//
// Whatever comes from the repository, from a result or from GitLab passes through
// package markdown, so that it stays text.
package comment

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/output/markdown"
	"scoper/internal/pipeline"
	"scoper/internal/run"
	"scoper/internal/target"
)

// Report is a plan and what is known of its work.
type Report struct {
	Plan     *affected.Plan
	Pipeline *pipeline.Pipeline
	// Job is the CI job that reports. It supplies the links.
	Job gitlab.Job
	// Final says that the jobs have ended, so that a missing result is news.
	Final bool

	results map[target.ID]run.Result
	jobs    map[string]gitlab.PipelineJob // by name
}

// readable is the longest list in a comment that has room for it.
const readable = 64

// Full returns the report with nothing left out.
func (r *Report) Full() string { return (&writer{Report: r, items: r.items()}).write() }

// Fitted returns the report in at most limit bytes, given a limit of some tens
// of thousands. If it leaves anything out, it says so and links to fullURL.
func (r *Report) Fitted(limit int, fullURL string) string {
	items := r.items()
	for most := readable; ; most /= 2 {
		w := &writer{Report: r, items: items, most: most}
		text := w.write()
		if w.shortened {
			text += "\nThis comment is shortened. The " + markdown.Link("full report", fullURL) + " is among the job's artifacts.\n"
		}
		if len(text) <= limit || most == 1 {
			return text
		}
	}
}

// writer writes a report once.
type writer struct {
	*Report
	items []item
	// most bounds each list, and with it each text. 0 is no bound.
	most      int
	shortened bool
}

func (w *writer) write() string {
	sections := []func() string{w.verdict, w.dangers, w.table, w.trouble, w.people, w.findings, w.unjudged, w.outputs, w.reasons}
	// After the merge, the review's own section still shows these.
	if w.Plan.Origin.Purpose != affected.Release {
		sections = append(sections, w.diffs, w.migrations, w.graph)
	}
	var blocks []string
	for _, section := range append(sections, w.skipped) {
		blocks = append(blocks, section())
	}
	return paragraphs(blocks...) + "\n"
}

// paragraphs joins the blocks that are not empty.
func paragraphs(blocks ...string) string {
	return strings.Join(slices.DeleteFunc(blocks, func(b string) bool { return b == "" }), "\n\n")
}

// titled and folded return nothing for an empty body.
func titled(title, body string) string {
	if body == "" {
		return ""
	}
	return "#### " + title + "\n\n" + body
}

func folded(summary, body string) string {
	if body == "" {
		return ""
	}
	return markdown.Details(summary, body)
}

// first keeps as many values as are shown, and counts the rest. A list that
// matters more has a greater weight.
func first[T any](w *writer, values []T, weight int) (kept []T, more int) {
	if w.most == 0 || len(values) <= w.most*weight {
		return values, 0
	}
	w.shortened = true
	return values[:w.most*weight], len(values) - w.most*weight
}

func andMore(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("… and %d more.", count)
}

// bullets lists lines of Markdown.
func (w *writer) bullets(lines []string, weight int) string {
	kept, more := first(w, lines, weight)
	if len(kept) == 0 {
		return ""
	}
	return paragraphs("- "+strings.Join(kept, "\n- "), andMore(more))
}

// clip bounds a text that is not yet escaped.
func (w *writer) clip(text string) string {
	if longest := 200 + 30*w.most; w.most > 0 && len(text) > longest {
		w.shortened = true
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

func (w *writer) text(message string) string { return markdown.Text(w.clip(message)) }
func (w *writer) code(name string) string    { return markdown.Code(w.clip(name)) }

// fence shows the first lines of a text as a code block.
func (w *writer) fence(language, text string) string {
	lines, more := first(w, strings.Split(strings.TrimRight(text, "\n"), "\n"), 5)
	for i, line := range lines {
		lines[i] = w.clip(line)
	}
	return paragraphs(markdown.Fence(language, strings.Join(lines, "\n")), strings.Replace(andMore(more), "more", "more lines", 1))
}

// name links a target to its job.
func (w *writer) name(it item) string { return markdown.Link(w.code(string(it.ID)), it.url) }

// names lists a few targets, and counts the rest.
func (w *writer) names(items []item) string {
	const few = 6
	var names []string
	for i, it := range items {
		if i == few && w.most > 0 {
			w.shortened = true
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(items)-few)
		}
		names = append(names, w.name(it))
	}
	return strings.Join(names, ", ")
}

// group is the items that have something in common.
type group[K comparable] struct {
	key   K
	items []item
}

// groupBy files each item once under each of its keys, in the order in which they first occur.
func groupBy[K comparable](items []item, keys func(item) []K) []group[K] {
	var groups []group[K]
	index := map[K]int{}
	for _, it := range items {
		for _, key := range keys(it) {
			if _, known := index[key]; !known {
				index[key], groups = len(groups), append(groups, group[K]{key: key})
			}
			if g := &groups[index[key]]; len(g.items) == 0 || g.items[len(g.items)-1].ID != it.ID {
				g.items = append(g.items, it)
			}
		}
	}
	return groups
}

// worstFirst returns a sorted copy.
func worstFirst(items []item) []item {
	return slices.SortedStableFunc(slices.Values(items), func(a, b item) int { return int(a.state - b.state) })
}

func byState(items []item) []group[state] {
	return groupBy(worstFirst(items), func(it item) []state { return []state{it.state} })
}
