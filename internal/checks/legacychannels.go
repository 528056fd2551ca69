package checks

import "slices"

func init() {
	register(Rule{
		Name:    "legacy-channels",
		Group:   CSV,
		Summary: "An addon with flat bundles lists its channels, and each currentCSV is one of those bundles",
		check:   checkFlatChannels,
	})
}

func checkFlatChannels(c *checker) {
	if !c.Addon.HasFlatBundles {
		return
	}
	if c.skipIfInvalid(c.Addon.File, "channels", "operatorName") {
		return
	}

	if len(c.metadata.Channels) == 0 {
		c.report(c.Addon.Origin, "channels",
			"channels is missing, and flat bundles need it; list each channel with its name and currentCSV")
	}

	// A CSV that cannot be read may be the one that a channel names.
	readable := c.readableBundles(c.Bundles)
	if len(readable) < len(c.Bundles) {
		return
	}
	var csvNames []string
	for _, bundle := range readable {
		csvNames = append(csvNames, bundle.Name)
	}

	for i, channel := range c.metadata.Channels {
		current := channel.CurrentCSV
		// The CSV of another operator is for operator-name to report.
		if !isCSVOf(c.metadata.OperatorName, current) {
			continue
		}

		if !slices.Contains(csvNames, current) {
			hint := didYouMeanOr(current, csvNames, "add the bundle, or name another")
			c.report(c.Addon.Origin, itemField("channels", i, "currentCSV"),
				"no CSV in bundles/ is named %s%s", current, hint)
		}
	}
}
