package affected

import (
	"errors"
	"fmt"
	"slices"

	"scoper/internal/config"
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
func requestedMigrations(head *load.Tree, names []string) ([]Selected, error) {
	if len(names) == 0 {
		return nil, nil
	}

	folders := sortedSet(names)
	if slices.Contains(names, config.EveryAddon) {
		folders = head.Folders()
	}

	finders := head.FindersWhere(func(kind *graph.Kind) bool { return kind.Migrates })
	targets := forced(head, folders, finders, "its migration was asked for")

	hasTargets := map[string]bool{}
	for _, s := range targets {
		hasTargets[s.Addon] = true
	}

	for _, name := range names {
		if name != config.EveryAddon && !hasTargets[name] {
			return nil, fmt.Errorf("%s has no entry in `migrations` of the configuration; add one", name)
		}
	}
	if len(targets) == 0 {
		return nil, errors.New("no addon has an entry in `migrations` of the configuration; add one")
	}

	return targets, nil
}

// forced selects the targets of some folders and kinds, whether or not they have changed.
func forced(head *load.Tree, folders []string, finders []load.Finder, why string) []Selected {
	targets := head.Narrow(folders).Targets(folders, finders...)
	isWholeTree := slices.Equal(folders, head.Folders())

	selected := make([]Selected, len(targets))
	for i := range targets {
		reason := newReason(head.Addons.Path(targets[i].Addon))
		reason.Note = why
		reason.Forced = true

		selected[i] = newSelected(Modified, graph.Change{After: &targets[i]}, []Reason{reason})
		selected[i].canPerform = isWholeTree
	}

	return selected
}
