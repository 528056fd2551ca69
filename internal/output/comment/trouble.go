package comment

import (
	"cmp"
	"fmt"
	"slices"

	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/output/markdown"
	"scoper/internal/pipeline"
)

// cause is why a target has not passed. Its note is "" if there is nothing to add.
type cause struct {
	state state
	note  string
}

func causeOf(it *item) cause {
	note := it.note
	if it.state == failed && !it.outcome.Findings.Failed() {
		note = cmp.Or(note, "failed; see its job's log")
	}

	return cause{state: it.state, note: note}
}

// causeLine gives the cause of a subject, which is Markdown.
func (w *writer) causeLine(subject string, why cause) string {
	return fmt.Sprintf("%s %s: %s", why.state.icon(), subject, w.page.Text(why.note))
}

// notPassed explains the jobs and targets that have not passed, where no finding does.
func (w *writer) notPassed() string {
	var lines []string

	for _, job := range w.brokenJobs() {
		name := markdown.Link(w.page.Code(job.Name), job.URL)
		line := fmt.Sprintf("%s Job %s: failed, though none of its targets did", failed.icon(), name)
		if reason := w.page.Text(failureReason(job)); reason != "" {
			line += " " + reason
		}

		lines = append(lines, line)
	}

	var causes grouping[cause]
	for _, it := range worstFirst(w.unbatched()) {
		if why := causeOf(it); why.note != "" {
			causes.add(why, it)
		}
	}

	for _, g := range causes.groups {
		lines = append(lines, w.causeLine(w.links(g.items), g.key))
	}
	for _, batch := range w.batches.All {
		lines = append(lines, w.batchCauses(batch)...)
	}

	outlook := ""
	if w.isAfterMerge() && slices.ContainsFunc(w.items, func(it *item) bool { return it.state == underWay }) {
		outlook = "Work under way goes on without this pipeline. The next one selects it again, with what it holds back."
	}

	return markdown.Titled("What has not passed", markdown.Paragraphs(w.page.Bullets(lines, markdown.Important), outlook))
}

// brokenJobs returns the automatic jobs that have failed though none of their targets
// has, as when a script that the job extends fails. The pipeline is red all the same.
func (w *writer) brokenJobs() []gitlab.PipelineJob {
	explained := map[*pipeline.Job]bool{}
	for _, it := range w.items {
		if it.state.isTrouble() {
			explained[w.Pipeline.JobOf(it.ID)] = true
		}
	}

	var broken []gitlab.PipelineJob
	for _, planned := range w.Pipeline.Jobs {
		job := w.jobs[planned.Name]
		if job.Status != gitlab.Failed || planned.Late {
			continue
		}

		// A check of the tip that has left no result could not fetch it.
		hasResult := func(t graph.Target) bool { return w.results[t.ID].JobURL == job.URL }
		if planned.Guards != nil && !slices.ContainsFunc(planned.Guards.Targets, hasResult) {
			broken = append(broken, job)
		}
		if len(planned.Targets) == 0 {
			continue
		}

		// A target that a confirmation has performed again since explains its first job.
		performedElsewhere := func(t graph.Target) bool { return w.results[t.ID].JobURL != job.URL }
		if !explained[planned] && !slices.ContainsFunc(planned.Targets, performedElsewhere) {
			broken = append(broken, job)
		}
	}

	return broken
}
