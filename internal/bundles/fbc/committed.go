package fbc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/snapshot"
)

// Committed is a catalog that was read from a folder of catalogs/.
type Committed struct {
	Catalog
	// File is the name, within the folder, of the file that could not be read, or else of
	// the first that holds objects. It is "" if there is none.
	File string
	// Err says why opm would not serve the catalog, or is nil.
	Err error
}

// Load reads and validates a catalog as `opm validate` does.
func Load(ctx context.Context, folder snapshot.Folder) Committed {
	var committed Committed
	var objects []*declcfg.Meta

	collect := func(file string, object *declcfg.Meta, err error) error {
		if err != nil || committed.File == "" {
			committed.File = file
		}
		objects = append(objects, object)

		return err
	}

	for _, file := range folder.Files {
		if file.Problem != "" {
			return Committed{File: file.Name, Err: errors.New(file.Problem)}
		}
	}
	if err := declcfg.WalkMetasFS(ctx, folder, collect, declcfg.WithConcurrency(1)); err != nil {
		committed.Err = err

		return committed
	}

	config, err := declcfg.LoadSlice(objects)
	if err != nil {
		committed.Err = err

		return committed
	}

	committed.Catalog = ofConfig(*config)
	committed.Err = committed.Validate()

	return committed
}

// Check returns the errors of a catalog that lies in dir, and is for a version of OpenShift.
func (c Committed) Check(dir string, version versions.OpenShift) finding.List {
	file := path.Join(dir, c.File)

	if c.Err != nil {
		return finding.List{finding.Errorf(bundles.RuleCommitted, file, 1, "opm would not serve this catalog: %v", c.Err)}
	}
	if bundles.EmbedsManifests(version) {
		return nil
	}

	for _, bundle := range c.Bundles {
		if slices.ContainsFunc(bundle.Properties, isManifest) {
			return finding.List{finding.Errorf(bundles.RuleCommitted, file, 1,
				"%s embeds its manifests as %s, which a catalog for %s may not; render it with %s instead",
				bundle.Name, property.TypeBundleObject, version, property.TypeCSVMetadata)}
		}
	}

	return nil
}

// Lightened returns the catalog without the content of its bundles, which is nearly all of
// its size. It can still be checked and compared, but not written.
func (c Committed) Lightened() Committed {
	c.Bundles = slices.Clone(c.Bundles)

	for i := range c.Bundles {
		properties := slices.Clone(c.Bundles[i].Properties)
		for j := range properties {
			if isContent(properties[j]) {
				properties[j].Value = nil
			}
		}
		c.Bundles[i].Properties = properties
	}

	return c
}

func isManifest(p property.Property) bool { return p.Type == property.TypeBundleObject }

func isContent(p property.Property) bool { return isManifest(p) || p.Type == property.TypeCSVMetadata }

// BundleOfEntry returns the bundle of an olm.bundle object.
func BundleOfEntry(object json.RawMessage) (Bundle, error) {
	var bundle Bundle
	if err := json.Unmarshal(object, &bundle.Bundle); err != nil {
		return Bundle{}, fmt.Errorf("its entry in a committed catalog is not valid: %w", err)
	}

	return bundle, nil
}
