package checks

import (
	"slices"

	"scoper/internal/bundles"
)

func init() {
	register(Rule{Name: "install-mode", Alias: "AM0007", Group: CSV, judge: installMode,
		Summary: "Every CSV supports installMode"})
}

func installMode(a *audit) {
	const field = "installMode"
	if !a.has(field) {
		return
	}
	mode, supported := a.meta.InstallMode, false
	var lacking []bundles.Facts
	for _, b := range a.readable(a.operator()) {
		switch {
		case b.CSVDropped:
			a.skip("the index image keeps no CSV for " + b.Name)
		case slices.Contains(b.InstallModes, mode):
			supported = true
		default:
			lacking = append(lacking, b)
		}
	}
	if !supported && len(lacking) > 0 {
		a.fault(a.Addon.Origin, field, "installMode is %s, and no CSV of the operator supports that; change it, or mark it supported: true in spec.installModes", mode)
		return
	}
	for _, b := range lacking {
		a.bundleFault(b, b.CSV, "spec.installModes", "the CSV does not support %s, the installMode of %s; mark it supported: true", mode, a.Addon.ID())
	}
}
