// Package kinds holds the kinds of target, and is the only package that knows them.
//
// Each kind has a file of its name, with three things in it: a [graph.Kind] that
// declares its behaviour, a [load.Finder] that finds its targets in a revision, and
// a type of inputs whose Perform method hands the work to another package. The
// file calls [Register] from init. unique.go is the smallest example.
//
// Files such as render_preview.go hold more of the kind that they are named after.
// The remaining files hold what several kinds share.
package kinds

import (
	"cmp"
	"fmt"
	"slices"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

var finders []load.Finder

// Register adds a kind. Call it from init. It panics if the declaration cannot work.
func Register(finder load.Finder) {
	kind := finder.Kind

	if slices.ContainsFunc(finders, func(other load.Finder) bool { return other.Kind.Name == kind.Name }) {
		panic(fmt.Sprintf("kinds: %q is registered twice", kind.Name))
	}
	if kind.Verify == graph.ByOutput && !kind.RunsOffline {
		panic(fmt.Sprintf("kinds: %q is verified by its output, so it must run offline", kind.Name))
	}

	finders = append(finders, finder)
	slices.SortFunc(finders, func(a, b load.Finder) int {
		return cmp.Or(
			cmp.Compare(a.Kind.Position, b.Kind.Position),
			cmp.Compare(a.Kind.Name, b.Kind.Name),
		)
	})
}

// All returns the finder of every kind, in the order of their Positions.
func All() []load.Finder { return slices.Clone(finders) }

// countEnvironments is the Count of a kind with one target for each of an addon's environments.
func countEnvironments(t *load.Tree, folder string) int {
	return len(t.Addons.Environments(folder))
}
