// Package catalog arranges bundles into a file-based catalog, and judges the
// upgrades that it offers.
package catalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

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
	// Bundles are in version order, and Channels in name order.
	Bundles  []*inspect.Bundle
	Channels []Channel
}

// Channel is an upgrade graph. Its entries are in version order.
type Channel struct {
	Name    string
	Entries []Entry
}

// Entry is a bundle in a channel, with the edges that lead to it.
type Entry struct {
	Bundle   *inspect.Bundle
	Replaces string
	Skips    []string
}

func (e Entry) config() declcfg.ChannelEntry {
	return declcfg.ChannelEntry{Name: e.Bundle.Name, Replaces: e.Replaces, Skips: e.Skips, SkipRange: e.Bundle.SkipRange}
}

// New puts usable bundles into the packages and channels that their annotations
// name. Check says whether the result can be served.
func New(usable []*inspect.Bundle, mode bundles.GraphMode) (Catalog, finding.List) {
	byName := map[string]*Package{}
	for _, bundle := range slices.SortedStableFunc(slices.Values(usable), inspect.Compare) {
		name := bundle.Annotations.Package
		if byName[name] == nil {
			byName[name] = &Package{Name: name}
		}
		byName[name].Bundles = append(byName[name].Bundles, bundle)
	}
	var catalog Catalog
	var findings finding.List
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		pkg := byName[name]
		for _, channel := range pkg.declaredChannels() {
			pkg.Channels = append(pkg.Channels, Channel{channel, pkg.entries(channel, mode)})
		}
		catalog, findings = append(catalog, pkg), append(findings, pkg.chooseDefault()...)
	}
	return catalog, findings
}

func (p *Package) declaredChannels() []string {
	var names []string
	for _, bundle := range p.Bundles {
		names = append(names, bundle.Annotations.Channels...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// chooseDefault takes the word of the newest bundle that names a default channel.
func (p *Package) chooseDefault() finding.List {
	field := bundles.AnnotationField(bundles.DefaultChannelKey)
	for _, bundle := range slices.Backward(p.Bundles) {
		if p.DefaultChannel = bundle.Annotations.DefaultChannel; p.DefaultChannel == "" {
			continue
		}
		if known := p.declaredChannels(); !slices.Contains(known, p.DefaultChannel) {
			return finding.List{bundle.Annotations.Origin.Errorf(bundles.RuleIndex, field, "no bundle of %s is in the default channel %s%s",
				p.Name, p.DefaultChannel, cmp.Or(finding.DidYouMean(p.DefaultChannel, known), "; add one to it, or name another"))}
		}
		return nil
	}
	newest := p.Bundles[len(p.Bundles)-1].Annotations
	if p.DefaultChannel = newest.Channels[0]; len(p.Channels) == 1 {
		return nil
	}
	return finding.List{newest.Origin.Warnf(bundles.RuleIndex, field,
		"%s has several channels and no bundle names the default, so it is %s; set %s", p.Name, p.DefaultChannel, bundles.DefaultChannelKey)}
}

// bundle finds a bundle by its name, or returns nil.
func (p *Package) bundle(name string) *inspect.Bundle {
	if i := slices.IndexFunc(p.Bundles, func(b *inspect.Bundle) bool { return b.Name == name }); i >= 0 {
		return p.Bundles[i]
	}
	return nil
}

// Bundles lists the bundles of every package.
func (c Catalog) Bundles() []*inspect.Bundle {
	var all []*inspect.Bundle
	for _, pkg := range c {
		all = append(all, pkg.Bundles...)
	}
	return all
}
