// Package target defines the pieces of work, one file per kind.
//
// A target has a typed value of inputs, and the code that performs it receives
// that value and nothing else from the repository. A target is affected when its
// inputs differ between two revisions, so a skipped target is safe to skip by
// construction.
package target

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// ID names a target, as in render/delta/stage. Its first part is the kind.
type ID string

// NewID joins a kind and its names.
func NewID(kind string, names ...string) ID {
	return ID(strings.Join(append([]string{kind}, names...), "/"))
}

// Kind returns the name of the target's kind.
func (id ID) Kind() string {
	kind, _, _ := strings.Cut(string(id), "/")
	return kind
}

// The names of the kinds, in the order in which they are listed.
const (
	Check   = "check"
	Unique  = "unique"
	Bundle  = "bundle"
	Index   = "index"
	Render  = "render"
	Task    = "task"
	Promote = "promote"
	Deploy  = "deploy"
	Migrate = "migrate"
)

// Target is one piece of work.
type Target struct {
	ID ID
	// Addon is the name of the addon's folder. It, Environment and Shard are
	// empty where the target is not about one.
	Addon, Environment, Shard string

	// Needs are the targets that must not fail, and After those that must only
	// have ended. Either counts only if it is part of the same run or pipeline.
	Needs, After []ID

	// Wave orders the jobs of shards. It is 0 for other targets.
	Wave int
	// Manual makes the target's job wait for a person.
	Manual bool
	// OnlyByName keeps `scoper run` from performing the target unless it is named.
	OnlyByName bool

	Inputs Inputs
}

// Inputs is all that a target may know of the repository. Two are equal when
// their JSON is, so whatever can change the outcome must reach the JSON, and
// what cannot, such as a line number, must not.
type Inputs interface {
	// Sources says where the inputs came from. It only explains a difference,
	// and never decides whether there is one.
	Sources() []Source
	// Perform does the work. An error, like a finding that is one, fails the
	// target; the Outcome is kept either way.
	Perform(ctx context.Context, w *Work) (Outcome, error)
}

// Digest identifies a target's inputs, without the global files.
func (t Target) Digest() string { return digest(t.Inputs) }

func digest(value any) string {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode(value); err != nil {
		panic(fmt.Sprintf("target: inputs of type %T are not JSON: %v", value, err))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// Kind is one sort of work.
type Kind struct {
	Name string
	// OfFolder returns the targets of an addon's folder, which need not exist.
	// It may be called for several folders at once.
	OfFolder func(t *Tree, folder string) []Target
	// Count is the length of OfFolder, without parsing anything.
	Count func(t *Tree, folder string) int
	// OfRepository returns the targets that belong to no addon.
	OfRepository func(t *Tree) []Target
	// Readers returns the untouched folders whose targets may read what changed
	// in the touched ones, or elsewhere. It is nil for a kind whose targets read
	// their own folder and the configuration alone.
	Readers func(base, head *Tree, touched []string) []string
	// Hazards returns what is dangerous about the kind's affected targets.
	Hazards func(changes []Change) []Hazard
	// IgnoresGlobal makes the global files no input of this kind.
	IgnoresGlobal bool
}

var kinds []*Kind

// register adds a kind. Each kind's file calls it from init.
func register(kind *Kind) {
	kinds = append(kinds, kind)
	slices.SortStableFunc(kinds, func(a, b *Kind) int { return cmp.Compare(rank(a.Name), rank(b.Name)) })
}

func rank(kind string) uint {
	return uint(slices.Index([]string{Check, Unique, Bundle, Index, Render, Task, Promote, Deploy, Migrate}, kind))
}

// Kinds lists every kind. The caller must not change them.
func Kinds() []*Kind { return kinds }

// KindOf returns the kind of a name, or nil.
func KindOf(name string) *Kind {
	if i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return kinds[i]
	}
	return nil
}

// Compare orders targets by addon, then kind and id. Those of no addon come last.
func Compare(a, b Target) int {
	if (a.Addon == "") != (b.Addon == "") {
		return cmp.Compare(b.Addon, a.Addon)
	}
	return cmp.Or(cmp.Compare(a.Addon, b.Addon), cmp.Compare(rank(a.ID.Kind()), rank(b.ID.Kind())), cmp.Compare(a.ID, b.ID))
}

// Change is an affected target on both revisions. Before is nil for one that is
// added, and After for one that is removed.
type Change struct{ Before, After *Target }

// Hazard is something that a reviewer must know before the merge.
type Hazard struct {
	Target ID         `json:"target"`
	Kind   HazardKind `json:"kind"`
	// Message is plain text, in whole sentences.
	Message string `json:"message"`
}

// HazardKind says what is at stake.
type HazardKind string

// The kinds of hazard.
const (
	Deletion  HazardKind = "deletion"  // resources leave clusters or shards
	Downgrade HazardKind = "downgrade" // an older release takes the place of a newer one
	Release   HazardKind = "release"   // a released bundle is edited or removed
)
