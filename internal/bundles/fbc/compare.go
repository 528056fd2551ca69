package fbc

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/bundles"
)

// Differences says how a committed catalog differs from one that was built, by content and
// not by bytes. Each text finishes the sentence "the committed catalog …". kind is the type
// of the template, or "" if there is none.
//
// What releases of opm make differently of one template does not count: the content of
// bundles, the description and icon from a semver template, and a skip of the bundle that
// is replaced anyway.
func Differences(committed, built Catalog, kind bundles.TemplateType) []string {
	has := committed.statements(kind)
	wants := built.statements(kind)

	var lacking, extra, different []string
	for _, subject := range slices.Sorted(maps.Keys(wants)) {
		value, found := has[subject]

		switch {
		case !found:
			lacking = append(lacking, "lacks "+subject)
		case value != wants[subject]:
			different = append(different, "differs in "+subject)
		}
	}
	for _, subject := range slices.Sorted(maps.Keys(has)) {
		if _, isWanted := wants[subject]; !isWanted {
			extra = append(extra, "also has "+subject)
		}
	}

	return slices.Concat(lacking, extra, different)
}

// statements returns what a catalog says of each thing in it, by the name of that thing.
func (c Catalog) statements(kind bundles.TemplateType) map[string]string {
	said := map[string]string{}

	for _, pkg := range c.Config.Packages {
		said["the default channel of "+pkg.Name] = pkg.DefaultChannel

		if kind == bundles.BasicTemplate {
			said["the description of "+pkg.Name] = pkg.Description
			said["the icon of "+pkg.Name] = canonical(pkg.Icon)
		}
	}

	for _, channel := range c.Config.Channels {
		for _, entry := range channel.Entries {
			said[fmt.Sprintf("%s in the channel %s", entry.Name, channel.Name)] = edgesOf(entry)
		}
	}

	// Without a template, the images are scoper's own, and the rest is not scoper's to give.
	if kind == "" {
		return said
	}

	for _, bundle := range c.Bundles {
		said["the image of "+bundle.Name] = bundle.Image
		said["the properties of "+bundle.Name] = propertiesOf(bundle)
	}
	for _, deprecation := range c.Config.Deprecations {
		for _, entry := range deprecation.Entries {
			said["the deprecation of "+describeReference(entry.Reference)] = entry.Message
		}
	}
	for _, other := range c.Config.Others {
		said[fmt.Sprintf("the %s object %q", other.Schema, other.Name)] = canonical(other)
	}

	return said
}

func edgesOf(entry declcfg.ChannelEntry) string {
	skips := slices.Compact(slices.Sorted(slices.Values(entry.Skips)))
	skips = slices.DeleteFunc(skips, func(name string) bool { return name == entry.Replaces })

	return fmt.Sprintf("%q %q %q", entry.Replaces, skips, entry.SkipRange)
}

// propertiesOf returns the set of those properties by which OLM resolves a bundle.
func propertiesOf(bundle Bundle) string {
	var all []string
	for _, p := range bundle.Properties {
		if !isContent(p) {
			all = append(all, canonical(p))
		}
	}
	slices.Sort(all)

	return fmt.Sprint(slices.Compact(all))
}

// canonical returns the JSON of a value with its keys in order, also within raw JSON.
func canonical(value any) string {
	// The value came from JSON, so neither step can fail.
	var plain any
	data, _ := json.Marshal(value)
	_ = json.Unmarshal(data, &plain)
	data, _ = json.Marshal(plain)

	return string(data)
}
