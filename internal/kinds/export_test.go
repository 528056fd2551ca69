package kinds

import (
	"slices"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// WrapInputs gives the addons' targets of a kind other inputs, for the rest of the process.
func WrapInputs(kind string, wrap func(graph.Target) graph.Inputs) {
	index := slices.IndexFunc(finders, func(finder load.Finder) bool { return finder.Kind.Name == kind })
	find := finders[index].OfFolder

	finders[index].OfFolder = func(t *load.Tree, folder string) []graph.Target {
		targets := find(t, folder)
		for i, target := range targets {
			targets[i].Inputs = wrap(target)
		}

		return targets
	}
}
