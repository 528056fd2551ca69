package checks

import "scoper/internal/finding"

func init() {
	register(Rule{
		Name:     "ocm-delivery",
		Severity: finding.Warning,
		Summary:  "An addon that OCM delivers has its catalog in an imageset",
		check:    checkOCMDelivery,
	})
}

func checkOCMDelivery(c *checker) {
	const field = "syncsetMigration"

	if c.Addon.CatalogMissesOCM() {
		c.report(c.Addon.Origin, field,
			"%s says that OCM delivers the addon, and OCM gets catalogs only from imagesets, so this one reaches no cluster; "+
				"add an imageset, and set addonImageSetVersion: latest", field)
	}
}
