package target

import (
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/gitlab"
	"scoper/internal/finding"
	"scoper/internal/memo"
)

// Run is what all the targets of one run share. It is safe for concurrent use.
type Run struct {
	// Apply allows changes outside the output folder. Offline forbids the network.
	Apply, Offline bool
	// Confirm lists the addon folders for which a person has accepted a destructive step.
	Confirm []string
	// Gate is what --gate says: ids of bundle targets, GateNewest or GateNone.
	// It is nil when the flag is not given.
	Gate []string

	// Commit is head, or "" if head has uncommitted changes or is a plain folder.
	Commit string
	// Checkout is the folder that holds head's files, or "" if head is not checked out.
	Checkout string
	Job      gitlab.Job
	Getenv   func(string) string
	// IsAncestor reports whether a commit is, or is an ancestor of, another. It
	// fetches history, and fails if the answer cannot be known.
	IsAncestor func(ctx context.Context, ancestor, descendant string) (bool, error)
	// Renders is Tree.Renders of head. It is the one look beyond a target's
	// inputs, and may only ever hold a deletion back.
	Renders func(environment string) []Rendered

	shared memo.Map[reflect.Type, any]
}

// The words that --gate takes beside ids.
const (
	GateNewest = "newest"
	GateNone   = "none"
)

// Confirmed reports whether a person has accepted a destructive step for an addon's folder.
func (r *Run) Confirmed(addon string) bool { return slices.Contains(r.Confirm, addon) }

// Shared returns the run's one *T, such as a client with its cache. It starts
// as the zero value.
func Shared[T any](r *Run) *T {
	value, _ := r.shared.Get(reflect.TypeFor[T](), func() (any, error) { return new(T), nil })
	return value.(*T)
}

// Work is the place of one target in a Run.
type Work struct {
	*Run
	ID ID
	// Dir is an empty folder for the target's files. They appear under the
	// target's id, whole, once Perform returns.
	Dir string
	// Logf reports progress, one line a call.
	Logf func(format string, args ...any)
}

// Outcome is what came of a target.
type Outcome struct {
	// Summary is one line for people.
	Summary  string       `json:"summary,omitempty"`
	Findings finding.List `json:"findings,omitempty"`
	// Skipped lists the rules that could not be judged.
	Skipped []finding.Skip `json:"skippedRules,omitempty"`
	// NotDone says why the target did nothing at all, as when it is offline. Its
	// status is then skipped.
	NotDone string `json:"notDone,omitempty"`
	// Output is longer text for people, such as a diff. It holds no secret.
	Output string `json:"output,omitempty"`
	// Details is a struct of the kind's own, for programs.
	Details any `json:"details,omitempty"`
}

// Rendered is the render of one addon in one environment.
type Rendered struct {
	Folder string
	// ID is the addon's id or, if that cannot be read, the folder's name.
	ID      string
	Objects []unstructured.Unstructured
	// Err says why there are no Objects.
	Err error
}
