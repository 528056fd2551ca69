package catalog

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"go.podman.io/image/v5/docker/reference"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// Check finds what opm would refuse to serve, and says which file to edit.
func (c Catalog) Check() finding.List {
	var findings finding.List
	for _, pkg := range c {
		for _, bundle := range pkg.Bundles {
			findings = append(findings, bundle.CheckSkipRange(bundles.RuleIndex)...)
			findings = append(findings, checkImageNames(bundle)...)
		}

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

// checkImageNames reports each image of a bundle whose name opm cannot parse.
func checkImageNames(bundle *inspect.Bundle) finding.List {
	var findings finding.List
	for _, image := range bundle.Images {
		if image.Image == "" {
			continue
		}
		if _, err := reference.ParseNormalizedNamed(image.Image); err != nil {
			findings = append(findings, bundle.CSV.Errorf(bundles.RuleIndex, image.Field,
				"%q is not the name of an image: %v", image.Image, err))
		}
	}
	return findings
}

// checkDuplicates reports each bundle that has the name or the version of an earlier one.
func (p *Package) checkDuplicates() finding.List {
	var findings finding.List
	for i, bundle := range p.Bundles {
		if first := p.findBundle(bundle.Name); first != bundle {
			findings = append(findings, bundle.CSV.Errorf(bundles.RuleIndex, "metadata.name",
				"the name %s is also that of %s; give each release its own",
				bundle.Name, first.CSV.Path))
			continue
		}

		for _, earlier := range p.Bundles[:i] {
			if sameVersion(earlier, bundle) {
				findings = append(findings, bundle.CSV.Errorf(bundles.RuleIndex, "spec.version",
					"the version %s is also that of %s; give each release its own",
					bundle.Version, nameAndPath(earlier)))
				break
			}
		}
	}
	return findings
}

// sameVersion reports whether two bundles agree in version and release. The build
// metadata after a + counts too, although Equals ignores it.
func sameVersion(a, b *inspect.Bundle) bool {
	return a.Release == b.Release &&
		a.Version.Equals(b.Version) &&
		slices.Equal(a.Version.Build, b.Version.Build)
}

// Servable has operator-registry validate the catalog, as opm does when it
// starts. No setting overrules it, since an index that opm refuses serves
// nothing at all.
func (c Catalog) Servable() error {
	var config declcfg.DeclarativeConfig
	for _, pkg := range c {
		packageConfig := pkg.configWithoutBundles()
		for _, bundle := range pkg.Bundles {
			entry := bundleConfig(bundle, "")
			// The validation asks only that there are objects, and does not read them.
			entry.Objects = []string{"{}"}
			// It rewrites the properties in place, and other indexes share the bundle.
			entry.Properties = slices.Clone(entry.Properties)
			packageConfig.Bundles = append(packageConfig.Bundles, entry)
		}
		config.Merge(&packageConfig)
	}

	if _, err := declcfg.ConvertToModel(config); err != nil {
		return errors.New(strings.Join(sortedLeaves(err.Error()), "; "))
	}
	return nil
}

// sortedLeaves returns the way to each leaf of the tree that operator-registry draws of
// its errors, whose branches are in the random order of maps.
func sortedLeaves(tree string) []string {
	const indentWidth = 4

	var branch, leaves []string
	for line := range strings.SplitSeq(tree, "\n") {
		text := strings.TrimLeft(line, " │├└─")
		indent := utf8.RuneCountInString(strings.TrimSuffix(line, text))

		depth := min(indent/indentWidth, len(branch))
		branch = append(branch[:depth], text)
		if !strings.HasSuffix(text, ":") {
			leaves = append(leaves, strings.Join(branch, " "))
		}
	}

	slices.Sort(leaves)
	return leaves
}
