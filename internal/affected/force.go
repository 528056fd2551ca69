package affected

import (
	"fmt"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// everything selects all targets. It loads no addon that the narrowing leaves out.
func everything(head *load.Tree, only Narrowing, why string) []Selected {
	folders := head.Folders()
	if len(only.Addons) > 0 {
		folders = sortedSet(only.Addons)
	}

	return forced(head, folders, head.Finders, why)
}

// requestedMigrations selects the migrations of the addons that --migrate names.
func requestedMigrations(head *load.Tree, folders []string) ([]Selected, error) {
	finders := head.FindersWhere(func(kind *graph.Kind) bool { return kind.Migrates })

	var targets []Selected
	for _, folder := range folders {
		found := forced(head, []string{folder}, finders, "its migration was asked for")
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no entry in `migrations` of the configuration; add one", folder)
		}

		targets = union(targets, found)
	}

	return targets, nil
}

// forced selects the targets of some folders and kinds, whether or not they have changed.
func forced(head *load.Tree, folders []string, finders []load.Finder, why string) []Selected {
	targets := head.Narrow(folders).Targets(folders, finders...)

	selected := make([]Selected, len(targets))
	for i := range targets {
		reason := newReason(head.Addons.Path(targets[i].Addon))
		reason.Note = why
		reason.Forced = true

		selected[i] = newSelected(Modified, graph.Change{After: &targets[i]}, []Reason{reason})
	}

	return selected
}
