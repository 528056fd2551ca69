package checks

import (
	"cmp"
	"slices"
	"strconv"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:    "starting-csv",
		Group:   CSV,
		Summary: "startingCSV is the name of a CSV that the pinned index has in defaultChannel",
		check:   checkStartingCSV,
	})
}

const startingCSVField = "startingCSV"

func checkStartingCSV(c *checker) {
	name := c.metadata.StartingCSV
	if name == "" || c.skipIfInvalid(c.Addon.File, startingCSVField, operatorNameField, "defaultChannel") {
		return
	}

	all := c.bundlesInCatalog()
	readable := c.readableBundles(all)
	names := namesOf(readable, func(bundle bundles.Facts) string { return bundle.Name })

	switch {
	case slices.Contains(names, name):
		if len(readable) == len(all) {
			checkStartingChannel(c, name, all)
		}
	case !c.mayNameCSV(name):
		c.report(c.Addon.Origin, startingCSVField,
			"startingCSV is %s, which is not the name of a CSV of this operator; write %s.v<version>, or remove it",
			yamlfile.Quote(name), c.metadata.OperatorName)
	case len(all) > 0 && len(readable) == len(all):
		slices.Reverse(names)
		c.report(c.Addon.Origin, startingCSVField,
			"startingCSV is %s, and the index has no such CSV, so no new cluster could install the addon; "+
				"remove it, or name one of %s", name, shortList(names))
	}
}

// bundlesInCatalog prefers the index image that the addon pins. The bundles of this
// repository may be releases ahead of it, and only stand in for one that cannot be read.
func (c *checker) bundlesInCatalog() []bundles.Facts {
	if c.Addon.HasFlatBundles || c.usesIndexImage() {
		return c.operatorBundles()
	}

	index := c.indexImage()
	if pinned := index.packages[c.metadata.OperatorName]; len(pinned) > 0 {
		return pinned
	}

	if len(c.Bundles) > 0 {
		c.skip("it was compared with the bundles here, and not with the index image: " +
			cmp.Or(index.skipReason, "that has no package "+strconv.Quote(c.metadata.OperatorName)))
	}
	return c.Bundles
}

// mayNameCSV reports whether a name has the form of those of the operator's CSVs. That
// can be told without the index.
func (c *checker) mayNameCSV(name string) bool {
	// A site that excuses operator-name has CSVs which are called otherwise.
	isOfOperatorName := func(known finding.Known) bool { return known.Check == ruleOperatorName }
	hasOwnNames := c.RuleSettings.Off(ruleOperatorName) || slices.ContainsFunc(c.RuleSettings.Baseline, isOfOperatorName)
	hasPrefix := hasOwnNames || operatorOfCSV(name) == c.metadata.OperatorName

	return hasPrefix && dnsSubdomain.accepts(name) && bundles.VersionInName(name) != ""
}

// checkStartingChannel checks that the Subscription's channel holds the named bundle.
func checkStartingChannel(c *checker, name string, all []bundles.Facts) {
	channel := c.metadata.DefaultChannel

	// An empty channel is for default-channel and legacy-channels to report.
	members := c.channelMembers(channel, all)
	if len(members) > 0 && !members[name] {
		c.report(c.Addon.Origin, startingCSVField,
			"startingCSV is %s, and the channel %s does not hold it, so no new cluster could install the addon; "+
				"remove it, or name a CSV of that channel", name, channel)
	}
}

// channelMembers returns the names of the bundles that are declared to be in a channel,
// and of all that those replace or skip, which may join it.
func (c *checker) channelMembers(channel string, all []bundles.Facts) map[string]bool {
	var pending []string
	byName := map[string]bundles.Facts{}

	for _, bundle := range all {
		byName[bundle.Name] = bundle
		if bundle.Annotations != nil && slices.Contains(bundle.Annotations.Channels, channel) {
			pending = append(pending, bundle.Name)
		}
	}
	for _, listed := range c.metadata.Channels {
		if c.Addon.HasFlatBundles && listed.Name == channel {
			pending = append(pending, listed.CurrentCSV)
		}
	}

	members := map[string]bool{}
	for len(pending) > 0 {
		bundle, exists := byName[pending[0]]
		pending = pending[1:]

		if exists && !members[bundle.Name] {
			members[bundle.Name] = true
			pending = append(pending, bundle.Replaces)
			pending = append(pending, bundle.Skips...)
		}
	}
	return members
}
