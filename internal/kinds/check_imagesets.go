package kinds

// A check reads all of an addon's imagesets, so it is the target that notices one
// which is misplaced, or edited after its release.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// strayImagesetsOf returns the folder's stray imagesets that were most likely meant for
// this environment. So each is reported once.
func strayImagesetsOf(t *load.Tree, a *addon.Addon) []addon.StrayImageset {
	type straysKey struct{ folder string }

	strays := load.Cached(t, straysKey{a.Folder}, func() []addon.StrayImageset {
		// Imagesets may reach a real environment before the addon does, or outlast it there.
		expected := slices.AppendSeq([]string{"integration", "stage", "production"}, maps.Keys(t.Config.Environments))

		return t.Addons.StrayImagesets(a.Folder, expected)
	})

	var own []addon.StrayImageset
	for _, stray := range strays {
		if likeliestEnvironment(stray.Environment, t.Addons.Environments(a.Folder)) == a.Environment {
			own = append(own, stray)
		}
	}

	return own
}

// likeliestEnvironment returns the one of the environments that a mistyped name stands for.
func likeliestEnvironment(name string, environments []string) string {
	const sharedLetters = 3 // as prod and staging have with production and stage

	start := strings.ToLower(name[:min(len(name), sharedLetters)])
	for _, environment := range environments {
		if strings.HasPrefix(environment, start) {
			return cmp.Or(finding.Nearest(name, environments), environment)
		}
	}

	return cmp.Or(finding.Nearest(name, environments), environments[0])
}

// assessChecks warns of released imagesets that are edited, of hasty promotions, and of
// what a change means in OCM. It pairs addons by their id where a folder has been renamed.
func assessChecks(changes []graph.Change, head *config.Config) graph.Impact {
	onBase := map[addonRef]*addon.Addon{}
	for _, change := range changes {
		if a := checkedAddon(change.Before); a != nil {
			onBase[refOfAddon(a)] = a
		}
	}

	impact := graph.Impact{Hazards: promotionHazards(changes)}
	for _, change := range changes {
		after := checkedAddon(change.After)
		if after == nil {
			continue
		}

		before := cmp.Or(checkedAddon(change.Before), onBase[refOfAddon(after)])
		if before != nil {
			impact.Hazards = append(impact.Hazards, editedImagesetHazards(change.After.ID, before, after)...)
		}

		forOCM := assessForOCM(change.After.ID, before, after, head)
		impact.Hazards = append(impact.Hazards, forOCM.Hazards...)
		impact.Warnings = append(impact.Warnings, forOCM.Warnings...)
	}

	return impact
}

// checkedAddon returns the addon of a check, or nil if there is no target or no addon.
func checkedAddon(check *graph.Target) *addon.Addon {
	if check == nil {
		return nil
	}

	in, _ := check.Inputs.(checkInputs)

	return in.Addon
}

// editedImagesetHazards compares the values of imagesets that have the same version,
// whatever their files are called. Those of the base count as released if it selects any.
func editedImagesetHazards(id graph.ID, before, after *addon.Addon) []graph.Hazard {
	if before.Metadata.ImagesetPin.Text == "" {
		return nil
	}

	released := imagesetsByVersion(before)
	proposed := imagesetsByVersion(after)

	var hazards []graph.Hazard
	for _, version := range slices.Sorted(maps.Keys(released)) {
		edited, kept := proposed[version]
		if !kept || releasedContent(edited) == releasedContent(released[version]) {
			continue
		}

		message := fmt.Sprintf("This edits %s, which is already released. "+
			"Version %s would mean one thing on the clusters that have it, and another on new ones; "+
			"release a new version instead.", edited.Path, version)
		hazards = append(hazards, graph.Hazard{Target: id, Kind: graph.Release, Message: message})
	}

	return hazards
}

// imagesetsByVersion leaves out a version that two files have, since neither is released.
func imagesetsByVersion(a *addon.Addon) map[string]*addon.Imageset {
	byVersion := map[string]*addon.Imageset{}
	counts := map[string]int{}

	for _, imageset := range a.Imagesets {
		// Without an index image it could not be released, so to complete it is no edit.
		if version, ok := imageset.Version(); ok && imageset.IndexImage != "" {
			byVersion[version.String()] = imageset
			counts[version.String()]++
		}
	}
	maps.DeleteFunc(byVersion, func(version string, _ *addon.Imageset) bool { return counts[version] > 1 })

	return byVersion
}

// releasedContent identifies what an imageset gives clusters. Of its name, that is only the version.
func releasedContent(imageset *addon.Imageset) string {
	fields := imageset.ImagesetFields
	fields.Name = ""

	return graph.Digest(fields)
}
