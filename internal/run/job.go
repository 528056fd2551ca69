package run

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"scoper/internal/graph"
	"scoper/internal/run/artifact"
)

// FinishJob records the statuses of a job for those that come after it.
func (o *Output) FinishJob(job int, results []Result) error {
	statuses := make([]Result, len(results))
	for i, r := range results {
		statuses[i] = NewResult(graph.Target{ID: r.ID, Addon: r.Addon, Environment: r.Environment}, r.Status)
	}
	return o.WriteJSON(path.Join(artifact.JobDir(job), artifact.StatusesFile), statuses)
}

// Earlier returns the statuses that jobs have recorded. A job without a record
// is an error: nobody knows which of its targets passed.
func (o *Output) Earlier(jobs []int) ([]Result, error) {
	var all []Result
	for _, job := range jobs {
		var statuses []Result
		if err := readJSON(o.root, path.Join(artifact.JobDir(job), artifact.StatusesFile), &statuses); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the job with `--job %d` left no results, and this one depends on it; retry that job, then this one", job)
		} else if err != nil {
			return nil, err
		}
		all = append(all, statuses...)
	}
	return all, nil
}
