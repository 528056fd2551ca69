package kinds

// This file says what a change means for OCM and its customers.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/graph"
	"scoper/internal/release/publish"
)

// assessPublishing names each environment that has lost its OCM, or a service of it.
func assessPublishing(changes []graph.Change, head *config.Config) graph.Impact {
	const consequence = "Its addons stay there as they are, and get no more releases."

	var warnings []string

	for _, change := range changes {
		if change.Before == nil {
			continue
		}

		name := change.Before.Environment
		publishing := head.Environments[name].OCM
		if publishing == nil {
			warnings = append(warnings, fmt.Sprintf("The environment %s no longer has ocm. %s", name, consequence))

			continue
		}

		for _, service := range publishOf(change.Before).OCM.Services {
			if !slices.Contains(publishing.ServicesInOrder(), service) {
				warnings = append(warnings, fmt.Sprintf("The environment %s no longer has OCM's %s service. %s",
					name, service, consequence))
			}
		}
	}
	slices.Sort(warnings)

	return graph.Impact{Warnings: slices.Compact(warnings)}
}

// assessForOCM warns of what customers lose, of what will wait for a person, and of what will
// not reach OCM. It goes by the addon's check, since either revision may lack a publish
// target. before is nil for a new addon.
func assessForOCM(check graph.ID, before, after *addon.Addon, head *config.Config) graph.Impact {
	publishing := head.Environments[after.Environment].OCM
	impact := graph.Impact{Warnings: unreachedWarnings(before, after, publishing)}

	// With another id, it is a new addon to OCM.
	if before == nil || before.ID() != after.ID() {
		return impact
	}
	if publishing != nil || after.DeliveredByOCM() {
		impact.Warnings = append(impact.Warnings, keptVersionWarnings(before, after)...)
	}

	// The base may have errors that this change repairs. What could be read of it still counts.
	wasParsed := before.Unparsed == "" && (before.Release == nil || before.Release.Unparsed == "")
	if !wasParsed || len(publishBlockers(after, head)) > 0 {
		return impact
	}

	// Customers see the same of an addon in either service.
	old := publish.BodiesOf(before, config.ClustersService)
	next := publish.BodiesOf(after, config.ClustersService)

	for _, sentence := range publish.Breaks(old, next) {
		hazard := graph.Hazard{Target: graph.NewID(Publish, after.Folder, after.Environment), Kind: graph.Breaking, Message: sentence}
		if publishing == nil {
			hazard.Target = check
			hazard.Message += " " + notPublishedBy(after.Environment)
		}

		impact.Hazards = append(impact.Hazards, hazard)
	}

	risks := publish.Risks(old, next)
	if publishing != nil && len(risks) > 0 {
		impact.Warnings = append(impact.Warnings, fmt.Sprintf("Publishing %s to %s will wait for confirmation: %s.",
			after.Folder, after.Environment, strings.Join(risks, "; ")))
	}

	return impact
}

// unreachedWarnings is about an edit to an addon that OCM delivers, which OCM will not get.
func unreachedWarnings(before, after *addon.Addon, publishing *config.Publishing) []string {
	getsEverything := publishing != nil && slices.Contains(publishing.ServicesInOrder(), config.AddonsService)
	if !after.DeliveredByOCM() || getsEverything {
		return nil
	}

	var old publish.Bodies
	if before != nil && before.DeliveredByOCM() {
		old = publish.BodiesOf(before, config.AddonsService)
	}
	next := publish.BodiesOf(after, config.AddonsService)

	delivers := fmt.Sprintf("OCM delivers %s in %s. ", after.Folder, after.Environment)

	switch {
	case publishing == nil && graph.Digest(old) != graph.Digest(next):
		return []string{delivers + notPublishedBy(after.Environment)}
	case publishing != nil && monitoringOf(old) != monitoringOf(next):
		return []string{delivers + fmt.Sprintf("Its metrics federation and monitoring stack reach only the addons service, "+
			"which environments.%s.ocm.services leaves out.", after.Environment)}
	default:
		return nil
	}
}

// monitoringOf identifies the fields that only the addons service takes.
func monitoringOf(bodies publish.Bodies) string {
	version := cmp.Or(bodies.Version, new(ocm.Version))

	return graph.Digest(ocm.Version{MetricsFederation: version.MetricsFederation, MonitoringStack: version.MonitoringStack})
}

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
