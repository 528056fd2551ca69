package catalog

// This file builds a package as `opm index add` does: each channel's highest version is its
// head, and the channel holds what that head reaches.

import (
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// Unreached is a bundle to which no edge leads from the head of a channel that it names.
type Unreached struct {
	Bundle  *inspect.Bundle
	Channel string
	Head    *inspect.Bundle
	// WayUp is the newest bundle of the channel whose skipRange lets clusters upgrade from it
	// all the same, or nil.
	WayUp *inspect.Bundle
}

// DroppedSkip is an item of a bundle's spec.skips that the catalog does not have.
type DroppedSkip struct {
	Bundle  *inspect.Bundle
	Skipped string
}

// UpgradesFromOutside lists the steps that only a skipRange offers, each from the newest
// bundle that it leads up from.
func (a Arrangement) UpgradesFromOutside() []Upgrade {
	var upgrades []Upgrade

	// The bundles of a channel are oldest first.
	for _, u := range slices.Backward(a.Unreached) {
		isListed := slices.ContainsFunc(upgrades, func(listed Upgrade) bool { return listed.To == u.WayUp })
		if u.WayUp != nil && !isListed {
			upgrades = append(upgrades, Upgrade{From: u.Bundle, To: u.WayUp})
		}
	}

	return upgrades
}

// addPruned completes a package that has only its Bundles, and adds what is left of it.
func (a *Arrangement) addPruned(pkg *Package, mode bundles.GraphMode) {
	pkg.Bundles = a.withoutTwins(pkg.Bundles)
	if mode == bundles.Replaces {
		a.breakCycles(pkg)
	}
	if len(pkg.Bundles) == 0 {
		return
	}

	inSomeChannel := bundleSet{}
	for _, name := range pkg.declaredChannels() {
		channel := Channel{Name: name}
		if mode == bundles.Replaces {
			channel = a.prunedChannel(pkg, name)
		} else {
			channel.Entries = pkg.channelEntries(name, mode)
		}

		pkg.Channels = append(pkg.Channels, channel)
		for _, entry := range channel.Entries {
			inSomeChannel[entry.Bundle] = true
		}
	}

	a.Findings = append(a.Findings, pkg.takeDefaultChannel()...)

	pkg.Bundles = slices.DeleteFunc(pkg.Bundles, func(bundle *inspect.Bundle) bool { return !inSomeChannel[bundle] })
	a.Catalog = append(a.Catalog, pkg)
}

// breakCycles takes out each bundle that replaces one which is before it on a head's chain.
func (a *Arrangement) breakCycles(pkg *Package) {
	for _, channel := range pkg.declaredChannels() {
		chain := pkg.chainFrom(pkg.highestIn(channel))
		last := chain[len(chain)-1]
		start := slices.Index(chain, pkg.findBundle(last.Replaces))
		if start < 0 {
			continue
		}

		cause := cycleFinding("channel "+channel+" of "+pkg.Name, chain[start:])
		culprit := slices.MinFunc(chain[start:], inspect.Compare)
		a.Refused = append(a.Refused, Refusal{Bundle: culprit, Cause: cause})
		pkg.Bundles = slices.DeleteFunc(pkg.Bundles, func(bundle *inspect.Bundle) bool { return bundle == culprit })

		// That may have given any channel another head.
		a.breakCycles(pkg)

		return
	}
}

// highestIn returns the highest version that names a channel, or nil.
func (p *Package) highestIn(channel string) *inspect.Bundle {
	for _, bundle := range slices.Backward(p.Bundles) {
		if slices.Contains(bundle.Annotations.Channels, channel) {
			return bundle
		}
	}

	return nil
}

// chainFrom returns a bundle, the one that it replaces and so on, whatever channels they name.
func (p *Package) chainFrom(head *inspect.Bundle) []*inspect.Bundle {
	var chain []*inspect.Bundle
	for bundle := head; bundle != nil && !slices.Contains(chain, bundle); bundle = p.findBundle(bundle.Replaces) {
		chain = append(chain, bundle)
	}

	return chain
}

// prunedChannel returns a channel that holds its head's chain and the bundles that those
// skip. It records the others that name the channel.
func (a *Arrangement) prunedChannel(pkg *Package, name string) Channel {
	chain := pkg.chainFrom(pkg.highestIn(name))

	members := bundleSet{}
	for _, bundle := range chain {
		members[bundle] = true
		for _, skipped := range bundle.Skips {
			if found := pkg.findBundle(skipped); found != nil {
				members[found] = true
			}
		}
	}

	channel := Channel{Name: name, Entries: pkg.declaredEntries(members)}
	if channel.checkGraph(pkg.Name) != nil {
		a.dropEdgesThatBreak(channel, chain)
	}

	for _, bundle := range pkg.Bundles {
		if members[bundle] || !slices.Contains(bundle.Annotations.Channels, name) {
			continue
		}

		a.Unreached = append(a.Unreached, Unreached{
			Bundle:  bundle,
			Channel: name,
			Head:    chain[0],
			WayUp:   channel.newestCovering(bundle),
		})
	}

	return channel
}

func (c Channel) newestCovering(bundle *inspect.Bundle) *inspect.Bundle {
	for _, entry := range slices.Backward(c.Entries) {
		if bundles.SkipRangeCovers(entry.Bundle.SkipRange, bundle.Version) {
			return entry.Bundle
		}
	}

	return nil
}

// dropEdgesThatBreak makes a channel valid that `opm index add` builds and a file-based
// catalog may not have. There a chain ends before a skipped bundle, which strands all that
// is older, and nothing may supersede the head. Each dropped skip was only a shortcut.
func (a *Arrangement) dropEdgesThatBreak(c Channel, chain []*inspect.Bundle) {
	isOnChain := func(name string) bool {
		return slices.ContainsFunc(chain, func(bundle *inspect.Bundle) bool { return bundle.Name == name })
	}

	for i := range c.Entries {
		entry := &c.Entries[i]

		// To skip what it replaces anyway gave no edge.
		for _, name := range entry.Skips {
			if isOnChain(name) && name != entry.Replaces {
				a.DroppedSkips = append(a.DroppedSkips, DroppedSkip{Bundle: entry.Bundle, Skipped: name})
			}
		}

		entry.Skips = slices.DeleteFunc(slices.Clone(entry.Skips), isOnChain)
		if entry.Replaces == chain[0].Name {
			entry.Replaces = ""
		}
	}
}

// takeDefaultChannel sets the default channel. If the newest bundle that names one is wrong
// about it, that bundle's error is returned, and a channel that exists takes its place.
func (p *Package) takeDefaultChannel() finding.List {
	channel, findings := p.chooseDefaultChannel()
	p.DefaultChannel = channel
	if !findings.Failed() {
		return findings
	}

	known := p.declaredChannels()
	p.DefaultChannel = p.Bundles[len(p.Bundles)-1].Annotations.Channels[0]
	for _, bundle := range p.Bundles {
		if slices.Contains(known, bundle.Annotations.DefaultChannel) {
			p.DefaultChannel = bundle.Annotations.DefaultChannel
		}
	}

	return findings
}
