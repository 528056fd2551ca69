package fbc

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/inspect"
)

// Catalog is a file-based catalog, which need not be valid. Copies share their slices, so
// nobody may change one.
type Catalog struct {
	// Config holds every object but the bundles.
	Config declcfg.DeclarativeConfig
	// Bundles are in the order in which they are written.
	Bundles []Bundle
}

// Bundle is an olm.bundle object.
type Bundle struct {
	declcfg.Bundle
	// Source is what the object was made from, and it then lacks the content of the
	// manifests. It is nil for an object that came complete from another catalog.
	Source *inspect.Bundle
}

// BundleOf returns the object of a bundle that was read. image may be empty.
func BundleOf(source *inspect.Bundle, image string) Bundle {
	return Bundle{Bundle: source.Entry(image), Source: source}
}

// Of returns an arranged catalog in opm's format. Its bundles have no images, and so are
// installed from the catalog itself, until WithImages gives them some.
func Of(arranged catalog.Catalog) (Catalog, error) {
	var c Catalog

	for _, pkg := range arranged {
		icon, err := iconOfBundle(pkg.HeadOfDefaultChannel())
		if err != nil {
			return Catalog{}, err
		}

		c.Config.Packages = append(c.Config.Packages, declcfg.Package{
			Schema:         declcfg.SchemaPackage,
			Name:           pkg.Name,
			DefaultChannel: pkg.DefaultChannel,
			Icon:           icon,
		})
		for _, channel := range pkg.Channels {
			c.Config.Channels = append(c.Config.Channels, channelOf(channel, pkg.Name))
		}
		for _, bundle := range pkg.Bundles {
			c.Bundles = append(c.Bundles, BundleOf(bundle, ""))
		}
	}

	return c, nil
}

// iconOfBundle returns nil if there is no bundle, or if it has no icon.
func iconOfBundle(bundle *inspect.Bundle) (*declcfg.Icon, error) {
	if bundle == nil || bundle.Icon.Size() == 0 {
		return nil, nil
	}

	icon := new(declcfg.Icon)
	err := json.NewDecoder(bundle.Icon.Reader()).Decode(icon)

	return icon, err
}

func channelOf(channel catalog.Channel, packageName string) declcfg.Channel {
	entries := make([]declcfg.ChannelEntry, len(channel.Entries))
	for i, entry := range channel.Entries {
		entries[i] = declcfg.ChannelEntry{
			Name:      entry.Bundle.Name,
			Replaces:  entry.Replaces,
			Skips:     entry.Skips,
			SkipRange: entry.Bundle.SkipRange,
		}
	}

	return declcfg.Channel{
		Schema:  declcfg.SchemaChannel,
		Name:    channel.Name,
		Package: packageName,
		Entries: entries,
	}
}

// ofConfig returns a catalog whose bundles are complete as they are.
func ofConfig(config declcfg.DeclarativeConfig) Catalog {
	c := Catalog{Config: config}
	c.Config.Bundles = nil

	for _, bundle := range config.Bundles {
		// These repeat the properties.
		bundle.Objects = nil
		bundle.CsvJSON = ""

		c.Bundles = append(c.Bundles, Bundle{Bundle: bundle})
	}

	return c
}

// WithImages returns the catalog with images for some of its bundles, by their folders.
func (c Catalog) WithImages(images map[string]string) Catalog {
	c.Bundles = slices.Clone(c.Bundles)

	for i, bundle := range c.Bundles {
		if bundle.Source != nil && images[bundle.Source.Folder] != "" {
			c.Bundles[i] = BundleOf(bundle.Source, images[bundle.Source.Folder])
		}
	}

	return c
}

// Whole returns the catalog as one value of operator-registry.
func (c Catalog) Whole() declcfg.DeclarativeConfig {
	whole := c.Config
	for _, bundle := range c.Bundles {
		whole.Bundles = append(whole.Bundles, bundle.Bundle)
	}

	return whole
}

// Sources lists the bundles that were read for the catalog.
func (c Catalog) Sources() []*inspect.Bundle {
	var sources []*inspect.Bundle
	for _, bundle := range c.Bundles {
		if bundle.Source != nil {
			sources = append(sources, bundle.Source)
		}
	}

	return sources
}

// find returns a bundle of a package, or nil.
func (c Catalog) find(packageName, name string) *Bundle {
	for i := range c.Bundles {
		if c.Bundles[i].Name == name && c.Bundles[i].Package == packageName {
			return &c.Bundles[i]
		}
	}

	return nil
}

// version returns the zero version if the bundle has none that is valid.
func (b Bundle) version() semver.Version {
	if b.Source != nil {
		return b.Source.Version
	}

	for _, p := range b.Properties {
		var pkg property.Package
		if p.Type == property.TypePackage && json.Unmarshal(p.Value, &pkg) == nil {
			version, _ := semver.Parse(pkg.Version)

			return version
		}
	}

	return semver.Version{}
}

// compareBundles orders the bundles of a package, oldest first.
func compareBundles(a, b Bundle) int {
	if a.Source != nil && b.Source != nil {
		return inspect.Compare(a.Source, b.Source)
	}

	return cmp.Or(a.version().Compare(b.version()), cmp.Compare(a.Name, b.Name))
}

// inVersionOrder returns a channel's entries, oldest first. A template may list them in any order.
func (c Catalog) inVersionOrder(channel declcfg.Channel) []declcfg.ChannelEntry {
	bundleOf := map[string]Bundle{}
	for _, entry := range channel.Entries {
		if found := c.find(channel.Package, entry.Name); found != nil {
			bundleOf[entry.Name] = *found
		} else {
			bundleOf[entry.Name] = placeholder(channel.Package, entry.Name, bundles.VersionInName(entry.Name))
		}
	}

	return slices.SortedStableFunc(slices.Values(channel.Entries), func(a, b declcfg.ChannelEntry) int {
		return compareBundles(bundleOf[a.Name], bundleOf[b.Name])
	})
}

// placeholder returns an object for a bundle of which only the name is known.
func placeholder(packageName, name, version string) Bundle {
	return Bundle{Bundle: declcfg.Bundle{
		Schema:     declcfg.SchemaBundle,
		Name:       name,
		Package:    packageName,
		Image:      "registry.invalid/unknown",
		Properties: []property.Property{property.MustBuildPackage(packageName, version)},
	}}
}
