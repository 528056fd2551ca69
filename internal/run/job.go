package run

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"scoper/internal/graph"
	"scoper/internal/run/artifact"
)

// FinishJob records the statuses of a job for the jobs that come after it. The
// outcomes of its targets are left out.
func (o *Output) FinishJob(job int, results []Result) error {
	statuses := make([]Result, len(results))
	for i, result := range results {
		statuses[i] = NewResult(result.target(), result.Status)
		statuses[i].SupersededBy = result.SupersededBy
		statuses[i].HeldBy = result.HeldBy
	}

	return o.WriteJSON(statusesFile(job), statuses)
}

// MarkHeld tells the job after this one, which has no scoper, to leave a target alone.
func (o *Output) MarkHeld(job int, result Result) error {
	return o.WriteJSON(path.Join(artifact.HeldDir(job), string(result.ID), artifact.ResultFile), result)
}

// Prepare leaves a target's files for the job after this one, which has no scoper. They
// take the place of any from an earlier attempt.
func (o *Output) Prepare(job int, id graph.ID, files map[string][]byte) error {
	dir := path.Join(artifact.PreparedDir(job), string(id))

	old, _ := fs.ReadDir(o.root.FS(), dir) // mostly there is no such folder
	for _, entry := range old {
		// A folder is that of another target, whose id starts with this one's.
		if entry.IsDir() {
			continue
		}
		if err := o.root.Remove(path.Join(dir, entry.Name())); err != nil {
			return err
		}
	}

	for name, data := range files {
		if err := o.WriteFile(path.Join(dir, name), data); err != nil {
			return err
		}
	}

	return nil
}

// ReadStatuses returns the statuses that jobs have recorded. A job without a record
// is an error: nobody knows which of its targets passed.
func (o *Output) ReadStatuses(jobs []int) ([]Result, error) {
	var all []Result

	for _, job := range jobs {
		var statuses []Result

		err := readJSON(o.root, statusesFile(job), &statuses)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the job with `--job %d` left no results, and this one depends on it; "+
				"retry that job, then this one", job)
		}
		if err != nil {
			return nil, err
		}

		all = append(all, statuses...)
	}

	return all, nil
}

// statusesFile returns the path of a job's record within the output folder.
func statusesFile(job int) string {
	return path.Join(artifact.JobDir(job), artifact.StatusesFile)
}
