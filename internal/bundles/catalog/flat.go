package catalog

import (
	"cmp"
	"slices"

	"github.com/blang/semver/v4"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// NewFlat is Arrange for flat bundles, whose channels are listed in addon.yaml.
// A channel holds its currentCSV and all that this replaces or skips, directly or
// not. A bundle in no channel is not released in this environment, and stays out.
//
// The catalog is nil if addon.yaml lists its channels wrongly. Otherwise the
// findings are about stranded bundles.
func NewFlat(usable []*inspect.Bundle, flat bundles.Flat) (Catalog, finding.List) {
	pkg := &Package{
		Name:           flat.Package,
		DefaultChannel: flat.DefaultChannel,
		Bundles:        sortedByVersion(usable),
	}
	if findings := checkFlatChannels(pkg, flat); len(findings) > 0 {
		return nil, findings
	}

	released := map[string]bool{}
	for _, channel := range flat.Channels {
		members := bundleSet{}
		pkg.addWithPredecessors(members, channel.CurrentCSV)
		for member := range members {
			released[member.Name] = true
		}

		entries := pkg.declaredEntries(members)
		pkg.Channels = append(pkg.Channels, Channel{Name: channel.Name, Entries: entries})
	}
	slices.SortFunc(pkg.Channels, func(a, b Channel) int { return cmp.Compare(a.Name, b.Name) })

	pkg.Bundles = slices.DeleteFunc(pkg.Bundles, func(bundle *inspect.Bundle) bool {
		return !released[bundle.Name]
	})

	var findings finding.List
	for _, bundle := range usable {
		if !released[bundle.Name] {
			findings = append(findings, pkg.checkUnreleased(bundle, flat.Environment)...)
		}
	}
	return Catalog{pkg}, findings
}

// checkUnreleased reports a bundle that is in no channel if it is stranded: the
// channels have moved past it, and no olm.skipRange covers it.
func (p *Package) checkUnreleased(bundle *inspect.Bundle, environment string) finding.List {
	newest := p.Bundles[len(p.Bundles)-1]
	isOlder := inspect.Compare(bundle, newest) < 0
	if !isOlder || p.anySkipRangeCovers(bundle.Version) {
		return nil
	}

	return finding.List{bundle.CSV.Errorf(bundles.RuleGraph, "metadata.name",
		"%s is stranded: no channel of %s reaches it, so clusters that run it never upgrade; "+
			"have %s replace or skip it, or remove it",
		bundle.Name, environment, nameAndPath(newest))}
}

// anySkipRangeCovers reports whether the olm.skipRange of any bundle lets
// clusters upgrade from version.
func (p *Package) anySkipRangeCovers(version semver.Version) bool {
	return slices.ContainsFunc(p.Bundles, func(bundle *inspect.Bundle) bool {
		return bundles.SkipRangeCovers(bundle.SkipRange, version)
	})
}

// addWithPredecessors adds the named bundle to members, and every bundle that it
// replaces or skips, directly or not. It ignores names that no bundle has.
func (p *Package) addWithPredecessors(members bundleSet, name string) {
	bundle := p.findBundle(name)
	if bundle == nil || members[bundle] {
		return
	}
	members[bundle] = true

	for _, skipped := range bundle.Skips {
		p.addWithPredecessors(members, skipped)
	}
	p.addWithPredecessors(members, bundle.Replaces)
}

// checkFlatChannels checks the channels of addon.yaml: there is at least one,
// each is listed once and names a bundle of pkg, and the default is among them.
func checkFlatChannels(pkg *Package, flat bundles.Flat) finding.List {
	addonYAML := flat.Metadata
	if len(flat.Channels) == 0 {
		return finding.List{addonYAML.Errorf(bundles.RuleIndex, "channels",
			"an addon with flat bundles needs channels; list each with its name and currentCSV")}
	}

	var bundleNames []string
	for _, bundle := range pkg.Bundles {
		bundleNames = append(bundleNames, bundle.Name)
	}

	var findings finding.List
	listed := map[string]bool{}
	for i, channel := range flat.Channels {
		field := yamlfile.Item("channels", i)
		if listed[channel.Name] {
			findings = append(findings, addonYAML.Errorf(bundles.RuleIndex, field+".name",
				"the channel %s is listed twice; keep one of the two", channel.Name))
		}
		listed[channel.Name] = true

		if !slices.Contains(bundleNames, channel.CurrentCSV) {
			suggestion := finding.DidYouMean(channel.CurrentCSV, bundleNames)
			hint := cmp.Or(suggestion, "; add it to bundles/, or name another")
			findings = append(findings, addonYAML.Errorf(bundles.RuleIndex, field+".currentCSV",
				"no bundle is named %s%s", channel.CurrentCSV, hint))
		}
	}

	if !listed[flat.DefaultChannel] {
		findings = append(findings, addonYAML.Errorf(bundles.RuleIndex, "defaultChannel",
			"the default channel %s is not among channels; add it there, or name another",
			flat.DefaultChannel))
	}
	return findings
}
