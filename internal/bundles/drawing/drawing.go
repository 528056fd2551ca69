// Package drawing draws what a change does to upgrade graphs, as Mermaid flowcharts.
//
// [Changes] lays the two revisions of each channel over each other, which gives an
// overlay: nodes and edges that each know on which revisions they exist. An excerpt is
// the part of it that fits a small picture. Nothing here requires a valid graph.
package drawing

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/format/words"
	"scoper/internal/graph"
)

const (
	// maxChanges is how many changed edges a picture shows.
	maxChanges = 8
	// maxBytes leaves room for a second diagram in the 2,000 characters that GitLab draws unasked.
	maxBytes = 1500
)

// Changes returns a picture for each channel whose bundles or edges differ, by package and
// channel. Channels of one package that change alike share a picture. Either catalog may
// be empty. Of their bundles only the olm.package property is read, and they may have none.
func Changes(before, after declcfg.DeclarativeConfig) []graph.Picture {
	entriesBefore := entriesByChannel(before)
	entriesAfter := entriesByChannel(after)
	versions := declaredVersions(slices.Concat(before.Bundles, after.Bundles))

	channels := slices.AppendSeq(slices.Collect(maps.Keys(entriesBefore)), maps.Keys(entriesAfter))
	slices.SortFunc(channels, func(a, b channelID) int {
		return cmp.Or(strings.Compare(a.pkg, b.pkg), strings.Compare(a.name, b.name))
	})

	var groups []alike
	for _, id := range slices.Compact(channels) {
		channel := newOverlay(id, entriesBefore[id], entriesAfter[id], versions[id.pkg])
		if !channel.hasChanged() {
			continue
		}

		i := slices.IndexFunc(groups, func(group alike) bool { return group[0].changesLike(channel) })
		if i < 0 {
			groups = append(groups, alike{channel})
		} else {
			groups[i] = append(groups[i], channel)
		}
	}

	var pictures []graph.Picture
	for _, group := range groups {
		pictures = append(pictures, graph.Picture{Caption: group.caption(after.Packages), Mermaid: group.draw()})
	}

	return pictures
}

type channelID struct {
	pkg  string
	name string
}

// entriesByChannel joins the entries of a channel that is declared twice.
func entriesByChannel(catalog declcfg.DeclarativeConfig) map[channelID][]declcfg.ChannelEntry {
	entries := map[channelID][]declcfg.ChannelEntry{}
	for _, channel := range catalog.Channels {
		id := channelID{pkg: channel.Package, name: channel.Name}
		entries[id] = append(entries[id], channel.Entries...)
	}

	return entries
}

// alike is one or more channels with the same change. What has not changed may differ.
type alike []*overlay

// caption returns words such as "Channels `fast` and `stable` (default) of `cedar`".
func (a alike) caption(packages []declcfg.Package) string {
	var names []string
	for _, channel := range a {
		isDefault := slices.ContainsFunc(packages, func(p declcfg.Package) bool {
			return p.Name == channel.pkg && p.DefaultChannel == channel.name
		})

		var notes []string
		if channel.exists.hasChanged() {
			notes = append(notes, channel.exists.String())
		}
		if isDefault {
			notes = append(notes, "default")
		}

		name := "`" + channel.name + "`"
		if len(notes) > 0 {
			name += " (" + strings.Join(notes, ", ") + ")"
		}
		names = append(names, name)
	}

	noun := "Channel"
	if len(a) > 1 {
		noun = "Channels"
	}

	return noun + " " + words.Join(names, "and") + " of `" + a[0].pkg + "`"
}

// draw shows fewer changes where long names would make the flowchart too long.
func (a alike) draw() string {
	for limit := maxChanges; ; limit-- {
		text := newExcerpt(a, limit).mermaid()
		if len(text) <= maxBytes || limit == 1 {
			return text
		}
	}
}
