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

// notPassed explains the jobs and targets that have not passed, where no finding does.
func (w *writer) notPassed() string {
	type cause struct {
		state state
		note  string
	}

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
	for _, it := range worstFirst(w.items) {
		note := it.note
		if it.state == failed && !it.result.Findings.Failed() {
			note = cmp.Or(note, "failed; see its job's log")
		}

		if note != "" {
			causes.add(cause{state: it.state, note: note}, it)
		}
	}

	for _, g := range causes.groups {
		lines = append(lines, fmt.Sprintf("%s %s: %s", g.key.state.icon(), w.links(g.items), w.page.Text(g.key.note)))
	}

	outlook := ""
	if w.isAfterMerge() && slices.ContainsFunc(w.items, func(it item) bool { return it.state == underWay }) {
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

// waitingForPeople lists what a release leaves to people: reviews, and manual jobs.
func (w *writer) waitingForPeople() string {
	if !w.isAfterMerge() || !w.Final {
		return ""
	}

	var lines []string
	needsPerson := map[graph.ID]bool{}

	for _, it := range w.items {
		needsPerson[it.ID] = it.state == waiting || it.state == unconfirmed

		for _, review := range it.followUp.Reviews {
			lines = append(lines, fmt.Sprintf("Review the %s of %s to %s",
				markdown.Link(review.What, review.URL), w.page.Code(it.Addon), w.page.Code(review.Environment)))
		}
	}

	for _, planned := range w.Pipeline.Jobs {
		if planned.Manual && w.isDue(planned, needsPerson) {
			line := "Start the job " + markdown.Link(w.page.Code(planned.Name), w.jobs[planned.Name].URL)
			if how := planned.HowToStart(); how != "" {
				line += ". It is for several addons: " + how
			}
			lines = append(lines, line)
		}
	}

	return markdown.Titled("Waiting for a person", w.page.Bullets(lines, markdown.Important))
}

// isDue reports whether a person should start a manual job now.
func (w *writer) isDue(job *pipeline.Job, needsPerson map[graph.ID]bool) bool {
	// A removal has no targets.
	if len(job.Targets) == 0 {
		return w.jobs[job.Name].Status != gitlab.Success
	}

	for _, t := range job.Targets {
		if !needsPerson[t.ID] {
			continue
		}

		// A target's own job is due until it has run. A confirmation repeats the
		// target, and is due only after that.
		_, hasRun := w.results[t.ID]
		isOwnJob := w.Pipeline.JobOf(t.ID) == job

		if isOwnJob && !hasRun {
			return true
		}
		if !isOwnJob && hasRun {
			return true
		}
	}

	return false
}
