package checks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/bundles/indeximage"
)

func init() {
	register(Rule{
		Name:    ruleOperatorName,
		Alias:   "AM0003",
		Group:   CSV,
		Summary: "operatorName is the package of every bundle, and begins each CSV's name, replaces and currentCSV",
		check:   checkOperatorName,
	})
}

const (
	ruleOperatorName  = "operator-name"
	operatorNameField = "operatorName"
)

func checkOperatorName(c *checker) {
	if c.skipIfInvalid(c.Addon.File, operatorNameField) {
		return
	}
	operator := c.metadata.OperatorName

	if c.usesIndexImage() {
		index := c.indexImage()
		wasRead := index.skipReason == ""
		if wasRead && len(index.packages[operator]) == 0 {
			reportMissingPackage(c, operator, index.packages)
			return
		}
	}

	// If nothing uses the name, it is the name that is wrong, and not every bundle.
	readable := c.readableBundles(c.operatorBundles())
	if len(readable) > 0 && !isOperatorNamed(operator, readable, c.metadata.Channels) {
		newest := readable[len(readable)-1]
		c.report(c.Addon.Origin, operatorNameField,
			"operatorName is %s, and the addon's bundles are of the operator %s; make them agree",
			operator, packageOf(newest))
		return
	}

	for _, bundle := range readable {
		checkBundlePackage(c, bundle, operator)
		checkCSVName(c, bundle, "metadata.name", bundle.Name, operator)
		checkCSVName(c, bundle, "spec.replaces", bundle.Replaces, operator)
	}
	checkCurrentCSVs(c, operator)
}

// reportMissingPackage reports that the operator is not among the packages of the index image.
func reportMissingPackage(c *checker, operator string, packages indeximage.Packages) {
	names := slices.Sorted(maps.Keys(packages))
	available := cmp.Or(shortList(names), "none")
	hint := didYouMeanOr(operator, names, "it has "+available)

	c.report(c.Addon.Origin, operatorNameField,
		"operatorName is %s, and the index image has no such package%s", operator, hint)
}

// isOperatorNamed reports whether the operator is the package of any bundle, or
// begins the name of any bundle or currentCSV.
func isOperatorNamed(operator string, all []bundles.Facts, channels []addon.Channel) bool {
	for _, bundle := range all {
		if packageOf(bundle) == operator || operatorOfCSV(bundle.Name) == operator {
			return true
		}
	}
	for _, channel := range channels {
		if operatorOfCSV(channel.CurrentCSV) == operator {
			return true
		}
	}
	return false
}

// checkBundlePackage checks that a bundle's annotations have the operator as their package.
func checkBundlePackage(c *checker, bundle bundles.Facts, operator string) {
	annotations := bundle.Annotations
	if annotations == nil {
		// Flat bundles have none.
		if !c.Addon.HasFlatBundles {
			c.skip("the annotations in " + bundle.Folder + " cannot be read")
		}
		return
	}

	if annotations.Package != operator {
		c.reportInBundle(bundle, annotations.Origin, bundles.AnnotationField(bundles.PackageKey),
			"the package is %q, and the operatorName of %s is %s; make them agree",
			annotations.Package, c.Addon.ID(), operator)
	}
}

// checkCSVName checks that a field of a bundle's CSV, if it is set, names a CSV of the operator.
func checkCSVName(c *checker, bundle bundles.Facts, field, csvName, operator string) {
	if csvName != "" && !isCSVOf(operator, csvName) {
		c.reportInBundle(bundle, bundle.CSV, field,
			"%s is %s, and the operatorName of %s is %s; write it as %s.v<version>",
			field, csvName, c.Addon.ID(), operator, operator)
	}
}

// checkCurrentCSVs checks that each channel in addon.yaml names a CSV of the operator.
func checkCurrentCSVs(c *checker, operator string) {
	for i, channel := range c.metadata.Channels {
		field := itemField("channels", i, "currentCSV")
		if c.skipIfInvalid(c.Addon.File, field) {
			continue
		}

		if !isCSVOf(operator, channel.CurrentCSV) {
			c.report(c.Addon.Origin, field,
				"currentCSV is %s, and operatorName is %s; name a CSV of the form %s.v<version>",
				channel.CurrentCSV, operator, operator)
		}
	}
}

// operatorOfCSV returns the "oak" of a name such as "oak.v1.2.3".
func operatorOfCSV(csvName string) string {
	operator, _, _ := strings.Cut(csvName, ".")
	return operator
}

// packageOf returns the package in a bundle's annotations, or else the one that
// the name of its CSV suggests.
func packageOf(bundle bundles.Facts) string {
	if bundle.Annotations != nil && bundle.Annotations.Package != "" {
		return bundle.Annotations.Package
	}
	return operatorOfCSV(bundle.Name)
}

// isCSVOf reports whether csvName is the operator's name, a dot and a version.
func isCSVOf(operator, csvName string) bool {
	prefix, version, _ := strings.Cut(csvName, ".")
	_, err := semver.ParseTolerant(version)
	return prefix == operator && err == nil
}
