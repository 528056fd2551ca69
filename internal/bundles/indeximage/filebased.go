package indeximage

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles"
)

// fileBasedCatalog collects a catalog's objects. They come in any order, so
// channels are kept aside until every bundle and package is known.
type fileBasedCatalog struct {
	packages Packages
	// defaultChannels maps the name of a package to its default channel.
	defaultChannels map[string]string
	channels        []declcfg.Channel
}

// readFileBased reads the file-based catalog in dir.
func readFileBased(ctx context.Context, dir string) (Packages, error) {
	catalog := fileBasedCatalog{
		packages:        Packages{},
		defaultChannels: map[string]string{},
	}

	visit := func(file string, object *declcfg.Meta, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if err := catalog.add(object); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		return nil
	}
	if err := declcfg.WalkMetasFS(ctx, os.DirFS(dir), visit, declcfg.WithConcurrency(1)); err != nil {
		return nil, err
	}

	slices.SortFunc(catalog.channels, func(a, b declcfg.Channel) int {
		return strings.Compare(a.Name, b.Name)
	})
	for _, channel := range catalog.channels {
		catalog.applyChannel(channel)
	}
	return catalog.packages, nil
}

// add records a package, a channel or a bundle, and ignores any other object.
func (c *fileBasedCatalog) add(object *declcfg.Meta) error {
	switch object.Schema {
	case declcfg.SchemaPackage:
		var pkg declcfg.Package
		if err := json.Unmarshal(object.Blob, &pkg); err != nil {
			return err
		}
		c.defaultChannels[pkg.Name] = pkg.DefaultChannel

	case declcfg.SchemaChannel:
		var channel declcfg.Channel
		if err := json.Unmarshal(object.Blob, &channel); err != nil {
			return err
		}
		c.channels = append(c.channels, channel)

	case declcfg.SchemaBundle:
		facts, err := bundleFacts(object.Blob)
		if err != nil {
			return err
		}
		facts.Name = object.Name
		facts.Annotations = &bundles.Annotations{Package: object.Package}
		c.packages[object.Package] = append(c.packages[object.Package], facts)
	}
	return nil
}

// applyChannel copies what a channel says about its bundles into their facts. A
// catalog does not keep a bundle's annotations, so they are rebuilt this way.
func (c *fileBasedCatalog) applyChannel(channel declcfg.Channel) {
	packageBundles := c.packages[channel.Package]
	for _, entry := range channel.Entries {
		i := slices.IndexFunc(packageBundles, func(facts bundles.Facts) bool {
			return facts.Name == entry.Name
		})
		if i < 0 {
			continue
		}

		facts := &packageBundles[i]
		if facts.Replaces == "" {
			facts.Replaces = entry.Replaces
		}
		facts.Annotations.Channels = append(facts.Annotations.Channels, channel.Name)
		facts.Annotations.DefaultChannel = c.defaultChannels[channel.Package]
	}
}

// bundleFacts reads the JSON of an olm.bundle object.
func bundleFacts(data []byte) (bundles.Facts, error) {
	var bundle declcfg.Bundle
	if err := json.Unmarshal(data, &bundle); err != nil {
		return bundles.Facts{}, err
	}
	properties, err := property.Parse(bundle.Properties)
	if err != nil {
		return bundles.Facts{}, err
	}

	facts, err := csvFacts(properties)
	if err != nil {
		return bundles.Facts{}, err
	}
	if len(properties.Packages) > 0 {
		facts.Version = properties.Packages[0].Version
	}
	return facts, nil
}

// csvFacts reads the ClusterServiceVersion that is embedded in a bundle's
// properties, or else the summary that newer catalogs keep in its place.
func csvFacts(properties *property.Properties) (bundles.Facts, error) {
	for _, object := range properties.BundleObjects {
		if isCSV(object.Data) {
			return bundles.FactsOfJSON(object.Data)
		}
	}

	facts := bundles.Facts{CSVDropped: len(properties.CSVMetadatas) == 0}
	for _, summary := range properties.CSVMetadatas {
		for _, mode := range summary.InstallModes {
			if mode.Supported {
				facts.InstallModes = append(facts.InstallModes, string(mode.Type))
			}
		}
	}
	slices.Sort(facts.InstallModes)
	return facts, nil
}

// isCSV reports whether data is the JSON of a ClusterServiceVersion.
func isCSV(data []byte) bool {
	var object struct {
		Kind string `json:"kind"`
	}
	err := json.Unmarshal(data, &object)
	return err == nil && object.Kind == bundles.CSVKind
}
