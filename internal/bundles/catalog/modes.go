package catalog

import (
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
)

func (p *Package) entries(channel string, mode bundles.GraphMode) []Entry {
	var members []*inspect.Bundle
	for _, bundle := range p.Bundles {
		if slices.Contains(bundle.Annotations.Channels, channel) {
			members = append(members, bundle)
		}
	}
	switch mode {
	case bundles.Semver:
		return bySemver(members)
	case bundles.SkipPatch:
		return bySkippingPatches(members)
	}
	return p.asDeclared(p.bridged(members))
}

// asDeclared gives the members the edges that their CSVs declare.
func (p *Package) asDeclared(members map[*inspect.Bundle]bool) []Entry {
	var entries []Entry
	for _, bundle := range p.Bundles {
		if members[bundle] {
			entries = append(entries, Entry{bundle, bundle.Replaces, bundle.Skips})
		}
	}
	return entries
}

// bridged adds the bundles of other channels through which one member replaces
// another. opm index add did so, and released bundles rely on it.
func (p *Package) bridged(members []*inspect.Bundle) map[*inspect.Bundle]bool {
	in := map[*inspect.Bundle]bool{}
	skipped := map[string]bool{}
	for _, member := range members {
		in[member] = true
		for _, name := range member.Skips {
			skipped[name] = true
		}
	}
	for _, member := range members {
		var between []*inspect.Bundle
		next := p.bundle(member.Replaces)
		for next != nil && !in[next] && !slices.Contains(between, next) {
			between, next = append(between, next), p.bundle(next.Replaces)
		}
		// A member that is skipped needs no bridge.
		if in[next] && !skipped[next.Name] {
			for _, bundle := range between {
				in[bundle] = true
			}
		}
	}
	return in
}

func bySemver(members []*inspect.Bundle) []Entry {
	entries := make([]Entry, len(members))
	for i, bundle := range members {
		if entries[i].Bundle = bundle; i > 0 {
			entries[i].Replaces = members[i-1].Name
		}
	}
	return entries
}

// bySkippingPatches lets the last patch of each minor version skip the earlier
// ones, and replace the last patch of the minor version before.
func bySkippingPatches(members []*inspect.Bundle) []Entry {
	entries := make([]Entry, len(members))
	var previous string
	var patches []string
	for i, bundle := range members {
		entries[i].Bundle = bundle
		if next := i + 1; next < len(members) && members[next].Version.Major == bundle.Version.Major && members[next].Version.Minor == bundle.Version.Minor {
			patches = append(patches, bundle.Name)
			continue
		}
		entries[i].Replaces, entries[i].Skips = previous, patches
		previous, patches = bundle.Name, nil
	}
	return entries
}
