package graph

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// ID names a target, as in render/delta/stage. Its first part is the kind.
type ID string

// NewID joins a kind and the names that follow it.
func NewID(kind string, names ...string) ID {
	parts := append([]string{kind}, names...)

	return ID(strings.Join(parts, "/"))
}

// Kind returns the name of the target's kind.
func (id ID) Kind() string {
	kind, _, _ := strings.Cut(string(id), "/")

	return kind
}

// Target is one piece of work.
type Target struct {
	ID ID
	// Kind is set by package load, for every target that it finds.
	Kind *Kind

	// Addon is the name of the addon's folder. It, Environment and Shard are
	// empty where the target is not about one.
	Addon       string
	Environment string
	Shard       string

	// Needs lists the targets that must not fail before this one runs. Like After,
	// it ignores an id that is not exactly that of a target in the same run or pipeline.
	Needs []ID
	// After lists the targets that must have ended, whether or not they passed.
	After []ID
	// Follows names what the target needs by the start of ids, such as a kind. Link
	// turns it into Needs: all such targets, but for those of other addons and environments.
	Follows []string

	// Wave orders the jobs of shards. It is 0 for other targets.
	Wave int
	// Step is the target's place among its Job's Steps, if that has any. The
	// step's name is then the last part of the ID.
	Step Step
	// Manual makes the target's job wait for a person.
	Manual bool
	// OnlyByName keeps `scoper run` from performing the target unless it is named.
	OnlyByName bool
	// AboutRemoved is set by package load for work about an addon that its revision does
	// not have. Such a target is found only by a plan, or by its whole id.
	AboutRemoved bool
	// ReadsAffected gives a target of no addon Work.Affected. That list counts as an input:
	// a plan selects the target whenever it affects an addon.
	ReadsAffected bool
	// Timeouts lets the pipeline give the target's job enough time.
	Timeouts Timeouts

	Inputs Inputs
}

// Timeouts is how long a target may wait on a shard.
type Timeouts struct {
	// Lease is the wait for another job to release the addon.
	Lease time.Duration
	// Work is the wait for the clusters, once the target holds the lease.
	Work time.Duration
	// Soak comes on top of that, and always takes its whole time.
	Soak time.Duration
}

// Inputs is all that a target may know of the repository. Two values are equal
// when their Digest is. So whatever can change the outcome must reach the JSON, and
// what cannot, such as a line number, must not.
type Inputs interface {
	// Sources says where the inputs came from. It only explains a difference,
	// and never decides whether there is one.
	Sources() []Source
	// Perform does the work. The target fails if it returns an error, or a
	// finding that is one. The Outcome is kept either way.
	Perform(ctx context.Context, w *Work) (Outcome, error)
}

// ChangesWorld reports whether the target's kind allows it to change anything
// outside the output folder.
func (t Target) ChangesWorld() bool {
	return t.Kind.ChangesWorld != nil && t.Kind.ChangesWorld(t)
}

// FirstStep returns the id of the first of the steps to which the target belongs, or
// its own if it is no step.
func (t Target) FirstStep() ID {
	if t.Step.Name == "" {
		return t.ID
	}

	return ID(strings.TrimSuffix(string(t.ID), t.Step.Name) + t.Job().Steps[0].Name)
}

// Digest identifies a target's inputs, without the global files.
func (t Target) Digest() string { return Digest(t.Inputs) }

// Compare orders targets by addon, then by kind and id. Those of no addon come last.
func Compare(a, b Target) int {
	switch {
	case a.Addon == "" && b.Addon != "":
		return 1
	case a.Addon != "" && b.Addon == "":
		return -1
	}

	return cmp.Or(
		cmp.Compare(a.Addon, b.Addon),
		cmp.Compare(a.Kind.Position, b.Kind.Position),
		cmp.Compare(a.ID, b.ID),
	)
}
