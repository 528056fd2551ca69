package comment

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/gitlab"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/markdown"
)

// verdict is the heading, and what the plan is about.
func (w *writer) verdict() string {
	overall, headline := w.headline()

	if count := w.countSkippedRules(); count > 0 {
		headline += ", with " + words.Count(count, "rule") + " skipped"
	}
	if risks := describeRisks(w.Plan.Hazards); risks != "" {
		headline += ". ⚠️ This change " + risks
	}

	return markdown.Paragraphs(heading(overall, headline, w.isAfterMerge()), w.revisions(), w.selection())
}

// PlanFailed is the whole report of a job that could make no plan.
func PlanFailed(job gitlab.Job) string {
	afterMerge := job.Kind == gitlab.DefaultBranch
	log := markdown.Link("job's log", job.URL)

	return markdown.Paragraphs(
		heading(failed, "no plan could be made", afterMerge),
		fmt.Sprintf("Nothing has run for commit %s. The %s says why.\n", commitLink(job, job.Commit), log),
	)
}

func heading(overall state, headline string, afterMerge bool) string {
	subject := "scoper"
	if afterMerge {
		subject += ", after the merge"
	}

	return fmt.Sprintf("### %s %s: %s", overall.icon(), subject, headline)
}

// headline sums the report up by its worst state.
func (w *writer) headline() (overall state, text string) {
	work := itemsWhere(w.items, func(it *item) bool { return it.state.isWork() })
	targets := words.Count(len(work), "target")
	states := byState(work)

	aTargetFailed := len(states) > 0 && states[0].key == failed
	brokenJobs := len(w.brokenJobs())

	switch {
	case brokenJobs > 0 && !aTargetFailed:
		return failed, words.Count(brokenJobs, "job") + " failed"
	case len(w.items) == 0:
		return notDone, "nothing is affected"
	case len(work) == 0:
		return notDone, "nothing to run in this pipeline"
	case !w.Final:
		return pending, targets + " planned"
	}

	worst := states[0]
	if worst.key == passed {
		return passed, targets + " passed"
	}

	return worst.key, fmt.Sprintf("%d of %s %s", len(worst.items), targets, w.label(worst.key))
}

// describeRisks returns words such as "deletes resources and is a downgrade", or "".
func describeRisks(hazards []graph.Hazard) string {
	has := func(kind graph.HazardKind) bool {
		return slices.ContainsFunc(hazards, func(hazard graph.Hazard) bool { return hazard.Kind == kind })
	}

	var risks []string
	if has(graph.Deletion) {
		risks = append(risks, "deletes resources")
	}
	if has(graph.Downgrade) {
		risks = append(risks, "is a downgrade")
	}
	if has(graph.Release) {
		risks = append(risks, "alters a release")
	}
	if has(graph.Breaking) {
		risks = append(risks, "affects customers")
	}

	return words.Join(risks, "and")
}

// revisions says what was compared with what.
func (w *writer) revisions() string {
	line := "Commit " + commitLink(w.Job, w.Plan.Head)
	switch {
	case w.Plan.Head == "":
		line = "The files in the folder"
	case w.Plan.Uncommitted:
		line += " with uncommitted changes"
	}

	if w.Plan.Base != "" {
		line += fmt.Sprintf(", compared with %s (%s)", commitLink(w.Job, w.Plan.Base), w.page.Text(w.Plan.Why))
	}
	if w.Job.PipelineURL != "" {
		line += ", in " + markdown.Link(fmt.Sprint("pipeline ", w.Job.PipelineID), w.Job.PipelineURL)
	}

	return line + "."
}

func commitLink(job gitlab.Job, commit string) string {
	short := fmt.Sprintf("%.8s", commit)

	return markdown.Link(markdown.Code(short), job.Project.URL+"/-/commit/"+commit)
}

// selection says if the plan holds more or less than the change affects.
func (w *writer) selection() string {
	plan := w.Plan

	var notes []string
	switch {
	case plan.Fallback != "":
		notes = append(notes, "**Everything is selected:** "+w.page.Text(plan.Fallback)+".")
	case plan.Origin.Everything != "":
		notes = append(notes, "**Selected by hand:** "+w.page.Text(plan.Origin.Everything)+".")
	}

	if plan.Base == "" {
		notes = append(notes, "Without a base, what this deletes is not known.")
	}
	if plan.Narrows() {
		kept := w.page.Code(strings.Join(plan.Names(), ", "))
		notes = append(notes, "**Narrowed** to "+kept+"; other affected work is left out.")
	}

	if len(notes) == 0 {
		return ""
	}

	return "> " + strings.Join(notes, " ")
}

// hazards lists what the change deletes, and what else a reviewer must know. These
// lists are the last to be shortened.
func (w *writer) hazards() string {
	var deletions, others []string

	for _, hazard := range w.Plan.Hazards {
		line := w.page.Code(string(hazard.Target)) + ": " + w.page.Text(hazard.Message)
		if hazard.Kind == graph.Deletion {
			deletions = append(deletions, line)
		} else {
			others = append(others, line)
		}
	}

	for _, warning := range w.Plan.Warnings {
		others = append(others, w.page.Text(warning))
	}

	return markdown.Paragraphs(
		markdown.Titled("⚠️ What this deletes", w.page.Bullets(deletions, markdown.Critical)),
		markdown.Titled("⚠️ Check before it ships", w.page.Bullets(others, markdown.Critical)),
	)
}
