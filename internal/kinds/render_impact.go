package kinds

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/bundles"
	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/addonform"
	"scoper/internal/graph"
	"scoper/internal/render"
)

func assessRenders(changes []graph.Change, head *config.Config) graph.Impact {
	return graph.Impact{
		Hazards:  renderHazards(changes, head),
		Warnings: append(ignoredChangeWarnings(changes, head), releasesLostWarnings(changes)...),
		Retired:  retiredAddons(changes),
	}
}

func renderOf(t *graph.Target) RenderInputs { return t.Inputs.(RenderInputs) }

func refOf(render *graph.Target) addonRef {
	return addonRef{environment: render.Environment, id: renderOf(render).AddonID()}
}

// retiredAddons returns the ids that the base renders and head does not. It goes
// by id: a renamed folder keeps it, and it can change in a folder that stays.
func retiredAddons(changes []graph.Change) []graph.Retired {
	onHead := map[addonRef]bool{}
	for _, change := range changes {
		if change.After != nil {
			onHead[refOf(change.After)] = true
		}
	}

	var retired []graph.Retired
	for _, change := range changes {
		// An id that cannot be read may well be the old one.
		idUnreadable := change.After != nil && renderOf(change.After).Spec.ID == ""
		if change.Before == nil || idUnreadable {
			continue
		}

		if at := refOf(change.Before); !onHead[at] {
			retired = append(retired, graph.Retired{
				Environment: at.environment,
				ID:          at.id,
				Addon:       change.Before.Addon,
			})
		}
	}

	return retired
}

// ignoredChangeWarnings names what addon-operator will leave as it is, for the addons
// that head migrates. Only the shards know how far each has come.
func ignoredChangeWarnings(changes []graph.Change, head *config.Config) []string {
	var warnings []string

	for _, change := range changes {
		after := change.After
		if change.Before == nil || after == nil || head.MigrationOf(after.Addon, after.Environment) < 0 {
			continue
		}

		var ignored []string
		for _, difference := range ignoredChanges(renderOf(change.Before), renderOf(after)) {
			ignored = append(ignored, difference.String())
		}

		if len(ignored) > 0 {
			warnings = append(warnings, fmt.Sprintf("Where %s has been migrated, addon-operator does not carry out: %s (in %s).",
				after.Addon, strings.Join(ignored, "; "), after.Environment))
		}
	}

	return warnings
}

// ignoredChanges returns nothing unless both revisions render the same addon.
func ignoredChanges(before, after RenderInputs) []addonform.Ignored {
	last, lastErr := before.Objects()
	next, nextErr := after.Objects()
	if lastErr != nil || nextErr != nil || before.AddonID() != after.AddonID() {
		return nil
	}

	return addonform.IgnoredChanges(after.AddonID(), hive.SyncSet{Unstructured: last[0]}, hive.SyncSet{Unstructured: next[0]}, nil)
}

// renderHazards compares whole environments, because an object may move from
// one render to another, as all do when a folder is renamed.
func renderHazards(changes []graph.Change, head *config.Config) []graph.Hazard {
	rendersOnHead := map[addonRef]*graph.Target{}
	objectsOnHead := map[string]func() render.ByIdentity{} // by environment

	for _, change := range changes {
		if after := change.After; after != nil {
			rendersOnHead[refOf(after)] = after
		}

		if before := change.Before; before != nil && objectsOnHead[before.Environment] == nil {
			objectsOnHead[before.Environment] = sync.OnceValue(func() render.ByIdentity {
				return objectsAfter(changes, before.Environment)
			})
		}
	}

	var hazards []graph.Hazard
	for _, change := range changes {
		if change.Before == nil {
			continue
		}
		if change.After == nil {
			change.After = rendersOnHead[refOf(change.Before)] // its folder may have been renamed
		}

		hazards = append(hazards, hazardsOfRender(change, objectsOnHead[change.Before.Environment], head)...)
	}

	return hazards
}

// objectsAfter returns what the changed renders of an environment hold on head.
func objectsAfter(changes []graph.Change, environment string) render.ByIdentity {
	all := render.ByIdentity{}

	for _, change := range changes {
		if change.After != nil && change.After.Environment == environment {
			objects, _ := renderOf(change.After).Objects() // a blocked render keeps nothing alive
			all.Add(objects)
		}
	}

	return all
}

// hazardsOfRender returns the hazards of a render that the base has. elsewhere gives
// what the changed renders of its environment hold on head.
func hazardsOfRender(change graph.Change, elsewhere func() render.ByIdentity, head *config.Config) []graph.Hazard {
	before := renderOf(change.Before)
	environment := change.Before.Environment

	id := change.Before.ID
	var kept []unstructured.Unstructured
	if change.After != nil {
		objects, err := renderOf(change.After).Objects()
		if err != nil {
			return nil // nothing is deployed
		}
		id = change.After.ID
		kept = objects
	}

	baseUnknown := len(before.Blockers) > 0 && (before.Unparsed != "" || before.Spec.ID == "")
	if baseUnknown {
		message := fmt.Sprintf("%s does not render on the base, so what this deletes in %s is not known. "+
			"Compare the render with the shards.", change.Before.Addon, environment)

		return []graph.Hazard{{Target: id, Kind: graph.Deletion, Message: message}}
	}

	var hazards []graph.Hazard

	losses := render.Losses(before.Spec.Objects(), kept, elsewhere)
	sentences := slices.Concat(describeOCMLosses(change, head), describeLosses(losses, change))
	for i, message := range sentences {
		if i == 0 {
			message = deletionCause(change) + message
		}
		hazards = append(hazards, graph.Hazard{Target: id, Kind: graph.Deletion, Message: message})
	}

	if message := describeDowngrade(change, head); message != "" {
		hazards = append(hazards, graph.Hazard{Target: id, Kind: graph.Downgrade, Message: message})
	}

	return hazards
}

