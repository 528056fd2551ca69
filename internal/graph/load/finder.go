// Package load finds the targets of a revision.
//
// A [Tree] is one revision under its configuration. It is given one [Finder] for
// each kind of target, and knows no kind itself. A tree reads only the files that
// its finders ask for, so the cost follows the folders that a caller names.
package load

import (
	"slices"

	"scoper/internal/graph"
)

// Finder finds the targets of one kind. It needs OfFolder, OfRepository or both.
// Count and Readers only make a plan faster.
type Finder struct {
	Kind *graph.Kind

	// OfFolder returns the targets of an addon's folder, which need not exist. It
	// is called for several folders at once.
	OfFolder func(t *Tree, folder string) []graph.Target
	// OfRepository returns the targets that belong to no addon.
	OfRepository func(t *Tree) []graph.Target
	// OfRemoved returns the targets about an addon that the tree no longer has: an id in
	// an environment or, without an Environment, a folder. Their ids end in NamesOfRemoved.
	OfRemoved func(t *Tree, gone graph.Retired) []graph.Target

	// Count returns the length of OfFolder without parsing anything. Without it, a
	// plan calls OfFolder for every addon to say how much is skipped.
	Count func(t *Tree, folder string) int
	// Readers returns the folders, beside the touched ones, whose targets may read
	// something that has changed. Without it, a plan compares every folder.
	Readers func(base, head *Tree, touched []string) []string
}

// NoReaders is the Readers of a kind whose targets read only their own folder and
// the configuration or, if they belong to no addon, the tree's Scope.
func NoReaders(_, _ *Tree, _ []string) []string { return nil }

// TargetsOf returns the targets of one addon's folder, for the kinds of the finders.
func (t *Tree) TargetsOf(folder string, finders ...Finder) []graph.Target {
	var targets []graph.Target
	for _, finder := range finders {
		if finder.OfFolder != nil {
			targets = append(targets, withKind(finder.OfFolder(t, folder), finder.Kind)...)
		}
	}

	return targets
}

// Targets returns the targets of the folders and those of no addon, for the kinds
// of the finders, in the order of graph.Compare.
func (t *Tree) Targets(folders []string, finders ...Finder) []graph.Target {
	loading := *t
	loading.requested = len(folders)

	targets := InParallel(folders, func(folder string) []graph.Target {
		return loading.TargetsOf(folder, finders...)
	})

	for _, finder := range finders {
		if finder.OfRepository != nil {
			targets = append(targets, withKind(finder.OfRepository(t), finder.Kind)...)
		}
	}

	slices.SortFunc(targets, graph.Compare)

	return targets
}

// Requested tells a Finder how many folders Targets is loading, or else is 0. That may
// decide how it finds something out, and never what it finds.
func (t *Tree) Requested() int { return t.requested }

// AllTargets returns every target of the revision, in the order of graph.Compare.
func (t *Tree) AllTargets() []graph.Target { return t.Targets(t.Folders(), t.Finders...) }

func withKind(targets []graph.Target, kind *graph.Kind) []graph.Target {
	for i := range targets {
		targets[i].Kind = kind
	}

	return targets
}

// Count returns how many targets there are. Finders count from the listing and
// parse nothing, so any bundles/ folder is taken for one that is in use.
func (t *Tree) Count() int {
	count := 0

	for _, finder := range t.Finders {
		if finder.OfRepository != nil {
			count += len(finder.OfRepository(t.Narrow(nil)))
		}

		for _, folder := range t.Folders() {
			if finder.Count != nil {
				count += finder.Count(t, folder)
			} else {
				count += len(t.TargetsOf(folder, finder))
			}
		}
	}

	return count
}

// FindersWhere returns the finders of the kinds that wanted accepts.
func (t *Tree) FindersWhere(wanted func(*graph.Kind) bool) []Finder {
	var finders []Finder
	for _, finder := range t.Finders {
		if wanted(finder.Kind) {
			finders = append(finders, finder)
		}
	}

	return finders
}
