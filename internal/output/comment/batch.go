package comment

// This file holds what the comment says of a batch, in place of its many targets.

import (
	"fmt"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/output/markdown"
	"scoper/internal/pipeline"
)

// unbatched returns the items that are shown one by one.
func (w *writer) unbatched() []*item {
	return itemsWhere(w.items, func(it *item) bool { return w.batches.Of(it.ID) == nil })
}

func (w *writer) itemsOf(batch *affected.Batch) []*item {
	return itemsWhere(w.items, func(it *item) bool { return w.batches.Of(it.ID) == batch })
}

// batchSummaries gives each batch a section, with its kind's words.
func (w *writer) batchSummaries() string {
	var sections []string

	for _, batch := range w.batches.All {
		var blocks, exceptions []string
		for _, line := range batch.Lines {
			blocks = append(blocks, w.page.Text(line))
		}
		for _, exception := range batch.Exceptions {
			exceptions = append(exceptions, w.page.Code(exception.Addon)+": "+w.page.Text(exception.Why))
		}
		blocks = append(blocks, w.page.Bullets(exceptions, markdown.Important))

		sections = append(sections, markdown.Titled(w.page.Code(string(batch.Name)), markdown.Paragraphs(blocks...)))
	}

	return markdown.Paragraphs(sections...)
}

// batchCauses explains what has not passed in a batch. An addon gets its worst cause
// only, and the exceptions get none for having nothing to do.
func (w *writer) batchCauses(batch *affected.Batch) []string {
	isExplained := map[string]bool{}
	isException := map[string]bool{}
	for _, exception := range batch.Exceptions {
		isException[exception.Addon] = true
	}

	var causes grouping[cause]
	for _, it := range worstFirst(w.itemsOf(batch)) {
		why := causeOf(it)
		isExpected := isException[it.Addon] && it.state == notDone

		if why.note != "" && !isExpected && !isExplained[it.Addon] {
			isExplained[it.Addon] = true
			causes.add(why, it)
		}
	}

	// Causes that name clusters or targets differ for every addon.
	var lines []string
	for _, g := range causes.groups[:min(len(causes.groups), few)] {
		subject := w.link(g.items[0])
		if others := len(g.items) - 1; others > 0 {
			subject += " and " + words.Count(others, "more addon")
		}

		lines = append(lines, w.causeLine(subject, g.key))
	}

	var rest []*item
	for _, g := range causes.groups[len(lines):] {
		rest = append(rest, g.items...)
	}
	for _, g := range byState(rest) {
		lines = append(lines, fmt.Sprintf("%s Also %s: %s", g.key.icon(), w.label(g.key), w.links(g.items)))
	}

	return lines
}

// batchOfJob returns the batch that holds all the targets of a job, or nil.
func (w *writer) batchOfJob(job *pipeline.Job) *affected.Batch {
	if len(job.Targets) == 0 {
		return nil
	}

	batch := w.batches.Of(job.Targets[0].ID)
	for _, t := range job.Targets {
		if w.batches.Of(t.ID) != batch {
			return nil
		}
	}

	return batch
}

// startBatchJobs asks for those of the due jobs that belong to a batch, in one line or none.
func (w *writer) startBatchJobs(batch *affected.Batch, due []*pipeline.Job) []string {
	jobs := slices.DeleteFunc(slices.Clone(due), func(job *pipeline.Job) bool { return w.batchOfJob(job) != batch })
	if len(jobs) == 0 {
		return nil
	}

	const shown = 2

	var links []string
	for _, job := range jobs[:min(len(jobs), shown)] {
		links = append(links, w.jobLink(job))
	}

	line := fmt.Sprintf("Start %s of %s: %s.",
		words.Count(len(jobs), "job"), w.page.Code(string(batch.Name)), joinSome(links, len(jobs)))
	if batch.ManualNote != "" {
		line += " " + w.page.Text(batch.ManualNote)
	}

	return []string{line}
}
