package addonform

import (
	"fmt"
	"slices"

	"scoper/internal/client/hive"
)

// A cluster must never reject an Addon. Hive answers a rejected update by
// deleting the Addon, and all that it owns goes with it.

// ImmutableChanges lists the differences between two Addon forms that
// addon-operator's webhook rejects.
func ImmutableChanges(live, next hive.SyncSet) []string {
	var changes []string
	compare := func(field, from, to string) {
		if from != "" && from != to {
			changes = append(changes, fmt.Sprintf("the %s cannot change from %s to %s", field, from, to))
		}
	}

	before := installOf(live)
	after := installOf(next)
	compare("install mode", before.Type, after.Type)
	compare("target namespace", before.olm().Namespace, after.olm().Namespace)
	compare("operator name", before.olm().PackageName, after.olm().PackageName)
	return changes
}

// installOf returns the install section of the first Addon in a set, if it has one.
func installOf(form hive.SyncSet) addonInstall {
	for _, resource := range form.Resources() {
		if isAddon(resource) {
			return specOf(resource).Install
		}
	}
	return addonInstall{}
}

// emptyFields describes the empty fields that the Addon CRD requires, in either
// its old or its present form.
func (s addonSpec) emptyFields() []string {
	var empty []string
	require := func(description string, values ...string) {
		if slices.Contains(values, "") {
			empty = append(empty, description)
		}
	}

	olm := s.Install.olm()
	require("the display name", s.DisplayName)
	require("the target namespace", olm.Namespace)
	require("the catalog image", olm.CatalogSourceImage)
	require("the package name", olm.PackageName)
	require("the channel", olm.Channel)

	for _, namespace := range s.Namespaces {
		require("a namespace's name", namespace.Name)
	}
	for _, catalog := range olm.AdditionalCatalogs {
		description := fmt.Sprintf("the name or image of catalog %q", catalog.Name)
		require(description, catalog.Name, catalog.Image)
	}
	if olm.Config != nil {
		for _, env := range olm.Config.Env {
			description := fmt.Sprintf("the name or value of environment variable %q", env.Name)
			require(description, env.Name, env.Value)
		}
	}

	if s.Monitoring != nil {
		federation := s.Monitoring.Federation
		require("the federation's namespace or port", federation.Namespace, federation.PortName)
		if len(federation.MatchLabels) == 0 {
			empty = append(empty, "the federation's matchLabels")
		}
	}
	return empty
}
