package kinds

// This file holds what differs for a render whose addon OCM delivers. Its SelectorSyncSet
// is still deployed, but is not how the addon reaches clusters.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/config"
	"scoper/internal/graph"
)

// deliveredByOCM reports whether OCM delivers the addon once the change is made or, if
// that removes it, until then.
func deliveredByOCM(change graph.Change) bool {
	return renderOf(cmp.Or(change.After, change.Before)).addon.DeliveredByOCM()
}

// describeOCMLosses says what a change does to the clusters that get the addon from OCM.
func describeOCMLosses(change graph.Change, head *config.Config) []string {
	before := renderOf(change.Before).Spec
	environment := change.Before.Environment

	if change.After == nil || renderOf(change.After).Spec.ID != before.ID {
		return describeLeftInOCM(change, head)
	}

	kept := renderOf(change.After).Spec.Namespaces

	var dropped []string
	for _, name := range before.Namespaces {
		if !slices.Contains(kept, name) {
			dropped = append(dropped, "Namespace "+name+" (with all that is in it)")
		}
	}

	if len(dropped) == 0 || !deliveredByOCM(change) {
		return nil
	}

	return []string{fmt.Sprintf("OCM delivers this addon. Once it is published, addon-operator deletes from "+
		"every %s cluster that has it: %s.", environment, strings.Join(dropped, ", "))}
}

// describeLeftInOCM says what becomes of an id that git no longer has.
func describeLeftInOCM(change graph.Change, head *config.Config) []string {
	before := renderOf(change.Before)
	isPublished := hasOCM(head.Environments[change.Before.Environment])

	var text string

	switch {
	case before.addon.DeliveredByOCM():
		text = fmt.Sprintf("OCM delivers %s, so the clusters that have it keep it. More can install it", before.Spec.ID)
	case isPublished:
		text = fmt.Sprintf("OCM goes on offering %s", before.Spec.ID)
	default:
		return nil
	}

	if isPublished {
		return []string{text + " until the manual job disable is started."}
	}

	return []string{text + " until it is disabled in OCM."}
}

// releasesLostWarnings names the addons whose new catalog cannot reach OCM.
func releasesLostWarnings(changes []graph.Change) []string {
	var warnings []string

	for _, change := range changes {
		if change.Before == nil || change.After == nil {
			continue
		}

		after := renderOf(change.After)
		hasNewCatalog := after.Spec.IndexImage != renderOf(change.Before).Spec.IndexImage && after.Spec.IndexImage != ""

		if hasNewCatalog && after.addon.CatalogMissesOCM() {
			warnings = append(warnings, fmt.Sprintf("The new catalog of %s reaches no cluster in %s: "+
				"OCM delivers the addon, and gets catalogs only from imagesets.", change.After.Addon, change.After.Environment))
		}
	}

	return warnings
}

// deliveryNote is what a deploy adds to its summary for an addon that OCM delivers, or "".
func (in deployInputs) deliveryNote() string {
	environment := in.Site.Environment

	switch {
	case !in.Render.addon.DeliveredByOCM():
		return ""
	case hasOCM(in.head.Config.Environments[environment]):
		return fmt.Sprintf("; OCM delivers this addon to clusters, so its release is %s", graph.NewID(Publish, in.folder, environment))
	default:
		return fmt.Sprintf("; OCM delivers this addon to clusters, and nothing is published until environments.%s.ocm is set", environment)
	}
}
