package kinds

// This file says what a change to an index means for the clusters that run its bundles.

import (
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/graph"
)

// assessIndexes warns of released bundles that are edited or removed. It says
// each thing once, since all environments share an addon's legacy bundles.
func assessIndexes(changes []graph.Change, _ *config.Config) graph.Impact {
	var hazards []graph.Hazard
	said := map[string]bool{}

	for _, change := range indexesOnBothRevisions(changes) {
		released, _ := bundlesOfIndex(change.Before)
		proposed, mode := bundlesOfIndex(change.After)

		for _, message := range bundles.Hazards(released, proposed, mode) {
			if said[message] {
				continue
			}
			said[message] = true

			hazards = append(hazards, graph.Hazard{Target: change.After.ID, Kind: graph.Release, Message: message})
		}
	}

	return graph.Impact{Hazards: hazards}
}

// indexesOnBothRevisions also pairs a removed index with an added one of the same operators,
// as after a folder is renamed.
func indexesOnBothRevisions(changes []graph.Change) []graph.Change {
	var pairs []graph.Change
	var removed, added []*graph.Target

	for _, change := range changes {
		switch {
		case change.After == nil:
			removed = append(removed, change.Before)
		case change.Before == nil:
			added = append(added, change.After)
		default:
			pairs = append(pairs, change)
		}
	}

	if len(removed) == 0 || len(added) == 0 {
		return pairs
	}

	identity := func(index *graph.Target) string {
		sources, _ := bundlesOfIndex(index)

		return index.Environment + "/" + strings.Join(bundles.Operators(sources), "/")
	}

	removedByIdentity := map[string]*graph.Target{}
	for _, index := range removed {
		removedByIdentity[identity(index)] = index
	}
	for _, index := range added {
		if old := removedByIdentity[identity(index)]; old != nil {
			pairs = append(pairs, graph.Change{Before: old, After: index})
		}
	}

	return pairs
}

// bundlesOfIndex returns the bundles of an index target, and where their edges come from.
func bundlesOfIndex(index *graph.Target) ([]bundles.Source, bundles.GraphMode) {
	if legacy, isLegacy := index.Inputs.(legacyIndexInputs); isLegacy {
		return legacy.Index.Bundles, bundles.Replaces
	}

	in := index.Inputs.(indexInputs)

	return in.BundleSources(), in.Graph
}
