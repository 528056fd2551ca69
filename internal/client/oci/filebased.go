package oci

import (
	"cmp"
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

// fileBased gathers facts from a catalog's objects, which come in any order.
type fileBased struct {
	found          packages
	defaultChannel map[string]string
	channels       []declcfg.Channel
}

func readFileBased(ctx context.Context, dir string) (packages, error) {
	c := fileBased{found: packages{}, defaultChannel: map[string]string{}}
	err := declcfg.WalkMetasFS(ctx, os.DirFS(dir), func(file string, meta *declcfg.Meta, err error) error {
		if err == nil {
			err = c.add(meta)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		return nil
	}, declcfg.WithConcurrency(1))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(c.channels, func(a, b declcfg.Channel) int { return strings.Compare(a.Name, b.Name) })
	for _, channel := range c.channels {
		c.join(channel)
	}
	return c.found, nil
}

func (c *fileBased) add(meta *declcfg.Meta) error {
	switch meta.Schema {
	case declcfg.SchemaPackage:
		var pkg declcfg.Package
		err := json.Unmarshal(meta.Blob, &pkg)
		c.defaultChannel[pkg.Name] = pkg.DefaultChannel
		return err
	case declcfg.SchemaChannel:
		var channel declcfg.Channel
		err := json.Unmarshal(meta.Blob, &channel)
		c.channels = append(c.channels, channel)
		return err
	case declcfg.SchemaBundle:
		facts, err := bundleFacts(meta.Blob)
		facts.Name, facts.Annotations = meta.Name, &bundles.Annotations{Package: meta.Package}
		c.found[meta.Package] = append(c.found[meta.Package], facts)
		return err
	}
	return nil
}

// join gives bundles what their annotations said, as far as a channel records it.
func (c *fileBased) join(channel declcfg.Channel) {
	members := c.found[channel.Package]
	for _, entry := range channel.Entries {
		if i := slices.IndexFunc(members, func(f bundles.Facts) bool { return f.Name == entry.Name }); i >= 0 {
			facts := &members[i]
			facts.Replaces = cmp.Or(facts.Replaces, entry.Replaces)
			facts.Annotations.Channels = append(facts.Annotations.Channels, channel.Name)
			facts.Annotations.DefaultChannel = c.defaultChannel[channel.Package]
		}
	}
}

func bundleFacts(blob []byte) (bundles.Facts, error) {
	var bundle declcfg.Bundle
	if err := json.Unmarshal(blob, &bundle); err != nil {
		return bundles.Facts{}, err
	}
	properties, err := property.Parse(bundle.Properties)
	if err != nil {
		return bundles.Facts{}, err
	}
	facts, err := csvFacts(properties)
	if len(properties.Packages) > 0 {
		facts.Version = properties.Packages[0].Version
	}
	return facts, err
}

// csvFacts reads the embedded CSV, else the summary that newer catalogs keep in its place.
func csvFacts(properties *property.Properties) (bundles.Facts, error) {
	for _, object := range properties.BundleObjects {
		var typed struct {
			Kind string `json:"kind"`
		}
		if json.Unmarshal(object.Data, &typed) == nil && typed.Kind == bundles.CSVKind {
			return bundles.FactsOfJSON(object.Data)
		}
	}
	facts := bundles.Facts{CSVDropped: len(properties.CSVMetadatas) == 0}
	for _, metadata := range properties.CSVMetadatas {
		for _, mode := range metadata.InstallModes {
			if mode.Supported {
				facts.InstallModes = append(facts.InstallModes, string(mode.Type))
			}
		}
	}
	slices.Sort(facts.InstallModes)
	return facts, nil
}
