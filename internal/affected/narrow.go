package affected

import (
	"slices"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// narrowTargets returns the targets that --addon-name and --environment keep. One
// that is about no addon stays wherever a kept addon may need it.
func narrowTargets(targets []Selected, head *load.Tree, only Narrowing) []Selected {
	if !only.Narrows() {
		return targets
	}

	var environmentsOfKept []string
	for _, folder := range only.Addons {
		environmentsOfKept = append(environmentsOfKept, head.Addons.Environments(folder)...)
	}

	return filter(targets, func(s Selected) bool {
		if !only.Keeps(s.Target()) {
			return false
		}

		isAboutWholeEnvironment := s.Addon == "" && s.Environment != ""
		if isAboutWholeEnvironment && len(only.Addons) > 0 {
			return slices.Contains(environmentsOfKept, s.Environment)
		}

		return true
	})
}

// narrowImpact leaves out what concerns other addons and environments than those kept.
func narrowImpact(impact graph.Impact, kept []Selected, only Narrowing) graph.Impact {
	if !only.Narrows() {
		return impact
	}

	keptByID := indexByID(kept)

	return graph.Impact{
		Warnings: impact.Warnings,
		Hazards: filter(impact.Hazards, func(hazard graph.Hazard) bool {
			return keptByID[hazard.Target] != nil
		}),
		Retired: filter(impact.Retired, func(retired graph.Retired) bool {
			return keeps(only.Addons, retired.Addon) && keeps(only.Environments, retired.Environment)
		}),
	}
}
