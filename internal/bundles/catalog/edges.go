package catalog

import (
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
)

// channelEntries returns the entries of a channel, with the edges that mode gives them.
func (p *Package) channelEntries(channel string, mode bundles.GraphMode) []Entry {
	var members []*inspect.Bundle
	for _, bundle := range p.Bundles {
		if slices.Contains(bundle.Annotations.Channels, channel) {
			members = append(members, bundle)
		}
	}

	switch mode {
	case bundles.Semver:
		return semverEntries(members)
	case bundles.SkipPatch:
		return skipPatchEntries(members)
	default:
		return p.declaredEntries(p.withGapsFilled(members))
	}
}

// declaredEntries gives the members the edges that their CSVs declare.
func (p *Package) declaredEntries(members bundleSet) []Entry {
	var entries []Entry
	for _, bundle := range p.Bundles {
		if members[bundle] {
			entries = append(entries, Entry{
				Bundle:   bundle,
				Replaces: bundle.Replaces,
				Skips:    bundle.Skips,
			})
		}
	}
	return entries
}

// withGapsFilled returns the members of a channel, and the bundles of other
// channels through which one member replaces another. If 1.2 replaces 1.1, which
// replaces 1.0, then a channel with 1.2 and 1.0 gets 1.1 too. opm index add did
// so, and released bundles rely on it.
func (p *Package) withGapsFilled(members []*inspect.Bundle) bundleSet {
	inChannel := bundleSet{}
	skipped := map[string]bool{}
	for _, member := range members {
		inChannel[member] = true
		for _, name := range member.Skips {
			skipped[name] = true
		}
	}

	for _, member := range members {
		// Follow replaces until it ends, loops or comes back into the channel.
		var gap []*inspect.Bundle
		older := p.findBundle(member.Replaces)
		for older != nil && !inChannel[older] && !slices.Contains(gap, older) {
			gap = append(gap, older)
			older = p.findBundle(older.Replaces)
		}

		// A member that is skipped can upgrade without the bundles of the gap.
		cameBack := older != nil && inChannel[older]
		if cameBack && !skipped[older.Name] {
			for _, bundle := range gap {
				inChannel[bundle] = true
			}
		}
	}
	return inChannel
}

// semverEntries lets each member replace the one before it. members are oldest first.
func semverEntries(members []*inspect.Bundle) []Entry {
	entries := make([]Entry, len(members))
	previous := ""
	for i, bundle := range members {
		entries[i] = Entry{Bundle: bundle, Replaces: previous}
		previous = bundle.Name
	}
	return entries
}

// skipPatchEntries lets the last patch of each minor version skip the earlier
// ones, and replace the last patch of the minor version before. members are
// oldest first.
func skipPatchEntries(members []*inspect.Bundle) []Entry {
	entries := make([]Entry, len(members))
	var lastOfPreviousMinor string
	var earlierPatches []string
	for i, bundle := range members {
		hasLaterPatch := i+1 < len(members) && sameMinorVersion(bundle, members[i+1])
		if hasLaterPatch {
			entries[i] = Entry{Bundle: bundle}
			earlierPatches = append(earlierPatches, bundle.Name)
			continue
		}

		entries[i] = Entry{Bundle: bundle, Replaces: lastOfPreviousMinor, Skips: earlierPatches}
		lastOfPreviousMinor = bundle.Name
		earlierPatches = nil
	}
	return entries
}

func sameMinorVersion(a, b *inspect.Bundle) bool {
	return a.Version.Major == b.Version.Major && a.Version.Minor == b.Version.Minor
}
