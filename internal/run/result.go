package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"scoper/internal/graph"
	"scoper/internal/run/artifact"
)

// Status says how a target ended.
type Status string

// A run succeeds if no target is Failed or Blocked.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped" // it had nothing to do here, as when offline
	Blocked Status = "blocked" // something that it needs has failed, or it is superseded

	UnderWay Status = "under-way" // it has handed the rest of its work over
	Held     Status = "held"      // something that it needs is under way
)

// FailsRun reports whether the status fails a run, and stops what needs the target.
func (s Status) FailsRun() bool { return s != Passed && s != Skipped && !s.IsUnfinished() }

// IsUnfinished reports whether nothing has gone wrong, and a later run must take the target up again.
func (s Status) IsUnfinished() bool { return s == UnderWay || s == Held }

// Result is what came of one target. It holds no time, so that equal inputs
// give equal bytes.
type Result struct {
	Version     int      `json:"version"`
	ID          graph.ID `json:"id"`
	Kind        string   `json:"kind"`
	Addon       string   `json:"addon,omitempty"`
	Environment string   `json:"environment,omitempty"`
	Status      Status   `json:"status"`
	// Error is why the target failed or was blocked, where no finding says it.
	Error string `json:"error,omitempty"`
	// SupersededBy is the newer commit that has taken over the work of a blocked
	// target, or that of a target that it needs.
	SupersededBy string `json:"supersededBy,omitempty"`
	// HeldBy is the target under way that a held one needs, directly or not.
	HeldBy graph.ID `json:"heldBy,omitempty"`
	graph.Outcome
	// Offline and DryRun say that the run kept the target from doing all its work. DryRun
	// is set only for one that changes the world, and had no --apply.
	Offline bool   `json:"offline,omitempty"`
	DryRun  bool   `json:"dryRun,omitempty"`
	Commit  string `json:"commit,omitempty"`
	JobURL  string `json:"jobUrl,omitempty"`
}

// NewResult returns the result of a target, with no outcome yet.
func NewResult(t graph.Target, status Status) Result {
	return Result{
		Version:     artifact.ResultVersion,
		ID:          t.ID,
		Kind:        t.ID.Kind(),
		Addon:       t.Addon,
		Environment: t.Environment,
		Status:      status,
	}
}

// HeldResult returns the result of a target that needs one which is under way.
func HeldResult(t graph.Target, underWay graph.ID) Result {
	result := NewResult(t, Held)
	result.HeldBy = underWay
	result.NotDone = fmt.Sprintf("held back by %s, which is under way", underWay)

	return result
}

// In returns the result with the commit and the job of its run.
func (r Result) In(run graph.Options) Result {
	r.Commit = run.Commit
	r.JobURL = run.JobURL

	return r
}

// target returns what a result tells of its target, which is too little to perform it.
func (r Result) target() graph.Target {
	return graph.Target{
		ID:          r.ID,
		Addon:       r.Addon,
		Environment: r.Environment,
	}
}

// AnyFailsRun reports whether a run has failed.
func AnyFailsRun(results []Result) bool {
	return slices.ContainsFunc(results, func(r Result) bool { return r.Status.FailsRun() })
}

// ReadResults returns the results that the output folder dir holds for the ids. An
// id without a file is left out, and so is a result for another commit.
func ReadResults(dir, commit string, ids []graph.ID) (map[graph.ID]Result, error) {
	results := map[graph.ID]Result{}

	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return results, nil
	}
	if err != nil {
		return nil, err
	}
	defer root.Close()

	for _, id := range ids {
		var result Result

		err := readJSON(root, path.Join(string(id), artifact.ResultFile), &result)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}

		if result.Commit == commit {
			results[id] = result
		}
	}

	return results, nil
}
