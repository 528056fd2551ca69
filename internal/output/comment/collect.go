package comment

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"

	"scoper/internal/affected/base"
	"scoper/internal/client/gitlab"
	"scoper/internal/run"
	"scoper/internal/target"
)

// ReadResults takes the results in a folder. It reads all that it can, whatever
// the error.
func (r *Report) ReadResults(dir string) error {
	r.results = map[target.ID]run.Result{}
	var errs []error
	for _, s := range r.Plan.Targets {
		found, err := run.ReadResults(dir, r.commit(), []target.ID{s.ID})
		if result, ok := found[s.ID]; ok {
			r.results[s.ID] = result
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// commit is what the results of this plan name.
func (r *Report) commit() string {
	if r.Plan.Uncommitted {
		return ""
	}
	return r.Plan.Head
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
	var errs []error
	// A confirmation comes after the deploy that asked for it, and has the last word.
	for _, planned := range r.Pipeline.Jobs {
		job := r.jobs[planned.Name]
		wanted := slices.DeleteFunc(slices.Clone(planned.Targets), func(t target.Target) bool {
			result, held := r.results[t.ID]
			return held && (result.JobURL == job.URL || result.JobURL == r.Job.URL)
		})
		if len(wanted) > 0 && (job.Status == gitlab.Success || job.Status == gitlab.Failed) {
			errs = append(errs, r.fetch(ctx, client, job, wanted))
		}
	}
	return errors.Join(errs...)
}

func (r *Report) fetch(ctx context.Context, client *gitlab.Client, job gitlab.PipelineJob, targets []target.Target) error {
	files, err := client.Artifacts(ctx, job.ID)
	if errors.Is(err, gitlab.ErrNotFound) {
		return nil // it stopped before it had any
	} else if err != nil {
		return err
	}
	for _, t := range targets {
		var result run.Result
		data, err := fs.ReadFile(files, path.Join(base.OutDir, string(t.ID), run.ResultFile))
		// A job also passes on the results that it was given, which may be stale.
		if err == nil && json.Unmarshal(data, &result) == nil && result.Commit == r.commit() && result.JobURL == job.URL {
			r.results[t.ID] = result
		}
	}
	return nil
}

// Passed reports whether a target has a passing result.
func (r *Report) Passed(id target.ID) bool { return r.results[id].Status == run.Passed }
