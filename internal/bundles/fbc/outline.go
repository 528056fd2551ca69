package fbc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/finding"
)

// Outline returns the upgrade graphs as indented lines, to be read in a diff. A channel's
// newest bundle comes first, so a release changes lines that stand close to its name.
func (c Catalog) Outline() string {
	var lines []string

	byName := func(a, b declcfg.Package) int { return cmp.Compare(a.Name, b.Name) }
	for _, pkg := range slices.SortedStableFunc(slices.Values(c.Config.Packages), byName) {
		lines = append(lines, "package "+pkg.Name, "  default channel: "+pkg.DefaultChannel)
		lines = append(lines, c.deprecationLines(pkg.Name)...)

		for _, channel := range c.channelsOf(pkg.Name) {
			entries := c.inVersionOrder(channel)
			slices.Reverse(entries)

			lines = append(lines, "  channel "+channel.Name, "    "+describeHeads(entries))
			for _, entry := range entries {
				lines = append(lines, entryLines(entry)...)
			}
		}
	}

	var text strings.Builder
	for _, line := range lines {
		text.WriteString(finding.Printable(line) + "\n")
	}

	return text.String()
}

// channelsOf returns the channels of a package, in name order.
func (c Catalog) channelsOf(packageName string) []declcfg.Channel {
	channels := slices.DeleteFunc(slices.Clone(c.Config.Channels), func(channel declcfg.Channel) bool {
		return channel.Package != packageName
	})
	slices.SortStableFunc(channels, func(a, b declcfg.Channel) int { return cmp.Compare(a.Name, b.Name) })

	return channels
}

func (c Catalog) deprecationLines(packageName string) []string {
	var lines []string

	for _, deprecation := range c.Config.Deprecations {
		if deprecation.Package != packageName {
			continue
		}
		for _, entry := range deprecation.Entries {
			lines = append(lines, "  deprecated: "+describeReference(entry.Reference))
		}
	}
	slices.Sort(lines)

	return lines
}

// describeReference gives "the package", "the channel stable" or "the bundle cedar.v1.0.0".
func describeReference(reference declcfg.PackageScopedReference) string {
	return strings.TrimSpace("the " + strings.TrimPrefix(reference.Schema, "olm.") + " " + reference.Name)
}

// describeHeads names a channel's head, or says why OLM would find none.
func describeHeads(entries []declcfg.ChannelEntry) string {
	superseded := map[string]bool{}
	for _, entry := range entries {
		superseded[entry.Replaces] = true
		for _, name := range entry.Skips {
			superseded[name] = true
		}
	}

	var heads []string
	for _, entry := range entries {
		if !superseded[entry.Name] {
			heads = append(heads, entry.Name)
		}
	}

	switch {
	case len(entries) == 0:
		return "head: none, because it is empty"
	case len(heads) == 0:
		return "head: none, because its bundles replace each other"
	case len(heads) == 1:
		return "head: " + heads[0]
	default:
		return fmt.Sprintf("heads: %s (a channel must have one)", strings.Join(heads, ", "))
	}
}

// entryLines gives a line for the bundle, and one for each edge that leads to it.
func entryLines(entry declcfg.ChannelEntry) []string {
	lines := []string{"    " + entry.Name}
	for _, edge := range describeEdges(entry) {
		lines = append(lines, "      "+edge)
	}

	return lines
}

func describeEdges(entry declcfg.ChannelEntry) []string {
	var edges []string

	if entry.Replaces != "" {
		edges = append(edges, "replaces "+entry.Replaces)
	}
	for _, name := range slices.Sorted(slices.Values(entry.Skips)) {
		edges = append(edges, "skips "+name)
	}
	if entry.SkipRange != "" {
		edges = append(edges, "skipRange "+entry.SkipRange)
	}

	return edges
}

// Places says where a bundle stands in each channel that holds it, one line for each.
func (c Catalog) Places(name string) []string {
	var lines []string

	for _, channel := range c.Config.Channels {
		for _, entry := range channel.Entries {
			if entry.Name != name {
				continue
			}

			line := name + " is in the channel " + channel.Name
			for _, edge := range describeEdges(entry) {
				line += ", " + strings.TrimSpace(edge)
			}
			lines = append(lines, line+"; "+describeHeads(channel.Entries))
		}
	}

	return lines
}
