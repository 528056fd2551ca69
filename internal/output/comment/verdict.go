package comment

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/output/markdown"
	"scoper/internal/output/report"
	"scoper/internal/pipeline"
	"scoper/internal/target"
)

// verdict is the heading, the counts, and what the plan is about.
func (w *writer) verdict() string {
	icon, headline := w.headline()
	var caveats []string
	for _, danger := range []struct {
		kind target.HazardKind
		says string
	}{{target.Deletion, "deletes resources"}, {target.Downgrade, "is a downgrade"}, {target.Release, "alters a release"}} {
		if slices.ContainsFunc(w.Plan.Hazards, func(h target.Hazard) bool { return h.Kind == danger.kind }) {
			caveats = append(caveats, danger.says)
		}
	}
	if rules := w.skippedRules(); rules > 0 {
		headline += ", with " + report.Count(rules, "rule") + " skipped"
	}
	if caveats != nil {
		headline += ". ⚠️ This change " + strings.Replace(strings.Join(caveats, " and "), " and ", ", ", max(len(caveats)-2, 0))
	}
	return paragraphs(heading(icon, headline, w.Plan.Origin.Purpose == affected.Release), w.revisions(), w.selection())
}

// PlanFailed is the whole report of a job that could make no plan.
func PlanFailed(job gitlab.Job) string {
	return paragraphs(heading(failed.icon(), "no plan could be made", job.Kind == gitlab.DefaultBranch),
		fmt.Sprintf("Nothing has run for commit %s. The %s says why.\n", commitLink(job, job.Commit), markdown.Link("job's log", job.URL)))
}

func heading(icon, headline string, merged bool) string {
	subject := "scoper"
	if merged {
		subject += ", after the merge"
	}
	return fmt.Sprintf("### %s %s: %s", icon, subject, headline)
}

func (w *writer) headline() (icon, text string) {
	work := slices.DeleteFunc(slices.Clone(w.items), func(it item) bool { return it.state > passed })
	all, groups := report.Count(len(work), "target"), byState(work)
	switch broken := len(w.brokenJobs()); {
	case broken > 0 && (len(work) == 0 || groups[0].key != failed):
		return failed.icon(), report.Count(broken, "job") + " failed"
	case len(w.items) == 0:
		return notDone.icon(), "nothing is affected"
	case len(work) == 0:
		return notDone.icon(), "nothing to run in this pipeline"
	case !w.Final:
		return pending.icon(), all + " planned"
	case groups[0].key == passed:
		return passed.icon(), all + " passed"
	}
	worst := groups[0]
	return worst.key.icon(), fmt.Sprintf("%d of %s %s", len(worst.items), all, worst.key.label(w.Plan.Origin.Purpose))
}

// brokenJobs have failed though none of their targets has, as when a script that
// the job extends fails. The pipeline is red all the same.
func (w *writer) brokenJobs() []gitlab.PipelineJob {
	bad := map[*pipeline.Job]bool{}
	for _, it := range w.items {
		if it.state <= blocked {
			bad[w.Pipeline.JobOf(it.ID)] = true
		}
	}
	var broken []gitlab.PipelineJob
	for _, planned := range w.Pipeline.Jobs {
		job := w.jobs[planned.Name]
		// A target that was performed again since, by a confirmation, explains its first job.
		redone := slices.ContainsFunc(planned.Targets, func(t target.Target) bool { return w.results[t.ID].JobURL != job.URL })
		if job.Status == gitlab.Failed && !planned.Late && len(planned.Targets) > 0 && !bad[planned] && !redone {
			broken = append(broken, job)
		}
	}
	return broken
}

func (w *writer) skippedRules() int {
	rules := map[string]bool{}
	for _, it := range w.items {
		for _, skip := range it.result.Skipped {
			rules[skip.Check] = true
		}
	}
	return len(rules)
}

func (w *writer) revisions() string {
	line := "Commit " + commitLink(w.Job, w.Plan.Head)
	switch {
	case w.Plan.Head == "":
		line = "The files in the folder"
	case w.Plan.Uncommitted:
		line += " with uncommitted changes"
	}
	if w.Plan.Base != "" {
		line += fmt.Sprintf(", compared with %s (%s)", commitLink(w.Job, w.Plan.Base), w.text(w.Plan.Why))
	}
	if w.Job.PipelineURL != "" {
		line += ", in " + markdown.Link(fmt.Sprint("pipeline ", w.Job.PipelineID), w.Job.PipelineURL)
	}
	return line + "."
}

func commitLink(job gitlab.Job, commit string) string {
	return markdown.Link(markdown.Code(fmt.Sprintf("%.8s", commit)), job.Project.URL+"/-/commit/"+commit)
}

// selection says if the plan holds more or less than the change affects.
func (w *writer) selection() string {
	var notes []string
	if p := w.Plan; p.Fallback != "" {
		notes = append(notes, "**Everything is selected:** "+w.text(p.Fallback)+".")
	} else if p.Origin.Everything != "" {
		notes = append(notes, "**Selected by hand:** "+w.text(p.Origin.Everything)+".")
	}
	if w.Plan.Base == "" {
		notes = append(notes, "Without a base, what this deletes is not known.")
	}
	if w.Plan.Narrows() {
		notes = append(notes, "**Narrowed** to "+w.code(strings.Join(slices.Concat(w.Plan.Addons, w.Plan.Environments), ", "))+"; other affected work is left out.")
	}
	if notes == nil {
		return ""
	}
	return "> " + strings.Join(notes, " ")
}

// dangers is the last list to be shortened.
func (w *writer) dangers() string {
	var deletions, others []string
	for _, h := range w.Plan.Hazards {
		if line := w.code(string(h.Target)) + ": " + w.text(h.Message); h.Kind == target.Deletion {
			deletions = append(deletions, line)
		} else {
			others = append(others, line)
		}
	}
	for _, warning := range w.Plan.Warnings {
		others = append(others, w.text(warning))
	}
	const weight = 8
	return paragraphs(titled("⚠️ What this deletes", w.bullets(deletions, weight)), titled("⚠️ Check before it ships", w.bullets(others, weight)))
}
