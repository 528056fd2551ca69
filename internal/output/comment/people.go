package comment

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/output/markdown"
	"scoper/internal/pipeline"
)

// waitingForPeople lists what a release leaves to people: reviews, confirmations and manual jobs.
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

	lines = append(lines, w.confirmSteps()...)

	due := slices.DeleteFunc(slices.Clone(w.Pipeline.Jobs), func(job *pipeline.Job) bool {
		return !job.Manual || !w.isDue(job, needsPerson)
	})
	for _, job := range due {
		if w.batchOfJob(job) == nil {
			lines = append(lines, w.startJob(job))
		}
	}
	for _, batch := range w.batches.All {
		lines = append(lines, w.startBatchJobs(batch, due)...)
	}

	return markdown.Titled("Waiting for a person", w.page.Bullets(lines, markdown.Important))
}

func (w *writer) jobLink(job *pipeline.Job) string {
	return markdown.Link(w.page.Code(job.Name), w.jobs[job.Name].URL)
}

func (w *writer) startJob(job *pipeline.Job) string {
	line := "Start the job " + w.jobLink(job)
	if how := job.HowToStart(); how != "" {
		line += ". It is for several addons: " + how
	}

	return line
}

// confirmSteps says how to confirm the steps that have stopped for that. A step has no
// confirm job, so its own job runs again.
func (w *writer) confirmSteps() []string {
	var jobs grouping[*pipeline.Job]
	for _, it := range w.items {
		job := w.Pipeline.JobOf(it.ID)
		if it.state == unconfirmed && job != nil && it.After.Step.Name != "" {
			jobs.add(job, it)
		}
	}

	var lines []string
	for _, g := range jobs.groups {
		var addons []string
		for _, it := range g.items {
			addons = append(addons, it.Addon)
		}

		var settings []string
		for _, variable := range g.key.ToConfirm(slices.Compact(addons)) {
			settings = append(settings, markdown.Code(variable.Name)+" set to "+markdown.Code(variable.Value))
		}

		lines = append(lines, fmt.Sprintf("To confirm %s, run the job %s again with %s. "+
			"If GitLab does not offer that, add each under Settings > CI/CD > Variables, "+
			"scoped to the environment of the job, and delete it afterwards",
			w.links(g.items), w.jobLink(g.key), strings.Join(settings, " and ")))
	}

	return lines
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