// deletionCause names the edits that usually explain a deletion, in sentences that end in a space.
func deletionCause(change graph.Change) string {
	before := renderOf(change.Before).Spec
	if change.After == nil {
		return fmt.Sprintf("%s is removed from %s. ", before.ID, change.Before.Environment)
	}

	after := renderOf(change.After).Spec

	return describeEdit("id", before.ID, after.ID) +
		describeEdit("label", before.Label, after.Label) +
		describeEdit("target namespace", before.TargetNamespace, after.TargetNamespace)
}

func describeEdit(field, before, after string) string {
	if before == after {
		return ""
	}

	return fmt.Sprintf("The %s changes from %s to %s. ", field, before, after)
}

// describeLosses gives a sentence for each loss that reaches clusters, and one for
// all the objects that only leave the shards.
func describeLosses(losses []render.Loss, change graph.Change) []string {
	environment := change.Before.Environment
	mainSet := hive.LegacySetName(renderOf(change.Before).AddonID())

	var sentences, onShards []string

	for _, loss := range losses {
		switch {
		case len(loss.Resources) == 0:
			onShards = append(onShards, loss.Owner.String())

		// Only a shard knows whether the set still selects a cluster, so the loss is not left out.
		case loss.Owner.Name == mainSet && renderOf(change.Before).addon.DeliveredByOCM():
			sentences = append(sentences, fmt.Sprintf("A cluster that still gets the addon from %s, and not from OCM, loses: %s.",
				loss.Owner, listResources(loss)))

		default:
			sentences = append(sentences, describeLoss(loss, environment))
		}
	}

	if len(onShards) > 0 {
		list := strings.Join(onShards, ", ")
		sentences = append(sentences, fmt.Sprintf("This deletes from the %s shards: %s.", environment, list))
	}

	return sentences
}

func listResources(loss render.Loss) string {
	names := make([]string, len(loss.Resources))
	for i, resource := range loss.Resources {
		names[i] = resource.String()
		if resource.Kind == "Namespace" {
			names[i] += " (with all that is in it)"
		}
	}

	return strings.Join(names, ", ")
}

func describeLoss(loss render.Loss, environment string) string {
	list := listResources(loss)

	switch loss.Cause {
	case render.Removed:
		return fmt.Sprintf("Once %s is removed, Hive deletes from every %s cluster that has it: %s.",
			loss.Owner, environment, list)
	case render.Deselected:
		return fmt.Sprintf("%s gets another selector, so Hive deletes from every %s cluster that matches only the old one: %s.",
			loss.Owner, environment, list)
	default:
		return fmt.Sprintf("Hive deletes from every %s cluster that has %s: %s.", environment, loss.Owner, list)
	}
}

// describeDowngrade returns "" unless head is known to install an older release than the base.
func describeDowngrade(change graph.Change, head *config.Config) string {
	if change.After == nil {
		return ""
	}

	from := installedVersion(renderOf(change.Before))
	to := installedVersion(renderOf(change.After))
	if from == "" || to == "" || bundles.CompareVersions(to, from) >= 0 {
		return ""
	}

	environment := change.Before.Environment
	text := fmt.Sprintf("This is a downgrade in %s, from %s to %s. ", environment, from, to)

	if deliveredByOCM(change) {
		return text + fmt.Sprintf("OCM delivers this addon and keeps version %s, so this takes nothing back. "+
			"Release a higher version instead.", from)
	}

	text += fmt.Sprintf("OLM does not downgrade: clusters that have %s keep it, and new ones get %s.", from, to)
	if hasOCM(head.Environments[environment]) && renderOf(change.Before).addon.Release != nil {
		text += fmt.Sprintf(" OCM keeps version %s.", from)
	}

	return text
}

// installedVersion returns the version that a render seems to install, or "".
func installedVersion(in RenderInputs) string {
	if version := in.version(); version != "" {
		return version
	}

	return versionInTag(in.Spec.IndexImage)
}

// versionInTag returns 1.2.3 for registry/index:v1.2.3, and "" for a tag that is no version.
func versionInTag(image string) string {
	lastPart := image[strings.LastIndex(image, "/")+1:]

	_, tag, _ := strings.Cut(lastPart, ":")
	if strings.Count(tag, ".") < 2 {
		return ""
	}
	tag, _, _ = strings.Cut(tag, "@")

	return bundles.VersionInName(".v" + strings.TrimPrefix(tag, "v"))
}
