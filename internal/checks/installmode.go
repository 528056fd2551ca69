package checks

import (
	"slices"

	"scoper/internal/bundles"
)

func init() {
	register(Rule{
		Name:    "install-mode",
		Alias:   "AM0007",
		Group:   CSV,
		Summary: "Every CSV supports installMode",
		check:   checkInstallMode,
	})
}

func checkInstallMode(c *checker) {
	const field = "installMode"
	if c.skipIfInvalid(c.Addon.File, field) {
		return
	}
	mode := c.metadata.InstallMode

	anySupports := false
	var unsupporting []bundles.Facts
	for _, bundle := range c.readableBundles(c.operatorBundles()) {
		switch {
		case bundle.CSVDropped:
			c.skip("the index image keeps no CSV for " + bundle.Name)
		case slices.Contains(bundle.InstallModes, mode):
			anySupports = true
		default:
			unsupporting = append(unsupporting, bundle)
		}
	}

	// If no CSV supports the mode, it is the mode that is wrong, and not every CSV.
	if !anySupports && len(unsupporting) > 0 {
		c.report(c.Addon.Origin, field,
			"installMode is %s, and no CSV of the operator supports that; "+
				"change it, or mark it supported: true in spec.installModes",
			mode)
		return
	}

	for _, bundle := range unsupporting {
		c.reportInBundle(bundle, bundle.CSV, "spec.installModes",
			"the CSV does not support %s, the installMode of %s; mark it supported: true", mode, c.Addon.ID())
	}
}
