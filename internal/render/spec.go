// Package render builds the objects that a Hive shard holds for an addon. They
// are built as values, never by pasting text, so no field can break out of its place.
package render

import (
	"cmp"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

// Spec is all that reaches a render, and nothing else. Its keys are those of
// addon.yaml, so that a change is explained in the author's words.
type Spec struct {
	Install
	Release
	// Extras are the expanded extra resources.
	Extras []yamlfile.Object `json:"extraResources,omitempty"`
}

// Install is the part of a Spec that only addon.yaml gives.
type Install struct {
	ID                   string            `json:"id"`
	Name                 string            `json:"name"`
	Label                string            `json:"label"`
	InstallMode          string            `json:"installMode"`
	TargetNamespace      string            `json:"targetNamespace"`
	Namespaces           []string          `json:"namespaces,omitempty"`
	NamespaceLabels      map[string]string `json:"namespaceLabels,omitempty"`
	NamespaceAnnotations map[string]string `json:"namespaceAnnotations,omitempty"`
	CommonLabels         map[string]string `json:"commonLabels,omitempty"`
	CommonAnnotations    map[string]string `json:"commonAnnotations,omitempty"`
	OperatorName         string            `json:"operatorName"`
	DefaultChannel       string            `json:"defaultChannel"`
	StartingCSV          string            `json:"startingCSV,omitempty"`
	ManualApproval       bool              `json:"manualInstallPlanApproval,omitempty"`
	PullSecret           string            `json:"pullSecret,omitempty"`
	Federation           *addon.Federation `json:"metricsFederation,omitempty"`
	PagerDuty            *addon.PagerDuty  `json:"pagerduty,omitempty"`
	Snitch               *addon.Snitch     `json:"deadmanssnitch,omitempty"`
	Migration            MigrationStage    `json:"syncsetMigration,omitempty"`
}

// Release is the part of a Spec in which an imageset overrides addon.yaml.
type Release struct {
	// IndexImage is empty for an addon without a catalog.
	IndexImage     string                `json:"indexImage,omitempty"`
	PullSecretName string                `json:"pullSecretName,omitempty"`
	Catalogs       []addon.CatalogSource `json:"additionalCatalogSources,omitempty"`
	Config         addon.Config          `json:"config,omitzero"`
}

// MigrationStage is what syncsetMigration does to the addon's SelectorSyncSet.
type MigrationStage string

const (
	orphaned   MigrationStage = "orphaned"
	deselected MigrationStage = "orphaned and deselected"
)

func migrationStage(step string) MigrationStage {
	switch step {
	case "step 2 - orphan SSS objects":
		return orphaned
	case "step 3 - change SSS label", "step 4 - enable syncset", "step 5 - migration complete", "rollback step 1 - ocm":
		return deselected
	}
	return ""
}

// SpecOf picks from an addon what its render reads. The caller fills in the
// IndexImage of a legacy addon.
func SpecOf(a *addon.Addon) Spec {
	m := a.Metadata
	own, overriding := Releases(a)
	spec := Spec{
		Install: Install{
			ID: m.ID, Name: m.Name, Label: m.Label, InstallMode: m.InstallMode, TargetNamespace: m.TargetNamespace,
			Namespaces: m.Namespaces, NamespaceLabels: m.NamespaceLabels, NamespaceAnnotations: m.NamespaceAnnotations,
			CommonLabels: m.CommonLabels, CommonAnnotations: m.CommonAnnotations,
			OperatorName: m.OperatorName, DefaultChannel: m.DefaultChannel, StartingCSV: m.StartingCSV,
			ManualApproval: m.ManualInstallPlanApproval, PullSecret: m.PullSecret,
			Federation: cmp.Or(m.MetricsFederation, m.Monitoring), PagerDuty: m.PagerDuty, Snitch: m.DeadMansSnitch,
			Migration: migrationStage(m.SyncsetMigration),
		},
		Release: Release{
			IndexImage:     own.IndexImage + overriding.IndexImage,
			PullSecretName: own.PullSecretName + overriding.PullSecretName,
			Catalogs:       append(own.Catalogs, overriding.Catalogs...),
			Config:         addon.Config{Env: append(own.Config.Env, overriding.Config.Env...)},
		},
	}
	for _, extra := range a.Extras {
		for _, resource := range extra.Objects {
			spec.Extras = append(spec.Extras, resource.Object)
		}
	}
	return spec
}

// Releases splits the Release by where it comes from: each field is set in at
// most one of the two. A value of the imageset wins unless it is empty.
func Releases(a *addon.Addon) (own, overriding Release) {
	var imageset addon.Overrides
	if a.Release != nil {
		imageset, overriding.IndexImage = a.Release.Overrides, a.IndexImage()
	} else {
		own.IndexImage = a.IndexImage()
	}
	if overriding.PullSecretName = imageset.PullSecretName; overriding.PullSecretName == "" {
		own.PullSecretName = a.Metadata.PullSecretName
	}
	own.Catalogs, overriding.Catalogs = either(a.Metadata.AdditionalCatalogSources, imageset.AdditionalCatalogSources)
	own.Config.Env, overriding.Config.Env = either(a.Metadata.Env(), imageset.Env())
	return own, overriding
}

func either[T any](own, overriding []T) ([]T, []T) {
	switch {
	case len(overriding) > 0:
		return nil, overriding
	case len(own) > 0:
		return own, nil
	}
	return nil, nil
}
