package catalog

import (
	"cmp"
	"maps"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// Catalog is the packages of one index, in name order.
type Catalog []*Package

// Package is one operator's bundles and channels.
type Package struct {
	Name           string
	DefaultChannel string
	// Bundles are in version order, oldest first.
	Bundles []*inspect.Bundle
	// Channels are in name order.
	Channels []Channel
}

// Channel is an upgrade graph. Its entries are in version order, oldest first.
type Channel struct {
	Name    string
	Entries []Entry
}

// Entry is a bundle in a channel, with the names of the bundles that upgrade to it.
type Entry struct {
	Bundle   *inspect.Bundle
	Replaces string
	Skips    []string
}

// bundleSet is a set of bundles, by identity: two bundles may share a name.
type bundleSet map[*inspect.Bundle]bool

// asDeclared puts usable bundles into the packages and channels that their annotations
// name. The findings are about default channels; Check finds the other problems.
func asDeclared(usable []*inspect.Bundle, mode bundles.GraphMode) (Catalog, finding.List) {
	catalog := intoPackages(usable)

	var findings finding.List
	for _, pkg := range catalog {
		for _, channel := range pkg.declaredChannels() {
			entries := pkg.channelEntries(channel, mode)
			pkg.Channels = append(pkg.Channels, Channel{Name: channel, Entries: entries})
		}

		defaultChannel, problems := pkg.chooseDefaultChannel()
		pkg.DefaultChannel = defaultChannel
		findings = append(findings, problems...)
	}
	return catalog, findings
}

// intoPackages returns packages that have only their names and bundles.
func intoPackages(usable []*inspect.Bundle) Catalog {
	byPackage := map[string][]*inspect.Bundle{}
	for _, bundle := range sortedByVersion(usable) {
		name := bundle.Annotations.Package
		byPackage[name] = append(byPackage[name], bundle)
	}

	var catalog Catalog
	for _, name := range slices.Sorted(maps.Keys(byPackage)) {
		catalog = append(catalog, &Package{Name: name, Bundles: byPackage[name]})
	}
	return catalog
}

// sortedByVersion returns a copy of all, oldest first.
func sortedByVersion(all []*inspect.Bundle) []*inspect.Bundle {
	return slices.SortedStableFunc(slices.Values(all), inspect.Compare)
}

// declaredChannels lists the channels that the bundles' annotations name, sorted
// and each once.
func (p *Package) declaredChannels() []string {
	var names []string
	for _, bundle := range p.Bundles {
		names = append(names, bundle.Annotations.Channels...)
	}

	slices.Sort(names)
	return slices.Compact(names)
}

// chooseDefaultChannel returns the default channel of the newest bundle that
// names one. If none does, it returns the first channel of the newest bundle,
// and warns if the package has other channels.
func (p *Package) chooseDefaultChannel() (string, finding.List) {
	field := bundles.AnnotationField(bundles.DefaultChannelKey)

	for _, bundle := range slices.Backward(p.Bundles) {
		channel := bundle.Annotations.DefaultChannel
		if channel == "" {
			continue
		}

		known := p.declaredChannels()
		if slices.Contains(known, channel) {
			return channel, nil
		}
		hint := cmp.Or(finding.DidYouMean(channel, known), "; add one to it, or name another")
		return channel, finding.List{bundle.Annotations.Origin.Errorf(bundles.RuleIndex, field,
			"no bundle of %s is in the default channel %s%s", p.Name, channel, hint)}
	}

	newest := p.Bundles[len(p.Bundles)-1]
	channel := newest.Annotations.Channels[0]
	if len(p.Channels) == 1 {
		return channel, nil
	}
	return channel, finding.List{newest.Annotations.Origin.Warnf(bundles.RuleIndex, field,
		"%s has several channels and no bundle names the default, so it is %s; set %s",
		p.Name, channel, bundles.DefaultChannelKey)}
}

// findBundle returns the first bundle with the given name, or nil.
func (p *Package) findBundle(name string) *inspect.Bundle {
	for _, bundle := range p.Bundles {
		if bundle.Name == name {
			return bundle
		}
	}
	return nil
}

// HeadOfDefaultChannel returns nil unless that channel exists, and has one head.
func (p *Package) HeadOfDefaultChannel() *inspect.Bundle {
	for _, channel := range p.Channels {
		if heads := channel.heads(); channel.Name == p.DefaultChannel && len(heads) == 1 {
			return heads[0]
		}
	}
	return nil
}
