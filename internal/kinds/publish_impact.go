package kinds

// This file says what a change means for OCM and its customers.

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/graph"
	"scoper/internal/release/publish"
)

// assessPublishing warns of what customers lose, and of what will wait for a person.
func assessPublishing(changes []graph.Change, head *config.Config) graph.Impact {
	// A renamed folder keeps its id, and so its place in OCM.
	onBase := map[addonRef]PublishInputs{}
	for _, change := range changes {
		if change.Before != nil {
			onBase[publishOf(change.Before).ref()] = publishOf(change.Before)
		}
	}

	impact := graph.Impact{Warnings: unpublishedWarnings(changes, head)}

	for _, change := range changes {
		if change.After == nil {
			continue
		}

		after := publishOf(change.After)
		before, wasPublished := onBase[after.ref()]
		if !wasPublished || len(before.Blockers) > 0 || len(after.Blockers) > 0 {
			continue
		}

		// Customers see the same of an addon in either service.
		old := before.Wanted[0].Bodies
		next := after.Wanted[0].Bodies

		for _, sentence := range publish.Breaks(old, next) {
			impact.Hazards = append(impact.Hazards, graph.Hazard{Target: change.After.ID, Kind: graph.Breaking, Message: sentence})
		}

		if risks := publish.Risks(old, next); len(risks) > 0 {
			impact.Warnings = append(impact.Warnings, fmt.Sprintf("Publishing %s to %s will wait for confirmation: %s.",
				change.After.Addon, change.After.Environment, strings.Join(risks, "; ")))
		}
	}

	return impact
}

func (in PublishInputs) ref() addonRef {
	return addonRef{environment: in.addon.Environment, id: in.addon.ID()}
}

// unpublishedWarnings names each environment that has lost its OCM.
func unpublishedWarnings(changes []graph.Change, head *config.Config) []string {
	var warnings []string

	for _, change := range changes {
		if change.After == nil && !hasOCM(head.Environments[change.Before.Environment]) {
			warnings = append(warnings, fmt.Sprintf("The environment %s no longer has ocm. "+
				"Its addons stay in OCM as they are, and get no more releases.", change.Before.Environment))
		}
	}
	slices.Sort(warnings)

	return slices.Compact(warnings)
}

// assessForOCM covers the edits to an addon that no publish target sees: those in an
// environment without OCM, and those to imagesets that are not chosen. id is the target
// that has been selected for the edit.
func assessForOCM(id graph.ID, before, after *addon.Addon, head *config.Config) graph.Impact {
	var impact graph.Impact

	isPublished := hasOCM(head.Environments[after.Environment])
	if isPublished || after.DeliveredByOCM() {
		impact.Warnings = keptVersionWarnings(before, after)
	}

	if isPublished || !hasBodies(before) || !hasBodies(after) {
		return impact
	}

	old := publish.BodiesOf(before, config.ClustersService)
	next := publish.BodiesOf(after, config.ClustersService)

	for _, sentence := range publish.Breaks(old, next) {
		impact.Hazards = append(impact.Hazards, graph.Hazard{
			Target:  id,
			Kind:    graph.Breaking,
			Message: sentence + " " + notPublishedBy(after.Environment),
		})
	}

	if after.DeliveredByOCM() && graph.Digest(old) != graph.Digest(next) {
		impact.Warnings = append(impact.Warnings, fmt.Sprintf("OCM delivers %s in %s. %s",
			after.Folder, after.Environment, notPublishedBy(after.Environment)))
	}

	return impact
}

func hasBodies(a *addon.Addon) bool { return len(publishBlockers(a, config.RuleSettings{})) == 0 }

func notPublishedBy(environment string) string {
	return fmt.Sprintf("This takes effect only in OCM, and scoper publishes nothing there until environments.%s.ocm is set.",
		environment)
}

// keptVersionWarnings names the versions whose imagesets are deleted.
func keptVersionWarnings(before, after *addon.Addon) []string {
	remaining := imagesetVersions(after)
	if len(remaining) < len(after.Imagesets) {
		return nil // a file that gives no version may be any
	}

	deleted := slices.DeleteFunc(imagesetVersions(before), func(v string) bool { return slices.Contains(remaining, v) })
	if len(deleted) == 0 {
		return nil
	}

	return []string{fmt.Sprintf("OCM keeps %s %s in %s: deleting an imageset does not withdraw a published version.",
		after.Folder, strings.Join(deleted, ", "), after.Environment)}
}

func imagesetVersions(a *addon.Addon) []string {
	var versions []string
	for _, imageset := range a.Imagesets {
		if version, ok := imageset.Version(); ok {
			versions = append(versions, version.String())
		}
	}

	return versions
}
