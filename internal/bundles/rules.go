package bundles

import (
	"slices"

	"scoper/internal/finding"
)

// The names of the rules about bundles and indexes. Rules describes each.
const (
	RuleLayout       = "bundle-layout"
	RuleTemplate     = "bundle-template"
	RuleYAML         = "bundle-yaml"
	RuleAnnotations  = "bundle-annotations"
	RuleDependencies = "bundle-dependencies"
	RuleManifest     = "bundle-manifest"
	RuleAdvice       = "bundle-advice"
	RuleOwnedCRDs    = "owned-crds"
	RuleVersion      = "bundle-version"
	RuleFolder       = "bundle-folder"
	RuleStale        = "stale-version"
	RuleOpenShift    = "openshift-versions"

	RuleWebhook      = "bundle-webhook"
	RuleMaxOpenShift = "max-openshift-version"
	RuleAPI          = "unserved-api"
	RuleObjectSize   = "object-size"
	RuleFileName     = "bundle-file-name"
	RuleSkipRange    = "skip-range"

	RuleIndex    = "index-content"
	RuleLeftOut  = "bundle-left-out"
	RuleGraph    = "upgrade-graph"
	RuleUnmet    = "unmet-dependency"
	RuleCRDLoss  = "crd-compatibility"
	RuleSelector = "deployment-selector"
	RulePackage  = "package-manifest"
	RuleSettings = "index-settings"
	RulePrivate  = "private-image"

	RuleSingleBundle  = "single-bundle"
	RuleRelatedImages = "related-images"
	RuleCRDChange     = "crd-change"
	RuleValidators    = "optional-validators"
	RuleScorecard     = "scorecard"
)

// Rule describes one rule for users.
type Rule struct {
	Name     string
	Summary  string
	Severity finding.Severity
	// Policy is the key under policy that turns the rule on, or "" if it is always on.
	Policy string
}

// Rules lists the rules that the bundle and index targets check. A file that is
// not YAML is reported under yamlfile.RuleSyntax.
func Rules() []Rule {
	indexRules := []Rule{
		{
			Name:     RuleTemplate,
			Summary:  "A flat bundle's .j2 manifests expand with bundleParameters",
			Severity: finding.Error,
		},
		{
			Name:     RuleSettings,
			Summary:  "ci.yaml, VERSION and main/config.yaml give an index and its catalogs valid settings",
			Severity: finding.Error,
		},
		{
			Name:     RuleIndex,
			Summary:  "An index has bundles, each with its own name and version, that opm can serve",
			Severity: finding.Error,
		},
		{
			Name:     RuleLeftOut,
			Summary:  "No released bundle is left out of its index, or without a way to upgrade",
			Severity: finding.Warning,
		},
		{
			Name:     RuleGraph,
			Summary:  "Each channel has one head, no cycle and no stranded version",
			Severity: finding.Error,
		},
		{
			Name:     RuleUnmet,
			Summary:  "The index provides the packages and APIs that its bundles require",
			Severity: finding.Warning,
		},
		{
			Name:     RuleCRDLoss,
			Summary:  "No upgrade drops a CRD, a served version or a field, or narrows a schema",
			Severity: finding.Warning,
		},
		{
			Name:     RuleSelector,
			Summary:  "No upgrade changes the selector of a Deployment that keeps its name",
			Severity: finding.Error,
		},
		{
			Name:     RulePackage,
			Summary:  "package/ has a manifest.yaml",
			Severity: finding.Warning,
		},
		{
			Name:     RulePrivate,
			Summary:  "Clusters can pull the published images, anonymously or with the addon's pull secret",
			Severity: finding.Warning,
		},
		{
			Name:     RuleCRDChange,
			Summary:  "No upgrade changes a CRD",
			Severity: finding.Error,
			Policy:   "forbidCRDChanges",
		},
	}
	return slices.Concat(BundleRules(), indexRules, catalogRules())
}

// BundleRules lists the Rules that a bundle's own target checks.
func BundleRules() []Rule {
	return []Rule{
		{
			Name:     RuleLayout,
			Summary:  "A bundle's files can be read, and it has annotations and exactly one CSV",
			Severity: finding.Error,
		},
		{
			Name:     RuleYAML,
			Summary:  "A bundle holds nothing that OLM passes over: a repeated key, a second document, a subfolder",
			Severity: finding.Warning,
		},
		{
			Name:     RuleAnnotations,
			Summary:  "A bundle's annotations name its media type, folders, package and channels",
			Severity: finding.Error,
		},
		{
			Name:     RuleDependencies,
			Summary:  "A bundle's dependencies and properties are well formed",
			Severity: finding.Error,
		},
		{
			Name:     RuleManifest,
			Summary:  "A bundle's manifests are of kinds that OLM installs, and pass its validators",
			Severity: finding.Error,
		},
		{
			Name:     RuleAdvice,
			Summary:  "A bundle follows the advice of OLM's validators",
			Severity: finding.Warning,
		},
		{
			Name:     RuleOwnedCRDs,
			Summary:  "A bundle ships the CRDs that its CSV owns, and no others",
			Severity: finding.Error,
		},
		{
			Name:     RuleVersion,
			Summary:  "A CSV's spec.version is a semantic version, and ends its name",
			Severity: finding.Error,
		},
		{
			Name:     RuleFolder,
			Summary:  "A bundle's folder is named after its version",
			Severity: finding.Warning,
		},
		{
			Name:     RuleStale,
			Summary:  "No image or annotation of a CSV is still on the previous version",
			Severity: finding.Warning,
		},
		{
			Name:     RuleOpenShift,
			Summary:  "A bundle's com.redhat.openshift.versions is a range of OpenShift versions",
			Severity: finding.Error,
		},
		{
			Name:     RuleWebhook,
			Summary:  "OLM can install a CSV's webhooks and API services",
			Severity: finding.Error,
		},
		{
			Name:     RuleMaxOpenShift,
			Summary:  "olm.maxOpenShiftVersion is given once, and is read as the major.minor that it says",
			Severity: finding.Error,
		},
		{
			Name:     RuleAPI,
			Summary:  "Every version of Kubernetes and OpenShift that a bundle is for serves its APIs",
			Severity: finding.Error,
		},
		{
			Name:     RuleObjectSize,
			Summary:  "No object is larger than the API server takes",
			Severity: finding.Error,
		},
		{
			Name:     RuleFileName,
			Summary:  "OLM can unpack a bundle's files under their names",
			Severity: finding.Warning,
		},
		{
			Name:     RuleSkipRange,
			Summary:  "olm.skipRange ends below the bundle's own version",
			Severity: finding.Warning,
		},
		{
			Name:     RuleSingleBundle,
			Summary:  "Each operator has one bundle, which skips all earlier versions by olm.skipRange alone",
			Severity: finding.Error,
			Policy:   "singleBundle",
		},
		{
			Name:     RuleRelatedImages,
			Summary:  "The images that a CSV names exist",
			Severity: finding.Error,
			Policy:   "relatedImagesExist",
		},
		{
			Name:     RuleValidators,
			Summary:  "A bundle passes the chosen optional validators of operator-framework/api",
			Severity: finding.Error,
			Policy:   "validators",
		},
		{
			Name:     RuleScorecard,
			Summary:  "A bundle passes the chosen tests of operator-sdk's scorecard",
			Severity: finding.Error,
			Policy:   "scorecard",
		},
	}
}
