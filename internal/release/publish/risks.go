package publish

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/ocm"
)

// Risks returns a clause for each thing that a person must confirm before OCM goes from
// one state of an addon to another. Each is beyond undoing once clusters have followed.
func Risks(before, after Bodies) []string {
	var risks []string

	for _, name := range droppedNamespaces(before.Addon, after.Addon) {
		risks = append(risks, fmt.Sprintf("the namespace %s leaves the addon, and so may be deleted from every cluster", name))
	}

	risks = append(risks, changedInstallation(before.Addon, after.Addon)...)

	isSameVersion := before.Version != nil && after.Version != nil && before.Version.ID == after.Version.ID
	if !isSameVersion {
		return risks
	}

	if changed := changedImages(*before.Version, *after.Version); len(changed) > 0 {
		risks = append(risks, fmt.Sprintf("version %s is published, and would get other images (%s)",
			after.Version.ID, strings.Join(changed, ", ")))
	}

	return risks
}

// droppedNamespaces returns those that an addon has had, and has no more.
func droppedNamespaces(before, after ocm.Addon) []string {
	var dropped []string

	for _, namespace := range before.Namespaces {
		isKept := slices.ContainsFunc(after.Namespaces, func(n ocm.Namespace) bool { return n.Name == namespace.Name })
		if !isKept {
			dropped = append(dropped, namespace.Name)
		}
	}

	return dropped
}

// changedInstallation is about the fields that addon-operator lets no update change. A
// cluster gets such a change only by losing the addon, and all that it owns.
func changedInstallation(before, after ocm.Addon) []string {
	var changes []string

	compare := func(field, from, to string) {
		if from != "" && from != to {
			changes = append(changes, fmt.Sprintf(
				"the %s changes from %s to %s, and so clusters may have to install the addon anew", field, from, to))
		}
	}
	compare("install mode", before.InstallMode, after.InstallMode)
	compare("target namespace", before.TargetNamespace, after.TargetNamespace)
	compare("operator name", before.OperatorName, after.OperatorName)

	return changes
}

// changedImages names the keys of the imageset whose images differ.
func changedImages(before, after ocm.Version) []string {
	var changed []string

	if before.SourceImage != after.SourceImage {
		changed = append(changed, "indexImage")
	}
	if before.PackageImage != after.PackageImage {
		changed = append(changed, "packageImage")
	}
	if !slices.Equal(catalogImages(before), catalogImages(after)) {
		changed = append(changed, "additionalCatalogSources")
	}

	return changed
}

func catalogImages(version ocm.Version) []string {
	images := convert(version.Catalogs, func(catalog ocm.CatalogSource) string { return catalog.Image })
	slices.Sort(images)

	return images
}

// Breaks returns a sentence for each thing that customers can no longer do as before.
func Breaks(before, after Bodies) []string {
	var sentences []string

	if before.Addon.Enabled && !after.Addon.Enabled {
		sentences = append(sentences, "The addon is disabled: no cluster can install it any more, and those that have it keep it.")
	}

	old := enabledParameters(before)
	next := enabledParameters(after)

	for _, parameter := range old {
		if findParameter(next, parameter.ID) == nil {
			sentences = append(sentences, fmt.Sprintf(
				"The parameter %s is removed: what customers have set it to no longer applies.", parameter.ID))
		}
	}

	for _, parameter := range next {
		was := findParameter(old, parameter.ID)
		if parameter.Required && (was == nil || !was.Required) {
			sentences = append(sentences, fmt.Sprintf(
				"The parameter %s becomes required: installations that exist may have no value for it.", parameter.ID))
		}
	}

	return sentences
}

// enabledParameters returns those that customers see.
func enabledParameters(b Bodies) []ocm.Parameter {
	return slices.DeleteFunc(slices.Clone(b.Parameters()), func(p ocm.Parameter) bool { return !p.Enabled })
}

func findParameter(parameters []ocm.Parameter, id string) *ocm.Parameter {
	i := slices.IndexFunc(parameters, func(p ocm.Parameter) bool { return p.ID == id })
	if i < 0 {
		return nil
	}

	return &parameters[i]
}
