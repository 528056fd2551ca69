package catalog

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// UnmetDependencies warns of the packages and APIs that no bundle of the catalog
// provides: each once a package, at the newest bundle that requires it.
func (c Catalog) UnmetDependencies() (finding.List, error) {
	parsed, apis := map[*inspect.Bundle]*property.Properties{}, map[property.GVK]bool{}
	for _, bundle := range c.Bundles() {
		properties, err := property.Parse(bundle.Properties)
		if err != nil {
			return nil, err
		}
		parsed[bundle] = properties
		for _, api := range properties.GVKs {
			apis[api] = true
		}
	}
	var findings finding.List
	for _, pkg := range c {
		reported := map[string]bool{}
		for _, bundle := range slices.Backward(pkg.Bundles) {
			for _, need := range c.unmet(parsed[bundle], apis) {
				if !reported[need.what] {
					reported[need.what] = true
					findings = append(findings, bundle.WarnOfRequirement(need.name,
						"%s requires %s, which nothing in this index provides; add it, unless another catalog on the cluster has it", bundle.Name, need.what))
				}
			}
		}
	}
	return findings, nil
}

// need is a package, or the kind of an API.
type need struct{ name, what string }

func (c Catalog) unmet(properties *property.Properties, apis map[property.GVK]bool) []need {
	var needs []need
	for _, required := range properties.PackagesRequired {
		if !c.provides(required) {
			needs = append(needs, need{required.PackageName, fmt.Sprintf("the package %s %s", required.PackageName, required.VersionRange)})
		}
	}
	for _, api := range properties.GVKsRequired {
		if !apis[property.GVK(api)] {
			needs = append(needs, need{api.Kind, fmt.Sprintf("the API %s of %s/%s", api.Kind, api.Group, api.Version)})
		}
	}
	return needs
}

func (c Catalog) provides(required property.PackageRequired) bool {
	fits, err := semver.ParseRange(required.VersionRange)
	return err == nil && slices.ContainsFunc(c, func(pkg *Package) bool {
		return pkg.Name == required.PackageName && slices.ContainsFunc(pkg.Bundles, func(b *inspect.Bundle) bool { return fits(b.Version) })
	})
}
