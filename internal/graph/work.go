package graph

import (
	"context"
	"reflect"

	"scoper/internal/finding"
	"scoper/internal/memo"
)

// Options is what a run is allowed to do, and where it takes place.
type Options struct {
	// Apply allows changes outside the output folder.
	Apply bool
	// Offline forbids the network.
	Offline bool
	Confirm Confirmations
	// Enforced is what --gate says: ids of Enforceable targets, EnforceNewest or EnforceNone. It
	// is nil when the flag is not given.
	Enforced []string
	// Changed names, in the words of Enforced, the Enforceable targets that the change adds or edits.
	// Only those get warnings. It is nil if the run is not about a change.
	Changed []string
	// Existing lists those ids of Enforced and Changed that the base has too.
	Existing []string
	// Whole says that the run is of all targets, and not only of the affected ones.
	Whole bool
	// Affected lists the folders of the addons that the change affects, or of all if that
	// is not known. Only a target that ReadsAffected gets it.
	Affected []string

	// Commit is head, or "" if head has uncommitted changes or is a plain folder.
	Commit string
	// Checkout is the folder that holds head's files, or "" if head is not checked out.
	// What a target reads there is not compared, so it must be among its inputs too.
	Checkout string
	// JobURL is the address of the CI job, or "".
	JobURL string
	Getenv func(string) string
	// IsAncestor reports whether a commit is, or is an ancestor of, another. It
	// fetches history, and fails if the answer cannot be known.
	IsAncestor func(ctx context.Context, ancestor, descendant string) (bool, error)
	// Changes lists the first-parent commits after from, up to to, that touch any of the
	// folders, newest first. It is only for messages.
	Changes func(ctx context.Context, folders []string, from, to string) ([]string, error)
}

// The words that --gate takes beside ids.
const (
	EnforceNewest = "newest"
	EnforceNone   = "none"
)

// Confirmations are the risks that a person has accepted.
type Confirmations struct {
	// Addons lists the folders for which a destructive step may go ahead.
	Addons []string
	// Commits lists the deployed commits that head may replace without descending from them.
	Commits []string
}

// Run is what all the targets of one run share. It is safe for concurrent use.
type Run struct {
	Options

	shared memo.Map[reflect.Type, any]
}

// Work is what one target gets from its Run.
type Work struct {
	// Options are the run's, but Apply is set only for a target that changes the world.
	Options

	// Dir is an empty folder for the target's files. They appear under the
	// target's id, all at once, when Perform returns.
	Dir string
	// Logf reports progress, one line a call.
	Logf func(format string, args ...any)

	run *Run
}

// WorkOf returns the Work of a target, which the caller completes with Dir and Logf.
func (r *Run) WorkOf(t Target) *Work {
	work := &Work{Options: r.Options, run: r}
	work.Apply = r.Apply && t.ChangesWorld()
	if !t.ReadsAffected {
		work.Affected = nil
	}

	return work
}

// Shared returns the run's one *T, such as a client with its cache. It starts as
// the zero value.
func Shared[T any](w *Work) *T {
	value, _ := w.run.shared.Get(reflect.TypeFor[T](), func() (any, error) {
		return new(T), nil
	})

	return value.(*T)
}

// Outcome is what came of a target.
type Outcome struct {
	// Summary is one line for people.
	Summary  string       `json:"summary,omitempty"`
	Findings finding.List `json:"findings,omitempty"`
	// Skipped lists the rules that could not be checked.
	Skipped []finding.Skip `json:"skippedRules,omitempty"`
	// NotDone says why the target did nothing at all, as when it is offline. Its
	// status is then skipped.
	NotDone string `json:"notDone,omitempty"`
	// UnderWay says who has taken over the rest of the work, and what that waits for.
	// The target has then neither passed nor failed. Its kind must declare HandsOver.
	UnderWay string `json:"underWay,omitempty"`
	// Output is longer text for people, such as a diff. It holds no secret.
	Output string `json:"output,omitempty"`
	// Details is a struct of the kind's own, for programs.
	Details any `json:"details,omitempty"`
}
