package comment

import (
	"encoding/json"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/pipeline"
	"scoper/internal/run"
	"scoper/internal/target"
)

// state is what is known of one target. The worst comes first.
type state int

const (
	failed state = iota
	unconfirmed
	cancelled
	noResult
	blocked
	pending
	waiting
	notDone
	passed
	// The rest is no work of this pipeline.
	elsewhere
	removed
)

func (s state) icon() string {
	return [...]string{"❌", "✋", "🚫", "❓", "⛔", "⏳", "⏸️", "➖", "✅", "⏭️", "🗑️"}[s]
}

// label reads well after a number.
func (s state) label(purpose affected.Purpose) string {
	if s == elsewhere && purpose == affected.Release {
		return "for merge requests only"
	}
	return [...]string{
		"failed", "stopped for confirmation", "cancelled", "without a result", "held back", "to run",
		"waiting for a manual start", "not done", "passed", "after the merge", "removed",
	}[s]
}

// item is one target, with all that is known of it.
type item struct {
	affected.Selected
	state state
	// result is zero if the target has none.
	result run.Result
	// note says why the target has not passed, where no finding does.
	note string
	url  string
}

// items judges the plan's targets. Only a result can make one pass.
func (r *Report) items() []item {
	var items []item
	for _, s := range r.Plan.Targets {
		it, job := item{Selected: s}, r.Pipeline.JobOf(s.ID)
		result, done := r.results[s.ID]
		switch {
		case s.After == nil:
			it.state = removed
		case done:
			it.judge(result)
		case isOptional(*s.After):
			continue
		case job == nil:
			it.state = elsewhere
		case r.Final:
			it.explain(job, r.jobs[job.Name])
		case job.Late:
			it.state = waiting
		default:
			it.state = pending
		}
		items = append(items, it)
	}
	return items
}

// isOptional reports whether a target is a way out that may never be taken.
func isOptional(t target.Target) bool {
	in, ok := t.Inputs.(target.MigrateInputs)
	return ok && (in.Step == migrate.Finalize || in.Step == migrate.Rollback)
}

func (it *item) judge(result run.Result) {
	it.result, it.url, it.note = result, result.JobURL, result.Error
	switch result.Status {
	case run.Passed:
		it.state = passed
	case run.Skipped:
		it.state, it.note = notDone, result.NotDone
	case run.Blocked:
		it.state = blocked
	default:
		it.state = failed
		if refusal := detailsOf[target.ShardDetails](result).Refusal; refusal != nil && refusal.Reason == rollout.NeedsConfirmation {
			it.state = unconfirmed
		}
	}
}

// explain says why a target has no result. actual is zero without GitLab's job list.
func (it *item) explain(planned *pipeline.Job, actual gitlab.PipelineJob) {
	it.url = actual.URL
	switch status := actual.Status; {
	case status == gitlab.Failed:
		it.state, it.note = failed, "its job failed before it had a result"+failureReason(actual)
	case status == gitlab.Canceled || status == gitlab.Canceling:
		it.state = cancelled
	case status == gitlab.Manual, planned.Late && (status == "" || status == gitlab.Created || status == gitlab.Skipped):
		it.state = waiting
	case status == gitlab.Skipped:
		it.state, it.note = blocked, "its job did not start, because an earlier one did not pass"
	case status == gitlab.Success:
		it.state, it.note = noResult, "its job succeeded, but left no result"
	case status == "":
		it.state, it.note = noResult, "its job has failed, been cancelled or not started"
	default:
		it.state = pending
	}
}

func failureReason(job gitlab.PipelineJob) string {
	if job.FailureReason == "" {
		return ""
	}
	return " (" + strings.ReplaceAll(job.FailureReason, "_", " ") + ")"
}

// detailsOf returns a result's details, or the zero T if they are of another kind.
func detailsOf[T any](result run.Result) (details T) {
	if data, err := json.Marshal(result.Details); err == nil {
		_ = json.Unmarshal(data, &details) // what does not fit stays zero
	}
	return details
}
