package comment

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/finding"
	"scoper/internal/output/markdown"
	"scoper/internal/output/report"
	"scoper/internal/target"
)

// trouble explains the targets that have not passed, where no finding does.
func (w *writer) trouble() string {
	type cause struct {
		state state
		note  string
	}
	var lines []string
	for _, job := range w.brokenJobs() {
		lines = append(lines, fmt.Sprintf("%s Job %s: failed, though none of its targets did%s", failed.icon(),
			markdown.Link(w.code(job.Name), job.URL), strings.TrimRight(" "+w.text(failureReason(job)), " ")))
	}
	for _, g := range groupBy(worstFirst(w.items), func(it item) []cause {
		if it.state == failed && !it.result.Findings.Failed() {
			return []cause{{failed, cmp.Or(it.note, "failed; see its job's log")}}
		} else if it.note != "" {
			return []cause{{it.state, it.note}}
		}
		return nil
	}) {
		lines = append(lines, fmt.Sprintf("%s %s: %s", g.key.state.icon(), w.names(g.items), w.text(g.key.note)))
	}
	return titled("What has not passed", w.bullets(lines, 2))
}

// people lists what a release leaves to people: manual jobs, and merge requests.
func (w *writer) people() string {
	if w.Plan.Origin.Purpose != affected.Release || !w.Final {
		return ""
	}
	var lines []string
	due := map[target.ID]bool{}
	for _, it := range w.items {
		due[it.ID] = it.state == waiting || it.state == unconfirmed
		proposed := detailsOf[target.PromoteDetails](it.result)
		for _, environment := range slices.Sorted(maps.Keys(proposed.MergeRequests)) {
			lines = append(lines, fmt.Sprintf("Review the %s of %s to %s",
				markdown.Link("promotion", proposed.MergeRequests[environment]), w.code(it.Addon), w.code(environment)))
		}
	}
	for _, planned := range w.Pipeline.Jobs {
		job := w.jobs[planned.Name]
		// A removal has no targets. A confirmation repeats those of a deploy, and is
		// due only once that has stopped.
		isDue := len(planned.Targets) == 0 && job.Status != gitlab.Success || slices.ContainsFunc(planned.Targets, func(t target.Target) bool {
			_, performed := w.results[t.ID]
			return due[t.ID] && performed != (w.Pipeline.JobOf(t.ID) == planned)
		})
		if planned.Manual && isDue {
			lines = append(lines, "Start the job "+markdown.Link(w.code(planned.Name), job.URL))
		}
	}
	return titled("Waiting for a person", w.bullets(lines, 2))
}

func (w *writer) findings() string {
	var all finding.List
	for _, it := range w.items {
		all = append(all, it.result.Findings...)
	}
	lines := map[finding.Severity][]string{}
	for _, f := range all.Sorted() {
		place := markdown.Link(w.code(fmt.Sprintf("%s:%d", f.Path, f.Line)), w.fileURL(f.Path, f.Line))
		lines[f.Severity] = append(lines[f.Severity], fmt.Sprintf("%s: %s (%s)", place, w.text(f.Message), w.code(f.Check)))
	}
	errors, warnings := lines[finding.Error], lines[finding.Warning]
	return paragraphs(titled(report.Count(len(errors), "error"), w.bullets(errors, 2)), w.lesser(report.Count(len(warnings), "warning"), warnings))
}

// lesser folds a list that would bury all that follows.
func (w *writer) lesser(title string, lines []string) string {
	const few = 5
	if len(lines) > few {
		return folded(title, w.bullets(lines, 1))
	}
	return titled(title, w.bullets(lines, 1))
}

// fileURL returns "" where head is not on the server.
func (w *writer) fileURL(path string, line int) string {
	if w.Job.Project.URL == "" || w.commit() == "" || w.clip(path) != path {
		return ""
	}
	return fmt.Sprintf("%s/-/blob/%s/%s#L%d", w.Job.Project.URL, w.commit(), (&url.URL{Path: path}).EscapedPath(), max(line, 1))
}

// unjudged lists the rules that were skipped, which have not passed, by reason.
func (w *writer) unjudged() string {
	rules := map[string][]string{}
	var lines []string
	for _, g := range groupBy(w.items, func(it item) (reasons []string) {
		for _, skip := range it.result.Skipped {
			reasons = append(reasons, skip.Reason)
			if rule := w.code(skip.Check); !slices.Contains(rules[skip.Reason], rule) {
				rules[skip.Reason] = append(rules[skip.Reason], rule)
			}
		}
		return reasons
	}) {
		lines = append(lines, fmt.Sprintf("%s, in %s: %s", strings.Join(rules[g.key], ", "), report.Count(len(g.items), "target"), w.text(g.key)))
	}
	return w.lesser("Skipped rules", lines)
}
