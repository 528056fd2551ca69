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

// NewLegacy is New for legacy bundles. Each channel of addon.yaml holds its
// currentCSV and all that this replaces or skips; a bundle in no channel is not
// released in this environment, and stays out. If the channels have moved past
// it, it is stranded.
func NewLegacy(usable []*inspect.Bundle, legacy bundles.Legacy) (Catalog, finding.List) {
	pkg := &Package{Name: legacy.Package, DefaultChannel: legacy.DefaultChannel, Bundles: slices.SortedStableFunc(slices.Values(usable), inspect.Compare)}
	findings := checkChannels(pkg, legacy)
	if len(findings) > 0 {
		return nil, findings
	}
	released := map[string]bool{}
	for _, channel := range legacy.Channels {
		members := map[*inspect.Bundle]bool{}
		pkg.addAncestry(members, channel.CurrentCSV)
		pkg.Channels = append(pkg.Channels, Channel{channel.Name, pkg.asDeclared(members)})
		for member := range members {
			released[member.Name] = true
		}
	}
	slices.SortFunc(pkg.Channels, func(a, b Channel) int { return cmp.Compare(a.Name, b.Name) })
	pkg.Bundles = slices.DeleteFunc(pkg.Bundles, func(b *inspect.Bundle) bool { return !released[b.Name] })
	newest := pkg.Bundles[len(pkg.Bundles)-1]
	for _, bundle := range usable {
		if !released[bundle.Name] && inspect.Compare(bundle, newest) < 0 && !pkg.inSkipRange(bundle) {
			findings = append(findings, bundle.CSV.Errorf(bundles.RuleGraph, "metadata.name",
				"%s is stranded: no channel of %s reaches it, so clusters that run it never upgrade; have %s replace or skip it, or remove it",
				bundle.Name, legacy.Environment, located(newest)))
		}
	}
	return Catalog{pkg}, findings
}

// inSkipRange reports whether an olm.skipRange lets clusters upgrade from a bundle.
func (p *Package) inSkipRange(from *inspect.Bundle) bool {
	return slices.ContainsFunc(p.Bundles, func(to *inspect.Bundle) bool {
		covers, err := semver.ParseRange(to.SkipRange)
		return to.SkipRange != "" && err == nil && covers(from.Version)
	})
}

func (p *Package) addAncestry(members map[*inspect.Bundle]bool, name string) {
	for bundle := p.bundle(name); bundle != nil && !members[bundle]; bundle = p.bundle(bundle.Replaces) {
		members[bundle] = true
		for _, skipped := range bundle.Skips {
			p.addAncestry(members, skipped)
		}
	}
}

func checkChannels(pkg *Package, legacy bundles.Legacy) finding.List {
	var findings finding.List
	fail := func(field, format string, args ...any) {
		findings = append(findings, legacy.Metadata.Errorf(bundles.RuleIndex, field, format, args...))
	}
	var channels, known []string
	for _, bundle := range pkg.Bundles {
		known = append(known, bundle.Name)
	}
	for i, channel := range legacy.Channels {
		field := yamlfile.Item("channels", i)
		if slices.Contains(channels, channel.Name) {
			fail(field+".name", "the channel %s is listed twice; keep one of the two", channel.Name)
		}
		if channels = append(channels, channel.Name); pkg.bundle(channel.CurrentCSV) == nil {
			fail(field+".currentCSV", "no bundle is named %s%s", channel.CurrentCSV,
				cmp.Or(finding.DidYouMean(channel.CurrentCSV, known), "; add it to bundles/, or name another"))
		}
	}
	if len(channels) == 0 {
		fail("channels", "an addon with legacy bundles needs channels; list each with its name and currentCSV")
	} else if !slices.Contains(channels, legacy.DefaultChannel) {
		fail("defaultChannel", "the default channel %s is not among channels; add it there, or name another", legacy.DefaultChannel)
	}
	return findings
}
