package comment

// This file holds the folded sections at the end of the comment.

import (
	"fmt"
	"strings"

	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/diagram"
	"scoper/internal/output/explain"
	"scoper/internal/output/markdown"
)

// outcome is what a target has to say, and where. Targets with the same one share a line.
type outcome struct {
	kind        *graph.Kind
	addon       string
	environment string
	shard       string

	state   state
	summary string
	output  string
}

func outcomeOf(it *item) outcome {
	return outcome{
		kind:        it.kind,
		addon:       it.Addon,
		environment: it.Environment,
		shard:       it.Shard,
		state:       it.state,
		summary:     it.outcome.Summary,
		output:      it.outcome.Output,
	}
}

// outputs shows what the jobs have to say, the worst first.
func (w *writer) outputs() string {
	items := itemsWhere(worstFirst(w.items), func(it *item) bool {
		hasSummary := it.kind.ShowsSummary && it.outcome.Summary != ""

		isRoutine := w.batches.Of(it.ID) != nil && !it.state.isTrouble()

		return !isRoutine && (hasSummary || it.outcome.Output != "")
	})

	var outcomes grouping[outcome]
	for _, it := range items {
		outcomes.add(outcomeOf(it), it)
	}
	groups, more := markdown.First(w.page, outcomes.groups, markdown.Ordinary)

	var blocks []string
	for _, g := range groups {
		line := fmt.Sprintf("%s %s %s", g.key.state.icon(), w.links(g.items), w.page.Text(g.key.summary))
		blocks = append(blocks, strings.TrimSpace(line))

		if g.key.output != "" {
			blocks = append(blocks, w.page.Fence("diff", g.key.output))
		}
	}
	blocks = append(blocks, markdown.AndMore(more))

	return markdown.Folded("What the jobs did", markdown.Paragraphs(blocks...))
}

// reasons lists each change once, with the chains by which it reaches targets.
func (w *writer) reasons() string {
	var changes []string
	chainsOf := map[string]*grouping[string]{} // by change

	items := w.unbatched()
	for _, batch := range w.batches.All {
		items = append(items, &item{Selected: &batch.Whole})
	}

	for _, it := range items {
		for _, reason := range it.Reasons {
			chain := "<br>→ "
			for _, id := range reason.Via {
				chain += w.page.Code(string(id)) + " → "
			}

			reason.Via = nil
			change := explain.Reason(reason)

			if chainsOf[change] == nil {
				chainsOf[change] = new(grouping[string])
				changes = append(changes, change)
			}
			chainsOf[change].add(chain, it)
		}
	}

	var lines []string
	for _, change := range changes {
		chains, more := markdown.First(w.page, chainsOf[change].groups, markdown.Ordinary)

		line := w.page.Code(change)
		for _, chain := range chains {
			line += chain.key + w.links(chain.items)
		}

		lines = append(lines, strings.TrimSpace(line+" "+markdown.AndMore(more)))
	}

	return markdown.Folded("Why each target is selected", w.page.Bullets(lines, markdown.Ordinary))
}

// previews holds the sections in which kinds show what the merge would do.
func (w *writer) previews() string {
	planned := map[*graph.Kind][]graph.Planned{}
	for _, it := range w.unbatched() {
		planned[it.kind] = append(planned[it.kind], graph.Planned{
			ID:     it.ID,
			Change: graph.Change{Before: it.Before, After: it.After},
			Forced: it.IsForced(),
			URL:    it.url,
		})
	}

	var sections []string
	isShown := map[*graph.View]bool{}

	for _, finder := range w.Plan.Tree.Finders {
		kind := finder.Kind

		if kind.View != nil && !isShown[kind.View] {
			isShown[kind.View] = true
			sections = append(sections, w.diffs(kind.View))
		}
		if kind.Preview != nil && len(planned[kind]) > 0 {
			sections = append(sections, kind.Preview(w.page, planned[kind]))
		}
	}

	return markdown.Paragraphs(sections...)
}

// diagram draws as many of the targets as make a small picture, in the room that
// the pictures of the previews have left.
func (w *writer) diagram() string {
	const (
		maxTargets = 32
		maxBytes   = 2000 // beyond this, summed over the page, GitLab draws only after a click
	)

	// A batch is drawn like one target.
	part := *w.Plan.ForPeople()
	targets := part.Targets

	part.Targets = nil
	for _, batch := range w.batches.All {
		part.Targets = append(part.Targets, batch.Whole)
	}
	part.Targets = append(part.Targets, w.batches.Without(targets)...)
	total := len(part.Targets)

	for count := min(total, maxTargets); count > 0; count /= 2 {
		part.Targets = part.Targets[:count]

		drawn := diagram.OfPlan(&part)
		text := drawn.Mermaid()
		if w.mermaidBytes+len(text) > maxBytes || len(drawn.Edges) == 0 {
			continue
		}

		note := ""
		if count < total {
			note = fmt.Sprintf("These are the first %d of %d targets. `scoper plan -o mermaid` draws them all.", count, total)
		}

		return markdown.Folded("Graph", markdown.Paragraphs(markdown.Fence("mermaid", text), note))
	}

	return ""
}

// skippedTargets counts what the plan leaves out, and lists the reused targets and ignored files.
func (w *writer) skippedTargets() string {
	plan := w.Plan

	reused := w.reusedTargets()

	var ignored []string
	for _, path := range plan.Ignored {
		ignored = append(ignored, w.page.Code(path))
	}

	blocks := []string{"A target is skipped when its inputs have not changed. `scoper why TARGET` names them."}
	if len(reused) > 0 {
		blocks = append(blocks, "These have already passed with the same inputs:", w.page.Bullets(reused, markdown.Ordinary))
	}
	if len(ignored) > 0 {
		blocks = append(blocks, "These changed files affect nothing:", w.page.Bullets(ignored, markdown.Ordinary))
	}

	total := plan.Skipped + len(plan.Work())
	title := fmt.Sprintf("Skipped: %d of %s", plan.Skipped, words.Count(total, "target"))

	return markdown.Folded(title, markdown.Paragraphs(blocks...))
}

// reusedTargets gives a line for each, but only counts those of a kind and pipeline
// that have more than anyone would read.
func (w *writer) reusedTargets() []string {
	type source struct {
		kind     string
		pipeline int64
	}

	counts := map[source]int{}
	for _, r := range w.Plan.Reused {
		counts[source{kind: r.ID.Kind(), pipeline: r.Pipeline}]++
	}

	var lines []string
	isCounted := map[source]bool{}

	for _, r := range w.Plan.Reused {
		from := source{kind: r.ID.Kind(), pipeline: r.Pipeline}
		if isCounted[from] {
			continue
		}

		subject := w.page.Code(string(r.ID))
		if counts[from] > readableLimit {
			isCounted[from] = true
			subject = fmt.Sprintf("%d %s targets", counts[from], w.page.Code(from.kind))
		}

		address := fmt.Sprintf("%s/-/pipelines/%d", w.Job.Project.URL, r.Pipeline)
		lines = append(lines, subject+", in "+markdown.Link(fmt.Sprint("pipeline ", r.Pipeline), address))
	}

	return lines
}
