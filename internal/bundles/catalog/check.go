package catalog

import (
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// Check finds what opm would refuse in the way that bundles are put together, and says
// which file to edit.
func (c Catalog) Check() finding.List {
	var findings finding.List
	for _, pkg := range c {
		// A graph's edges are names, so it means nothing while two bundles share one.
		if duplicates := pkg.checkDuplicates(); len(duplicates) > 0 {
			findings = append(findings, duplicates...)
			continue
		}

		for _, channel := range pkg.Channels {
			findings = append(findings, channel.checkGraph(pkg.Name)...)
		}
	}
	return findings
}

// checkDuplicates reports each bundle that has the name or the version of an earlier one.
func (p *Package) checkDuplicates() finding.List {
	var findings finding.List
	for i, bundle := range p.Bundles {
		if twin, problem := findTwin(bundle, p.Bundles[:i]); twin != nil {
			findings = append(findings, problem)
		}
	}
	return findings
}

// findTwin returns the first of the others with a bundle's name, else with its version,
// and the bundle's error. It returns nil if there is none.
func findTwin(bundle *inspect.Bundle, others []*inspect.Bundle) (*inspect.Bundle, finding.Finding) {
	for _, other := range others {
		if other.Name == bundle.Name {
			return other, bundle.CSV.Errorf(bundles.RuleIndex, "metadata.name",
				"the name %s is also that of %s; give each release its own", bundle.Name, other.CSV.Path)
		}
	}

	for _, other := range others {
		if sameVersion(other, bundle) {
			return other, bundle.CSV.Errorf(bundles.RuleIndex, "spec.version",
				"the version %s is also that of %s; give each release its own", bundle.Version, nameAndPath(other))
		}
	}

	return nil, finding.Finding{}
}

// sameVersion reports whether two bundles agree in version and release. The build
// metadata after a + counts too, although Equals ignores it.
func sameVersion(a, b *inspect.Bundle) bool {
	return a.Release == b.Release &&
		a.Version.Equals(b.Version) &&
		slices.Equal(a.Version.Build, b.Version.Build)
}
