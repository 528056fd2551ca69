// Package comment writes the report that a merge request shows: what a change
// will do to the fleet, and what has become of it.
//
// A [Report] joins a plan, its pipeline, and the results that can be had. For each
// target these give an item with a state. A writer then turns the items into
// sections of Markdown. What is particular to a kind of target, such as its column
// or a diff, comes from that kind's declaration.
//
// Whatever comes from the repository, from a result or from GitLab passes through
// package markdown, so that it stays text.
package comment

import (
	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/memo"
	"scoper/internal/output/diff"
	"scoper/internal/output/markdown"
	"scoper/internal/pipeline"
	"scoper/internal/run"
)

// readableLimit is the longest list in a comment that has room for it.
const readableLimit = 64

// Report is a plan and what is known of its work.
type Report struct {
	Plan     *affected.Plan
	Pipeline *pipeline.Pipeline
	// Job is the CI job that reports. It supplies the links.
	Job gitlab.Job
	// Final says that the jobs have ended, so that a missing result is news.
	Final bool

	results map[graph.ID]run.Result
	// jobs is what GitLab says of the pipeline's jobs, by name. It may be empty.
	jobs map[string]gitlab.PipelineJob
	// diffByID keeps the diffs, which are costly, while the report is written again to fit.
	diffByID memo.Map[graph.ID, diff.Diff]
}

// Full returns the report with no list shortened. A batch is summed up there too.
func (r *Report) Full() string {
	w := &writer{Report: r, items: r.items(), batches: r.Plan.ForPeople().Batches(), page: new(markdown.Page)}

	return w.write()
}

// Fitted returns the report in at most maxBytes, given that those are some tens
// of thousands. If it leaves anything out, it says so and links to fullURL.
func (r *Report) Fitted(maxBytes int, fullURL string) string {
	items := r.items()
	batches := r.Plan.ForPeople().Batches()

	for limit := readableLimit; ; limit /= 2 {
		w := &writer{Report: r, items: items, batches: batches, page: &markdown.Page{Limit: limit}}

		text := w.write()
		if w.page.Shortened {
			link := markdown.Link("full report", fullURL)
			text += "\nThis comment is shortened. The " + link + " is among the job's artifacts.\n"
		}

		if len(text) <= maxBytes || limit == 1 {
			return text
		}
	}
}

// isAfterMerge reports whether the report is that of the default branch.
func (r *Report) isAfterMerge() bool { return r.Plan.Origin.Purpose == affected.Release }

// commit is what the results of this plan name.
func (r *Report) commit() string {
	if r.Plan.Uncommitted {
		return ""
	}

	return r.Plan.Head
}
