package shipping

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/bundles"
	"scoper/internal/format/words"
)

// Channels holds the entries of each of an operator's channels, by the channel's name.
type Channels map[string][]declcfg.ChannelEntry

// Hazards says, in sentences, which released versions a change leaves without an upgrade.
// place names the template or the operator.
func Hazards(released, proposed Channels, place string) []string {
	var hazards []string

	for _, channel := range slices.Sorted(maps.Keys(released)) {
		var stranded []string
		for _, entry := range released[channel] {
			if !holdsOrLeadsUpFrom(proposed[channel], entry.Name) {
				stranded = append(stranded, entry.Name)
			}
		}
		if len(stranded) == 0 {
			continue
		}

		hazards = append(hazards, fmt.Sprintf(
			"This takes %s out of the channel %s in %s, and nothing that stays replaces or skips such a version. "+
				"Clusters that run one are stranded and never upgrade.",
			words.JoinFew(stranded), channel, place))
	}

	return hazards
}

// ChannelsOf returns a basic template's channels, or a semver template's tiers, and reads no
// bundle. A tier's entries have no edges, since those lead only from the bundles that it holds.
func ChannelsOf(template *bundles.CatalogTemplate) Channels {
	l := listingOf(template.Content)

	channels := Channels{}
	for _, object := range l.Entries {
		if object.Schema == declcfg.SchemaChannel {
			channels[object.Name] = object.Entries
		}
	}

	// Another image of the same bundle takes nothing away.
	folderNames := map[string]string{}
	for _, image := range template.Images {
		if image.Folder != "" {
			folderNames[image.Image] = path.Base(image.Folder)
		}
	}

	for _, tier := range tierNames {
		for _, bundle := range l.Named(tier).Bundles {
			name := cmp.Or(folderNames[bundle.Image], bundle.Image)
			channels[tier] = append(channels[tier], declcfg.ChannelEntry{Name: name})
		}
	}

	return channels
}

// holdsOrLeadsUpFrom reports whether a channel has the named bundle, or an upgrade from it.
func holdsOrLeadsUpFrom(channel []declcfg.ChannelEntry, name string) bool {
	version, versionErr := semver.Parse(bundles.VersionInName(name))

	return slices.ContainsFunc(channel, func(entry declcfg.ChannelEntry) bool {
		if entry.Name == name || entry.Replaces == name || slices.Contains(entry.Skips, name) {
			return true
		}

		return versionErr == nil && bundles.SkipRangeCovers(entry.SkipRange, version)
	})
}
