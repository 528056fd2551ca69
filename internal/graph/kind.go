package graph

import (
	"scoper/internal/config"
	"scoper/internal/output/markdown"
)

// Kind declares how scoper treats one sort of target. It needs a Name.
// Every other field's zero value is the safe choice: a kind that declares nothing
// is never allowed to change anything, and gets jobs and a column of its own.
type Kind struct {
	// Name is the first part of its targets' ids.
	Name string
	// Position orders the kinds in plans and in the comment, lowest first.
	Position int
	// NamesBeforeAddon counts the parts of an id between the kind and the addon's
	// folder. It is 1 for task/NAME/ADDON.
	NamesBeforeAddon int
	// SuffixDiffersByAddon is for ids that end in something like a version. When a
	// large pipeline names a range of addons, that then stands for all their targets.
	SuffixDiffersByAddon bool

	// How its targets run.

	// ChangesWorld reports whether a target may change anything outside the output
	// folder. Only such a target ever sees Work.Apply set. Generated jobs pass --apply
	// only on the default branch, but a person can pass it anywhere.
	ChangesWorld func(Target) bool
	// HasOwnGuard reports whether a target that changes the world cannot undo the work
	// of a newer pipeline, however late it runs. See Target.ChecksTip for the others.
	HasOwnGuard func(Target) bool
	// HandsOver lets its targets end with Outcome.UnderWay. That holds back all that needs
	// them but targets of this kind, which must check the earlier ones for themselves.
	HandsOver bool
	// RunsOffline promises that its targets contact nothing when Work.Offline is
	// set. Those of other kinds are skipped offline.
	RunsOffline bool
	// Job returns the job that performs a target in a pipeline.
	Job func(Target) Job
	// Removal is nil unless the kind leaves something behind when an addon is deleted from git.
	Removal *Removal
	// Enforceable lets --gate name its targets. In a pipeline, one of them may fail the
	// run only if its own files have changed.
	Enforceable bool
	// Enforces returns the Enforceable targets that a change to one of this kind releases, although
	// their own files may be the same.
	Enforces func(Change) []ID
	// Baselined makes `scoper baseline` perform its targets and record their errors.
	Baselined bool

	// How its targets are planned.

	// IgnoresGlobal makes the global files no input of this kind.
	IgnoresGlobal bool
	// Migrates lets --migrate select its targets when nothing has changed.
	Migrates bool
	// Fields says how its reasons share changed fields with those of other kinds.
	Fields FieldSharing
	// Assess returns what a reviewer must know about the kind's affected targets.
	// It is called once for each base, with head's configuration.
	Assess func(changes []Change, head *config.Config) Impact
	// Batches returns those of the kind's selected targets that are too many to list. It
	// gets them in the plan's order, and changes only what people read.
	Batches func(selected []Change) []Batch
	// Verify says how `scoper verify` compares a target on two revisions.
	Verify Comparison

	// How people see its targets.

	// View shows what a change does to a target, as a diff. A kind without one has none.
	View *View
	// Release returns the version that a target ships, or "" if git does not say. Plans
	// and comments name a change of it, in place of the digests that change with it.
	Release func(Target) string
	// Column is its place in the table of the merge request's comment.
	Column Column
	// ShowsSummary lists the Summary of each result under "What the jobs did".
	ShowsSummary bool
	// Preview returns a section of the comment on what the merge would do, or "". It is for
	// what a View cannot show, and does not get the targets of a Batch.
	Preview func(page *markdown.Page, targets []Planned) string
	// FollowUp returns what an outcome leaves for a person to do. The outcome has
	// been through JSON, so its Details no longer have their type.
	FollowUp func(Outcome) FollowUp
}

// Always is the ChangesWorld or HasOwnGuard of a kind whose targets are all alike in that.
func Always(Target) bool { return true }

// ChecksTip reports whether a default-branch pipeline may perform the target only
// while its inputs are the same at the tip of the branch. That is so for a target
// that changes the world, unless its kind declares a guard of its own.
func (t Target) ChecksTip() bool {
	hasOwnGuard := t.Kind.HasOwnGuard != nil && t.Kind.HasOwnGuard(t)

	return t.ChangesWorld() && !hasOwnGuard
}

// GoesOnBeside reports whether the target is performed while one that it needs is under way.
func (t Target) GoesOnBeside(needed ID) bool {
	return t.Kind.HandsOver && needed.Kind() == t.Kind.Name
}

// AddonIndex returns where the addon's folder stands among the parts of an id.
func (k *Kind) AddonIndex() int { return 1 + k.NamesBeforeAddon }

// FieldSharing matters for a reason that knows which file changed but not which
// fields, as when a template reads addon.yaml. Such a reason borrows the fields
// from a target that reads the whole file.
type FieldSharing int

// The ways in which a kind shares fields.
const (
	BorrowsFields FieldSharing = iota
	// LendsFields is for a kind that reads every field of its files. It borrows too.
	LendsFields
	// IgnoresFields is for a kind to which a file is only bytes.
	IgnoresFields
)

// Comparison is what `scoper verify` takes for a target's output.
type Comparison int

// The ways to compare a target.
const (
	// ByInputs compares the inputs, as found in the whole repository, and performs nothing.
	ByInputs Comparison = iota
	// ByOutput performs the target offline, and compares its result and files. It
	// suits work that needs nothing but the repository, and requires RunsOffline.
	ByOutput
)

// Column is where a kind appears in the comment's table.
type Column struct {
	// Title defaults to the kind's name. Kinds with one title share a column.
	Title string
	// Always shows the column even when it is empty.
	Always bool
}

// Planned is a selected target, as a Preview gets it.
type Planned struct {
	ID ID
	Change
	// Forced says that no change selected the target, so that Before is not known.
	Forced bool
	// URL is the address of the target's job, or "".
	URL string
}

// FollowUp is what a target has left for a person to do.
type FollowUp struct {
	// Confirm says that the target failed only because a destructive step must be confirmed.
	Confirm bool
	// Next says in whole sentences what to do if the target has failed. It leaves out how to
	// confirm, which depends on where the target has run.
	Next    string
	Reviews []Review
}

// Review is something that a target has proposed, and that waits for approval.
type Review struct {
	// What is a plain noun, such as "promotion".
	What        string
	Environment string
	URL         string
}
