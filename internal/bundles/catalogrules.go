package bundles

import "scoper/internal/finding"

// The names of the rules about the catalogs that ship. catalogRules describes each.
const (
	RuleCatalogTemplate = "catalog-template"
	RuleTemplateImage   = "template-image"
	RuleCommitted       = "committed-catalog"
	RuleDrift           = "catalog-drift"
	RuleReleaseConfig   = "release-config"
	RuleCatalogSize     = "catalog-size"
)

func catalogRules() []Rule {
	return []Rule{
		{
			Name:     RuleCatalogTemplate,
			Summary:  "A catalog template renders to a catalog that opm can serve",
			Severity: finding.Error,
		},
		{
			Name:     RuleTemplateImage,
			Summary:  "Each image of a catalog template is a bundle of the repository, or can be pulled",
			Severity: finding.Error,
		},
		{
			Name:     RuleCommitted,
			Summary:  "A catalog in catalogs/ is one that opm can serve on its version of OpenShift",
			Severity: finding.Error,
		},
		{
			Name:     RuleDrift,
			Summary:  "A catalog in catalogs/ is what its template gives",
			Severity: finding.Warning,
		},
		{
			Name:     RuleReleaseConfig,
			Summary:  "A pending release-config.yaml is well formed, and leaves its templates valid",
			Severity: finding.Error,
		},
		{
			Name:     RuleCatalogSize,
			Summary:  "A catalog is small enough for opm to start in good time",
			Severity: finding.Warning,
		},
	}
}
