package bundles

import "scoper/internal/finding"

// The names of the rules about bundles and indexes.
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

	RuleIndex    = "index-content"
	RuleLeftOut  = "bundle-left-out"
	RuleGraph    = "upgrade-graph"
	RuleUnmet    = "unmet-dependency"
	RuleCRDLoss  = "crd-compatibility"
	RulePackage  = "package-manifest"
	RuleSettings = "index-settings"

	RuleSingleBundle  = "single-bundle"
	RuleRelatedImages = "related-images"
	RuleCRDChange     = "crd-change"
)

// Rule describes one rule for users.
type Rule struct {
	Name     string
	Summary  string
	Severity finding.Severity
	// Policy is the key under policy that turns the rule on, or "" if it is always on.
	Policy string
}

const fail, warn = finding.Error, finding.Warning

// Rules lists what the bundle and index targets judge. A file that is not YAML
// is reported under yamlfile.RuleSyntax.
func Rules() []Rule {
	return append(OwnRules(), []Rule{
		{RuleTemplate, "A legacy bundle's .j2 manifests expand with bundleParameters", fail, ""},
		{RuleSettings, "ci.yaml, VERSION and main/config.yaml give an index valid settings", fail, ""},
		{RuleIndex, "An index has bundles, each with its own name and version, that opm can serve", fail, ""},
		{RuleLeftOut, "Every bundle can be read, and so is in its index", warn, ""},
		{RuleGraph, "Each channel has one head, no cycle and no stranded version", fail, ""},
		{RuleUnmet, "The index provides the packages and APIs that its bundles require", warn, ""},
		{RuleCRDLoss, "No upgrade drops a CRD, a served version or a field", warn, ""},
		{RulePackage, "package/ has a manifest.yaml", warn, ""},
		{RuleCRDChange, "No upgrade changes a CRD", fail, "forbidCRDChanges"},
	}...)
}

// OwnRules lists the Rules that a bundle's own target judges.
func OwnRules() []Rule {
	return []Rule{
		{RuleLayout, "A bundle's files can be read, and it has annotations and exactly one CSV", fail, ""},
		{RuleYAML, "A bundle holds nothing that OLM passes over: a repeated key, a second document, a subfolder", warn, ""},
		{RuleAnnotations, "A bundle's annotations name its media type, folders, package and channels", fail, ""},
		{RuleDependencies, "A bundle's dependencies and properties are well formed", fail, ""},
		{RuleManifest, "A bundle's manifests are of kinds that OLM installs, and pass its validators", fail, ""},
		{RuleAdvice, "A bundle follows the advice of OLM's validators", warn, ""},
		{RuleOwnedCRDs, "A bundle ships the CRDs that its CSV owns, and no others", fail, ""},
		{RuleVersion, "A CSV's spec.version is a semantic version, and ends its name", fail, ""},
		{RuleFolder, "A bundle's folder is named after its version", warn, ""},
		{RuleStale, "No image or annotation of a CSV is still on the previous version", warn, ""},
		{RuleSingleBundle, "Each operator has one bundle, which skips all earlier versions by olm.skipRange alone", fail, "singleBundle"},
		{RuleRelatedImages, "The images that a CSV names exist", fail, "relatedImagesExist"},
	}
}
