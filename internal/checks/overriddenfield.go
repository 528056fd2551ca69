package checks

import (
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:     "overridden-field",
		Severity: finding.Warning,
		Summary:  "No field is set beside another that takes its place, as indexImage beside addonImageSetVersion",
		check:    checkOverriddenFields,
	})
}

func checkOverriddenFields(c *checker) {
	metadata := c.metadata
	if metadata.IndexImage != "" && metadata.ImagesetPin.Present {
		reportOverridden(c, c.Addon.Origin, indexImageField, "addonImageSetVersion")
	}
	if metadata.Monitoring != nil && metadata.MetricsFederation != nil {
		reportOverridden(c, c.Addon.Origin, "monitoring", "metricsFederation")
	}

	for _, file := range c.valuesFiles() {
		if file.SubscriptionConfig != nil && len(file.Config.Env) > 0 {
			reportOverridden(c, file.Origin, "subscriptionConfig", "config.env")
		}
	}
}

func reportOverridden(c *checker, file yamlfile.Origin, field, overriddenBy string) {
	c.report(file, field, "%s has no effect beside %s; remove it", field, overriddenBy)
}
