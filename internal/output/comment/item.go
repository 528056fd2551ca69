package comment

import (
	"maps"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/pipeline"
	"scoper/internal/run"
)

// item is one target, with all that is known of it.
type item struct {
	*affected.Selected
	kind  *graph.Kind
	state state
	// note says why the target has not passed, where no finding does.
	note string
	// url is the address of its job, or "".
	url string

	// outcome and followUp are zero if the target has no result.
	outcome  graph.Outcome
	followUp graph.FollowUp
}

// items gives each of the plan's targets a state. Only a result can make one pass.
func (r *Report) items() []*item {
	var items []*item
	foregone := r.foregoneResults()

	targets := r.Plan.ForPeople().Targets
	for i := range targets {
		s := &targets[i]
		it := &item{Selected: s, kind: s.Target().Kind}
		job := r.Pipeline.JobOf(s.ID)
		result, hasResult := r.results[s.ID]

		switch {
		case s.After == nil:
			it.state = removed
		case hasResult:
			it.setResult(result)
		case s.After.Step.Optional:
			continue
		case job == nil:
			it.state = elsewhere
		case foregone[s.ID].Status != "" && !r.hasFailed(job):
			it.setResult(foregone[s.ID])
		case r.Final:
			it.url = r.jobs[job.Name].URL
			it.state, it.note = whyNoResult(job, r.jobs[job.Name])
		case job.Late:
			it.state = waiting
		default:
			it.state = pending
		}

		items = append(items, it)
	}

	return items
}

// hasFailed reports whether GitLab says so of a job.
func (r *Report) hasFailed(job *pipeline.Job) bool { return r.jobs[job.Name].Status == gitlab.Failed }

// foregoneResults returns what must come of targets that have no result yet, as when their
// jobs come after the report. Work under way holds them back, and the steps after a first
// one that was skipped have nothing to do either.
func (r *Report) foregoneResults() map[graph.ID]run.Result {
	foregone := map[graph.ID]run.Result{}
	if len(r.results) == 0 {
		return foregone
	}

	var open []graph.Target
	for _, t := range r.Plan.Work() {
		if _, hasResult := r.results[t.ID]; hasResult {
			continue
		}

		open = append(open, t)
		if r.results[t.FirstStep()].Status == run.Skipped {
			foregone[t.ID] = run.NewResult(t, run.Skipped)
		}
	}

	obstructed, _ := run.Obstructed(open, slices.Collect(maps.Values(r.results))) // the pipeline has no cycle
	for _, result := range obstructed {
		if result.Status == run.Held {
			foregone[result.ID] = result
		}
	}

	return foregone
}

func (it *item) setResult(result run.Result) {
	it.outcome = result.Outcome
	it.url = result.JobURL
	it.note = result.Error
	if it.kind.FollowUp != nil {
		it.followUp = it.kind.FollowUp(result.Outcome)
	}

	switch {
	case result.Status == run.Passed:
		it.state = passed
	case result.Status == run.Skipped:
		it.state = notDone
		it.note = result.NotDone
	case result.Status == run.UnderWay:
		it.state = underWay
		it.note = "under way: " + result.UnderWay
	case result.Status == run.Held:
		it.state = held
		it.note = result.NotDone
	case result.SupersededBy != "":
		it.state = superseded
	case result.Status == run.Blocked:
		it.state = blocked
	case it.followUp.Confirm:
		it.state = unconfirmed
	default:
		it.state = failed
	}
}

// whyNoResult goes by what GitLab says of a target's job. actual is zero if
// GitLab could not be asked.
func whyNoResult(planned *pipeline.Job, actual gitlab.PipelineJob) (s state, note string) {
	notStarted := actual.Status == "" || actual.Status == gitlab.Created || actual.Status == gitlab.Skipped
	if planned.Late && notStarted {
		return waiting, ""
	}

	switch actual.Status {
	case gitlab.Failed:
		return failed, "its job failed before it had a result" + failureReason(actual)
	case gitlab.Canceled, gitlab.Canceling:
		return cancelled, ""
	case gitlab.Manual:
		return waiting, ""
	case gitlab.Skipped:
		return blocked, "its job did not start, because an earlier one did not pass"
	case gitlab.Success:
		return noResult, "its job succeeded, but left no result"
	case "":
		return noResult, "its job has failed, been cancelled or not started"
	default:
		return pending, ""
	}
}

// failureReason returns GitLab's reason in brackets after a space, or "".
func failureReason(job gitlab.PipelineJob) string {
	if job.FailureReason == "" {
		return ""
	}

	return " (" + strings.ReplaceAll(job.FailureReason, "_", " ") + ")"
}
