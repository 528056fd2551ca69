package kinds

import (
	"fmt"

	"scoper/internal/addon"
	"scoper/internal/checks"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
)

// promotionSources gives what the environment before this one says of the release.
func (in checkInputs) promotionSources() []graph.Source {
	if in.Promotion == nil {
		return nil
	}

	source := graph.Source{
		Origin: yamlfile.Origin{Path: in.Promotion.Files[0]},
		Role:   "promotion",
		Value:  in.Promotion,
		Opaque: true,
		Also:   in.Promotion.Files[1:],
	}

	return graph.Through(graph.NewID(Check, in.Addon.Folder, in.Promotion.From), source)
}

// promotionHazards warns of each release that a change gives to an environment together
// with the one before it. The rule reads one revision, so it cannot see that.
func promotionHazards(changes []graph.Change) []graph.Hazard {
	byID := map[graph.ID]graph.Change{}
	for _, change := range changes {
		if change.After != nil {
			byID[change.After.ID] = change
		}
	}

	var hazards []graph.Hazard
	for _, change := range changes {
		if change.After == nil {
			continue
		}

		in, _ := change.After.Inputs.(checkInputs)
		if in.Promotion == nil || in.RuleSettings.Off(checks.RulePromotion) {
			continue
		}

		earlier := byID[graph.NewID(Check, in.Addon.Folder, in.Promotion.From)]
		if bringsRelease(change, in.Addon) && bringsRelease(earlier, in.Addon) {
			hazards = append(hazards, graph.Hazard{
				Target: change.After.ID,
				Kind:   graph.Release,
				Message: fmt.Sprintf("This change gives one release of %s to %s and %s at once, "+
					"and policy.promoteFrom wants it in %[2]s first. Promote it in a later merge request.",
					in.Addon.Folder, in.Promotion.From, in.Addon.Environment),
			})
		}
	}

	return hazards
}

// bringsRelease reports whether the change of a check gives its environment an addon's release.
func bringsRelease(change graph.Change, of *addon.Addon) bool {
	hasHad := func(target *graph.Target) bool {
		a := checkedAddon(target)

		return a != nil && len(checks.UntriedIn(a, of)) == 0
	}

	hasRelease := of.HasFlatBundles || of.IndexImage() != ""

	return hasRelease && hasHad(change.After) && !hasHad(change.Before)
}
