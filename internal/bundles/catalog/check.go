package catalog

import (
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"go.podman.io/image/v5/docker/reference"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// Check finds what opm would refuse to serve.
func (c Catalog) Check() finding.List {
	var findings finding.List
	for _, pkg := range c {
		for _, bundle := range pkg.Bundles {
			findings = append(findings, checkEntry(bundle)...)
		}
		// Graphs go by name, and mean nothing while two bundles share one.
		if repeated := pkg.checkRepeats(); len(repeated) > 0 {
			findings = append(findings, repeated...)
			continue
		}
		for _, channel := range pkg.Channels {
			findings = append(findings, channel.check(pkg.Name)...)
		}
	}
	return findings
}

func (p *Package) checkRepeats() finding.List {
	var findings finding.List
	for i, bundle := range p.Bundles {
		sameVersion := func(b *inspect.Bundle) bool {
			return b.Release == bundle.Release && b.Version.Equals(bundle.Version) && slices.Equal(b.Version.Build, bundle.Version.Build)
		}
		if first := p.bundle(bundle.Name); first != bundle {
			findings = append(findings, bundle.CSV.Errorf(bundles.RuleIndex, "metadata.name",
				"the name %s is also that of %s; give each release its own", bundle.Name, first.CSV.Path))
		} else if j := slices.IndexFunc(p.Bundles[:i], sameVersion); j >= 0 {
			findings = append(findings, bundle.CSV.Errorf(bundles.RuleIndex, "spec.version",
				"the version %s is also that of %s; give each release its own", bundle.Version, located(p.Bundles[j])))
		}
	}
	return findings
}

func checkEntry(bundle *inspect.Bundle) finding.List {
	var findings finding.List
	if _, err := semver.ParseRange(bundle.SkipRange); bundle.SkipRange != "" && err != nil {
		findings = append(findings, bundle.BadSkipRange(bundles.RuleIndex))
	}
	for _, image := range bundle.Images {
		if _, err := reference.ParseNormalizedNamed(image.Image); image.Image != "" && err != nil {
			findings = append(findings, bundle.CSV.Errorf(bundles.RuleIndex, image.Field, "%q is not the name of an image: %v", image.Image, err))
		}
	}
	return findings
}

// Servable has operator-registry judge the catalog, as opm does when it starts.
// No setting overrules it, since an index that opm refuses serves nothing at all.
func (c Catalog) Servable() error {
	var config declcfg.DeclarativeConfig
	for _, pkg := range c {
		outline := pkg.outline()
		for _, bundle := range pkg.Bundles {
			entry := bundleConfig(bundle, "")
			// The model asks only that there are objects.
			entry.Objects = []string{"{}"}
			// It rewrites the properties in place, and other indexes share the bundle.
			entry.Properties = slices.Clone(entry.Properties)
			outline.Bundles = append(outline.Bundles, entry)
		}
		config.Merge(&outline)
	}
	_, err := declcfg.ConvertToModel(config)
	return err
}
