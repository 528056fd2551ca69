package kinds

// This file finds the versions that a change takes out of a channel, other than by removing
// their bundles.

import (
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/shipping"
	"scoper/internal/graph"
)

// strandedBy returns the hazards of a catalog or an index that is on both revisions. It reads
// the bundles only for the rare changes that need it.
func strandedBy(change graph.Change) []string {
	base, head := graphInputsOfBoth(change)
	before := base.Contents
	after := head.Contents

	if before.Template != nil && after.Template != nil && before.Template.Type == after.Template.Type {
		if before.Template.Content == nil || after.Template.Content == nil {
			return nil
		}

		return shipping.Hazards(shipping.ChannelsOf(before.Template), shipping.ChannelsOf(after.Template), after.Template.Origin.Path)
	}

	// A strict index fails where a version is stranded. One that moves on to a newer version
	// of OpenShift is another catalog.
	isAsDeclared := after.HasEdgesOfBundles() && !after.Prunes
	isStrict := head.Flat != nil || isAsDeclared
	movesOn := !before.OpenShift.IsZero() && before.OpenShift != after.OpenShift
	if isStrict || movesOn || onlyAddsBundles(before, after) {
		return nil
	}

	released, isKnownBefore := channelsOf(before, head)
	proposed, isKnownAfter := channelsOf(after, head)
	if !isKnownBefore || !isKnownAfter {
		return nil
	}

	if before.HasEdgesOfBundles() && after.HasEdgesOfBundles() {
		forgetRemovedBundles(released, before, releasedBy(change.After).sources)
	}

	return shipping.Hazards(released, proposed, after.Dir)
}

// onlyAddsBundles reports whether the graph can lose a version only to a new head, of which
// the target itself warns.
func onlyAddsBundles(before, after bundles.Contents) bool {
	if !before.HasEdgesOfBundles() || !after.HasEdgesOfBundles() {
		return graph.Digest(before) == graph.Digest(after)
	}

	// An index that gets its first version of OpenShift loses the bundles for older ones on purpose.
	if before.OpenShift != after.OpenShift {
		return true
	}

	kept := map[string]bool{}
	for _, bundle := range after.Bundles {
		kept[bundle.Hash()] = true
	}

	isLost := func(bundle bundles.Bundle) bool { return !kept[bundle.Hash()] }

	return before.Graph == after.Graph && !slices.ContainsFunc(before.Bundles, isLost)
}

// channelsOf reports false if the graph is not known, as when the target is going to fail.
func channelsOf(contents bundles.Contents, head *graphInputs) (shipping.Channels, bool) {
	sketch, err := images.SketchOf(head.tree.Context(), head.library(), contents, nil)

	channels := shipping.Channels{}
	for _, channel := range sketch.Config.Channels {
		channels[channel.Name] = append(channels[channel.Name], channel.Entries...)
	}

	return channels, err == nil && len(head.Errors) == 0 && len(channels) > 0
}

// forgetRemovedBundles takes out the entries whose folders are gone, since bundles.Hazards
// speaks of those.
func forgetRemovedBundles(released shipping.Channels, before bundles.Contents, remaining []bundles.Source) {
	for _, bundle := range before.Bundles {
		if hasFolderOf(remaining, bundle.Source) {
			continue
		}

		name := bundle.CSVName()
		for channel, entries := range released {
			released[channel] = slices.DeleteFunc(entries, func(entry declcfg.ChannelEntry) bool { return entry.Name == name })
		}
	}
}
