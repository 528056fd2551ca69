package fbc

import (
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
)

// Upgrades lists the steps to each bundle of each channel. A step that several channels
// offer is listed once, and one whose bundles were not both read is not listed.
func (c Catalog) Upgrades() []catalog.Upgrade {
	var upgrades []catalog.Upgrade

	for _, channel := range c.Config.Channels {
		var previous *Bundle

		for _, entry := range c.inVersionOrder(channel) {
			to := c.find(channel.Package, entry.Name)

			for _, from := range predecessors(entry, c.find(channel.Package, entry.Replaces), previous) {
				if to == nil || to.Source == nil || from.Source == nil {
					continue
				}

				upgrade := catalog.Upgrade{From: from.Source, To: to.Source}
				if !slices.Contains(upgrades, upgrade) {
					upgrades = append(upgrades, upgrade)
				}
			}

			previous = to
		}
	}

	return upgrades
}

// predecessors returns the bundles from which most clusters come to an entry: the one that it
// replaces, and the version before it if it skips that or replaces none. Either may be nil.
func predecessors(entry declcfg.ChannelEntry, replaced, previous *Bundle) []*Bundle {
	var all []*Bundle
	if replaced != nil {
		all = append(all, replaced)
	}
	if previous == nil {
		return all
	}

	isSkipped := slices.Contains(entry.Skips, previous.Name) || bundles.SkipRangeCovers(entry.SkipRange, previous.version())
	if isSkipped || replaced == nil {
		all = append(all, previous)
	}

	return all
}
