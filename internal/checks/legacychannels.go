package checks

import (
	"cmp"
	"slices"

	"scoper/internal/finding"
)

func init() {
	register(Rule{Name: "legacy-channels", Group: CSV, judge: legacyChannels,
		Summary: "An addon with legacy bundles lists its channels, and each currentCSV is one of those bundles"})
}

func legacyChannels(a *audit) {
	if !a.Addon.Legacy || !a.has("channels", "operatorName") {
		return
	}
	if len(a.meta.Channels) == 0 {
		a.fault(a.Addon.Origin, "channels", "channels is missing, and legacy bundles need it; list each channel with its name and currentCSV")
	}
	read := a.readable(a.Bundles)
	if len(read) < len(a.Bundles) {
		return
	}
	var known []string
	for _, b := range read {
		known = append(known, b.Name)
	}
	for i, channel := range a.meta.Channels {
		// The CSV of another operator is for operator-name to report.
		if csv := channel.CurrentCSV; isCSVOf(a.meta.OperatorName, csv) && !slices.Contains(known, csv) {
			a.fault(a.Addon.Origin, item("channels", i, "currentCSV"), "no CSV in bundles/ is named %s%s", csv,
				cmp.Or(finding.DidYouMean(csv, known), "; add the bundle, or name another"))
		}
	}
}
