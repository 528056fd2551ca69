package base

import (
	"context"
	"path"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

// maxWatched limits the earlier pipelines whose manual jobs are followed. Each costs a few
// requests, and many such jobs are never started.
const maxWatched = 50

// followWatches asks what has become of the manual jobs of earlier pipelines. It returns
// the targets to select again, and the watches that still have a job to wait for.
func followWatches(
	ctx context.Context, client *gitlab.Client, watches []affected.Watch,
) (unfinished []graph.ID, open []affected.Watch) {
	isRequired := func(job affected.WatchedJob) bool { return !job.Optional }

	for _, watch := range watches[:min(len(watches), maxWatched)] {
		remaining, mayBeUnfinished := followWatch(ctx, client, watch)

		switch {
		case mayBeUnfinished:
			unfinished = append(unfinished, watch.Targets...)
		case slices.ContainsFunc(remaining, isRequired):
			watch.Jobs = remaining
			open = append(open, watch)
		}
	}

	return unfinished, open
}

// followWatch returns the jobs that have work left, unless one may have left a
// target unfinished.
func followWatch(
	ctx context.Context, client *gitlab.Client, watch affected.Watch,
) (remaining []affected.WatchedJob, mayBeUnfinished bool) {
	jobs, err := client.Jobs(ctx, watch.Pipeline)
	if err != nil {
		return nil, true
	}

	statusOf := map[string]gitlab.Status{}
	for _, job := range jobs {
		statusOf[job.Name] = job.Status
	}

	for _, job := range watch.Jobs {
		status := statusOf[job.Name]
		if status != gitlab.Success && status != gitlab.Failed {
			remaining = append(remaining, job)

			continue
		}

		// A job that has failed does not pass for finished, and need have no statuses.
		statuses, err := readStatuses(ctx, client, watch.Pipeline, job)
		isUnproven := err != nil && status == gitlab.Success

		if isUnproven || slices.ContainsFunc(statuses, func(r run.Result) bool { return r.Status.IsUnfinished() }) {
			return nil, true
		}

		// A packed job that was played for some addons may be played again for the others.
		isPartial := slices.ContainsFunc(statuses, func(r run.Result) bool { return r.Status == run.Blocked })
		if status == gitlab.Failed || isPartial {
			remaining = append(remaining, job)
		}
	}

	return remaining, false
}

func readStatuses(ctx context.Context, client *gitlab.Client, pipeline int64, job affected.WatchedJob) ([]run.Result, error) {
	var statuses []run.Result

	file := path.Join(artifact.JobDir(job.Number), artifact.StatusesFile)
	err := readArtifact(ctx, client, pipeline, job.Name, file, &statuses)

	return statuses, err
}
