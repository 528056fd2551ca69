package catalog

import "github.com/operator-framework/operator-registry/alpha/declcfg"

// Graphs returns the packages and channels in opm's format, with bundles that have
// no image and no manifests. The catalog need not be valid.
func (c Catalog) Graphs() declcfg.DeclarativeConfig {
	var all declcfg.DeclarativeConfig

	for _, pkg := range c {
		config := pkg.configWithoutBundles()
		all.Packages = append(all.Packages, config.Packages...)
		all.Channels = append(all.Channels, config.Channels...)

		for _, bundle := range pkg.Bundles {
			all.Bundles = append(all.Bundles, declcfg.Bundle{Name: bundle.Name, Package: pkg.Name, Properties: bundle.Properties})
		}
	}

	return all
}
