package catalog

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// requirement is a package or an API that a bundle needs.
type requirement struct {
	// name is the package's name or the API's kind.
	name string
	// description is for messages, such as "the package elm >=1.0.0".
	description string
}

// UnmetDependencies warns of the packages and APIs that one of a catalog's bundles requires
// and none provides. It warns of each once in a package, at the newest of the bundles that
// require it and that wanted accepts.
func UnmetDependencies(all []*inspect.Bundle, wanted func(*inspect.Bundle) bool) (finding.List, error) {
	c := intoPackages(all)

	propertiesOf := map[*inspect.Bundle]*property.Properties{}
	providedAPIs := map[property.GVK]bool{}
	for _, bundle := range all {
		properties, err := property.Parse(bundle.Properties)
		if err != nil {
			return nil, err
		}
		propertiesOf[bundle] = properties
		for _, api := range properties.GVKs {
			providedAPIs[api] = true
		}
	}

	var findings finding.List
	for _, pkg := range c {
		reported := map[string]bool{}
		for _, bundle := range slices.Backward(pkg.Bundles) {
			for _, unmet := range c.unmetRequirements(propertiesOf[bundle], providedAPIs) {
				if reported[unmet.description] || !wanted(bundle) {
					continue
				}
				reported[unmet.description] = true
				findings = append(findings, bundle.RequirementWarning(unmet.name,
					"%s requires %s, which nothing in this index provides; "+
						"add it, unless another catalog on the cluster has it",
					bundle.Name, unmet.description))
			}
		}
	}
	return findings, nil
}

// unmetRequirements lists what one bundle's properties require and the catalog lacks.
func (c Catalog) unmetRequirements(
	properties *property.Properties, providedAPIs map[property.GVK]bool,
) []requirement {
	var unmet []requirement
	for _, pkg := range properties.PackagesRequired {
		if !c.providesPackage(pkg) {
			unmet = append(unmet, requirement{
				name:        pkg.PackageName,
				description: fmt.Sprintf("the package %s %s", pkg.PackageName, pkg.VersionRange),
			})
		}
	}

	for _, api := range properties.GVKsRequired {
		if !providedAPIs[property.GVK(api)] {
			unmet = append(unmet, requirement{
				name:        api.Kind,
				description: fmt.Sprintf("the API %s of %s/%s", api.Kind, api.Group, api.Version),
			})
		}
	}
	return unmet
}

// providesPackage reports whether the catalog has a bundle of the required
// package whose version is in the required range.
func (c Catalog) providesPackage(required property.PackageRequired) bool {
	inRange, err := semver.ParseRange(required.VersionRange)
	if err != nil {
		return false
	}

	for _, pkg := range c {
		if pkg.Name != required.PackageName {
			continue
		}
		for _, bundle := range pkg.Bundles {
			if inRange(bundle.Version) {
				return true
			}
		}
	}
	return false
}
