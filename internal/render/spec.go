package render

import (
	"cmp"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

// Spec holds everything that a render depends on, and nothing else. Its JSON keys are
// those of addon.yaml, so that a change is explained in the author's words.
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

// MigrationStage is what syncsetMigration does to the addon's SelectorSyncSet. It is
// empty when the set is left as it is.
type MigrationStage string

const (
	// stageOrphaned puts the set in Upsert mode, so that Hive deletes none of its resources.
	stageOrphaned MigrationStage = "orphaned"
	// stageDeselected also changes the selector, so that the addon's clusters do not match.
	stageDeselected MigrationStage = "orphaned and deselected"
)

// migrationStage returns the stage for a value of syncsetMigration.
func migrationStage(step string) MigrationStage {
	switch step {
	case "step 2 - orphan SSS objects":
		return stageOrphaned
	case "step 3 - change SSS label",
		"step 4 - enable syncset",
		"step 5 - migration complete",
		"rollback step 1 - ocm":
		return stageDeselected
	default:
		return ""
	}
}

// SpecOf picks from an addon what its render reads. The caller fills in the
// IndexImage of an addon with flat bundles.
func SpecOf(a *addon.Addon) Spec {
	spec := Spec{Install: installOf(a), Release: releaseOf(a)}

	for _, extra := range a.Extras {
		for _, resource := range extra.Objects {
			spec.Extras = append(spec.Extras, resource.Object)
		}
	}
	return spec
}

func installOf(a *addon.Addon) Install {
	m := a.Metadata
	return Install{
		ID:                   m.ID,
		Name:                 m.Name,
		Label:                m.Label,
		InstallMode:          m.InstallMode,
		TargetNamespace:      m.TargetNamespace,
		Namespaces:           m.Namespaces,
		NamespaceLabels:      m.NamespaceLabels,
		NamespaceAnnotations: m.NamespaceAnnotations,
		CommonLabels:         m.CommonLabels,
		CommonAnnotations:    m.CommonAnnotations,
		OperatorName:         m.OperatorName,
		DefaultChannel:       m.DefaultChannel,
		StartingCSV:          m.StartingCSV,
		ManualApproval:       m.ManualInstallPlanApproval,
		PullSecret:           m.PullSecret,
		Federation:           cmp.Or(m.MetricsFederation, m.Monitoring),
		PagerDuty:            m.PagerDuty,
		Snitch:               m.DeadMansSnitch,
		Migration:            migrationStage(m.SyncsetMigration),
	}
}

// releaseOf takes each field from whichever of addon.yaml and the imageset supplies it.
func releaseOf(a *addon.Addon) Release {
	own, overriding := Releases(a)
	return Release{
		IndexImage:     cmp.Or(overriding.IndexImage, own.IndexImage),
		PullSecretName: cmp.Or(overriding.PullSecretName, own.PullSecretName),
		Catalogs:       slices.Concat(own.Catalogs, overriding.Catalogs),
		Config:         addon.Config{Env: slices.Concat(own.Config.Env, overriding.Config.Env)},
	}
}

// Releases splits an addon's Release by where each field comes from: the first result has
// the fields from addon.yaml, and the second those from the imageset. A value of the
// imageset wins unless it is empty, so each field is set in at most one of the two.
func Releases(a *addon.Addon) (Release, Release) {
	var own, overriding Release

	var imageset addon.Overrides
	if a.Release != nil {
		imageset = a.Release.Overrides
		overriding.IndexImage = a.IndexImage()
	} else {
		own.IndexImage = a.IndexImage()
	}

	if imageset.PullSecretName != "" {
		overriding.PullSecretName = imageset.PullSecretName
	} else {
		own.PullSecretName = a.Metadata.PullSecretName
	}

	// An empty list stays nil, so that it equals one that is absent.
	if len(imageset.AdditionalCatalogSources) > 0 {
		overriding.Catalogs = imageset.AdditionalCatalogSources
	} else if len(a.Metadata.AdditionalCatalogSources) > 0 {
		own.Catalogs = a.Metadata.AdditionalCatalogSources
	}

	if env := imageset.Env(); len(env) > 0 {
		overriding.Config.Env = env
	} else if env := a.Metadata.Env(); len(env) > 0 {
		own.Config.Env = env
	}

	return own, overriding
}
