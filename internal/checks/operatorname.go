package checks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/finding"
)

func init() {
	register(Rule{Name: "operator-name", Alias: "AM0003", Group: CSV, judge: operatorName,
		Summary: "operatorName is the package of every bundle, and begins each CSV's name, replaces and currentCSV"})
}

func operatorName(a *audit) {
	const field = "operatorName"
	if !a.has(field) {
		return
	}
	want := a.meta.OperatorName
	if a.readsIndex() {
		if index := a.pullIndex(); index.missing == "" && len(index.packages[want]) == 0 {
			packages := slices.Sorted(maps.Keys(index.packages))
			a.fault(a.Addon.Origin, field, "operatorName is %s, and the index image has no such package%s", want,
				cmp.Or(finding.DidYouMean(want, packages), "; it has "+cmp.Or(few(packages), "none")))
			return
		}
	}
	all := a.readable(a.operator())
	// If nothing bears the name, it is the name that is wrong, and not every bundle.
	if len(all) > 0 && !slices.ContainsFunc(all, func(b bundles.Facts) bool { return packageOf(b) == want || prefixOf(b.Name) == want }) &&
		!slices.ContainsFunc(a.meta.Channels, func(c addon.Channel) bool { return prefixOf(c.CurrentCSV) == want }) {
		a.fault(a.Addon.Origin, field, "operatorName is %s, and the addon's bundles are of the operator %s; make them agree", want, packageOf(all[len(all)-1]))
		return
	}
	for _, b := range all {
		bundleNames(a, b, want)
	}
	for i, channel := range a.meta.Channels {
		if at := item("channels", i, "currentCSV"); a.has(at) && !isCSVOf(want, channel.CurrentCSV) {
			a.fault(a.Addon.Origin, at, "currentCSV is %s, and operatorName is %s; name a CSV of the form %[2]s.v<version>", channel.CurrentCSV, want)
		}
	}
}

func bundleNames(a *audit, b bundles.Facts, want string) {
	if notes := b.Annotations; notes != nil && notes.Package != want {
		a.bundleFault(b, notes.Origin, bundles.AnnotationField(bundles.PackageKey),
			"the package is %q, and the operatorName of %s is %s; make them agree", notes.Package, a.Addon.ID(), want)
	} else if notes == nil && !a.Addon.Legacy {
		a.skip("the annotations in " + b.Folder + " cannot be read")
	}
	for field, name := range map[string]string{"metadata.name": b.Name, "spec.replaces": b.Replaces} {
		if name != "" && !isCSVOf(want, name) {
			a.bundleFault(b, b.CSV, field, "%s is %s, and the operatorName of %s is %s; write it as %[4]s.v<version>", field, name, a.Addon.ID(), want)
		}
	}
}

func prefixOf(csv string) string {
	prefix, _, _ := strings.Cut(csv, ".")
	return prefix
}

func packageOf(b bundles.Facts) string {
	if b.Annotations != nil && b.Annotations.Package != "" {
		return b.Annotations.Package
	}
	return prefixOf(b.Name)
}

func isCSVOf(operator, csv string) bool {
	prefix, version, _ := strings.Cut(csv, ".")
	_, err := semver.ParseTolerant(version)
	return prefix == operator && err == nil
}
