package fbc

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"
)

// Validate has operator-registry validate the catalog, as opm does when it starts. No
// setting overrules it, since an index that opm refuses serves nothing at all.
func (c Catalog) Validate() error {
	if len(c.Config.Packages) == 0 {
		return errors.New("it has no olm.package object")
	}

	config := c.Config
	for _, bundle := range c.Bundles {
		if bundle.Source != nil && bundle.Source.Refused != nil {
			return errors.New(bundle.Source.Refused.Message)
		}

		config.Bundles = append(config.Bundles, bundle.toValidate())
	}

	if _, err := declcfg.ConvertToModel(config); err != nil {
		return explain(err)
	}

	// operator-registry looks for entries without a bundle only in a package's last channel.
	for _, channel := range c.Config.Channels {
		for _, entry := range channel.Entries {
			if c.find(channel.Package, entry.Name) == nil {
				return fmt.Errorf("channel %q has the entry %q, and no olm.bundle has that name; add one, or correct the name",
					channel.Name, entry.Name)
			}
		}
	}

	return nil
}

// remedy is what to do about those errors of operator-registry that hold a phrase.
type remedy struct {
	phrase string
	advice string
}

var remedies = []remedy{
	{"multiple channel heads", "have the newest replace or skip the others"},
	{"stranded bundles", "have a bundle on the head's chain of replaces name each of them, or take them out"},
	{"cycle in replaces chain", "a bundle may replace only an older one"},
	{"no channel head", "a bundle may replace or skip only older ones"},
	{"must contain at least one bundle", "give the channel an entry or, if it is the defaultChannel, name one that exists"},
	{"not found in any channel entries", "add it to a channel, or take its olm.bundle out"},
	{"no olm.bundle blobs found", "add an olm.bundle for each, or correct the names"},
}

// explain puts operator-registry's tree of errors on one line, with what to do about them.
func explain(err error) error {
	leaves := sortedLeaves(err.Error())

	for i, leaf := range leaves {
		leaves[i] = strings.TrimPrefix(leaf, "invalid index: ")

		for _, r := range remedies {
			if strings.Contains(leaf, r.phrase) {
				leaves[i] += "; " + r.advice
			}
		}
	}

	return errors.New(strings.Join(leaves, "; "))
}

// toValidate returns a copy of the object, since validation rewrites properties in place.
func (b Bundle) toValidate() declcfg.Bundle {
	object := b.Bundle
	object.Properties = slices.Clone(b.Properties)

	if b.Source != nil || slices.ContainsFunc(b.Properties, isManifest) {
		// The validation asks only that there are objects, and does not read them.
		object.Objects = []string{"{}"}
		object.Properties = slices.DeleteFunc(object.Properties, isManifest)
	}

	// The rest was checked when the bundle was read, once for all its catalogs.
	if b.Source != nil {
		object.RelatedImages = nil
		object.Properties = slices.DeleteFunc(object.Properties, func(p property.Property) bool {
			return p.Type != property.TypePackage
		})
	}

	return object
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
