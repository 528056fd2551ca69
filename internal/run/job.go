package run

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"

	"scoper/internal/target"
)

// JobDir is the folder of a numbered job's own files.
func JobDir(job int) string { return path.Join("jobs", strconv.Itoa(job)) }

// The files in a JobDir.
const (
	JUnitFile       = "junit.xml"
	CodeQualityFile = "codequality.json"
	// StatusesFile lists how the job's targets ended. It is written last, so it
	// also shows that the job was not cut short.
	StatusesFile = "statuses.json"
)

// FinishJob records the statuses of a job for those that come after it.
func (o *Output) FinishJob(job int, results []Result) error {
	statuses := make([]Result, len(results))
	for i, r := range results {
		statuses[i] = NewResult(target.Target{ID: r.ID, Addon: r.Addon, Environment: r.Environment}, r.Status)
	}
	return o.WriteJSON(path.Join(JobDir(job), StatusesFile), statuses)
}

// Earlier returns the statuses that jobs have recorded. A job without a record
// is an error: nobody knows which of its targets passed.
func (o *Output) Earlier(jobs []int) ([]Result, error) {
	var all []Result
	for _, job := range jobs {
		var statuses []Result
		if err := readJSON(o.root, path.Join(JobDir(job), StatusesFile), &statuses); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the job with `--job %d` left no results, and this one depends on it; retry that job, then this one", job)
		} else if err != nil {
			return nil, err
		}
		all = append(all, statuses...)
	}
	return all, nil
}
