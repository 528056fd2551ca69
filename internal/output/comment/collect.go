package comment

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/pipeline"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

// ReadResults takes the results in a folder. It reads all that it can, whatever
// the error.
func (r *Report) ReadResults(dir string) error {
	r.results = map[graph.ID]run.Result{}

	var errs []error
	for _, s := range r.Plan.Targets {
		found, err := run.ReadResults(dir, r.commit(), []graph.ID{s.ID})
		errs = append(errs, err)

		if result, ok := found[s.ID]; ok {
			r.results[s.ID] = result
		}
	}

	return errors.Join(errs...)
}

// AskGitLab completes what ReadResults found. The job list explains the targets
// that have no result. A job that was cancelled or started by hand lacks the
// results of others, so those are fetched, or its report would undo theirs.
func (r *Report) AskGitLab(ctx context.Context, client *gitlab.Client) error {
	jobs, err := client.Jobs(ctx, r.Job.PipelineID)
	if err != nil {
		return err
	}

	r.jobs = map[string]gitlab.PipelineJob{}
	for _, job := range jobs {
		r.jobs[job.Name] = job
	}

	// A confirmation comes after the job that asked for it, and so has the last word.
	var errs []error
	for _, planned := range r.Pipeline.Jobs {
		job := r.jobs[planned.Name]
		hasEnded := job.Status == gitlab.Success || job.Status == gitlab.Failed

		if missing := r.missingResults(planned, job); hasEnded && len(missing) > 0 {
			errs = append(errs, r.fetchResults(ctx, client, job, missing))
		}
	}

	return errors.Join(errs...)
}

// missingResults lists a job's targets that have no result from it, nor from the job that reports.
func (r *Report) missingResults(planned *pipeline.Job, job gitlab.PipelineJob) []graph.ID {
	var missing []graph.ID

	for _, t := range planned.Targets {
		result, found := r.results[t.ID]
		isCurrent := result.JobURL == job.URL || result.JobURL == r.Job.URL

		if !found || !isCurrent {
			missing = append(missing, t.ID)
		}
	}

	return missing
}

// fetchResults takes the results of some targets from a job's artifacts.
func (r *Report) fetchResults(ctx context.Context, client *gitlab.Client, job gitlab.PipelineJob, ids []graph.ID) error {
	files, err := client.Artifacts(ctx, job.ID)
	if errors.Is(err, gitlab.ErrNotFound) {
		return nil // it stopped before it had any
	}
	if err != nil {
		return err
	}

	for _, id := range ids {
		result, found := resultIn(files, id)

		// A job also passes on the results that it was given, which may be stale.
		if found && result.Commit == r.commit() && result.JobURL == job.URL {
			r.results[id] = result
		}
	}

	return nil
}

// resultIn returns a target's result, if a job's artifacts hold one that can be read.
func resultIn(artifacts fs.FS, id graph.ID) (result run.Result, found bool) {
	data, err := fs.ReadFile(artifacts, path.Join(artifact.Dir, string(id), artifact.ResultFile))
	if err != nil {
		return run.Result{}, false
	}

	err = json.Unmarshal(data, &result)

	return result, err == nil
}

// Record returns what a final report leaves for later pipelines.
func (r *Report) Record() affected.Record {
	record := r.Plan.Record(r.passed)

	for _, it := range r.items() {
		// A step after the first is no work of the pipeline's own.
		isUnfinished := it.state.isUnfinished() && it.ID == it.After.FirstStep()

		if isUnfinished {
			record.Unfinished = append(record.Unfinished, it.ID)
		}
		if isUnfinished || r.isLeftUndone(it) {
			record.Undone = append(record.Undone, it.ID)
		}
	}

	return record
}

// isLeftUndone reports whether an automatic job has not made the change that it was to
// make. A project may let a job fail that merge requests run too, as it would a test.
func (r *Report) isLeftUndone(it *item) bool {
	// A job that is being retried may yet hand its work over.
	mayYetHandOver := it.state == pending && it.kind.HandsOver
	hasGoneWrong := it.state.isTrouble() && it.After.ChangesWorld()
	if !mayYetHandOver && !hasGoneWrong {
		return false
	}

	job := r.Pipeline.JobOf(it.ID)
	isFailedTest := it.state == failed && it.After.Job().Pipelines == graph.EveryPipeline

	return job != nil && !job.Late && !isFailedTest
}

// passed reports whether a target has a passing result for all the work that the plan
// asks of it. Another pipeline of the commit may have left one for less, as in a cache.
func (r *Report) passed(id graph.ID) bool {
	result := r.results[id]

	lacksNetwork := result.Offline && !r.Plan.Offline
	lacksApply := result.DryRun && r.Plan.Purpose == affected.Release && !r.Plan.Offline

	return result.Status == run.Passed && !lacksNetwork && !lacksApply
}
