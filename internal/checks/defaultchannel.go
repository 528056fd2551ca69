package checks

import (
	"cmp"
	"slices"
	"strings"

	"scoper/internal/bundles"
)

func init() {
	register(Rule{
		Name:    "default-channel",
		Alias:   "AM0001",
		Group:   CSV,
		Summary: "defaultChannel is among channels, and is a channel and the default channel of the newest bundle",
		Policy:  []string{"channels"},
		check:   checkDefaultChannel,
	})
}

const defaultChannelField = "defaultChannel"

// impliedChannel is the default channel of a bundle that names none.
const impliedChannel = "alpha"

// checkDefaultChannel compares defaultChannel with the policy, with the channels
// of addon.yaml, and with the newest bundle. It stops at the first problem.
func checkDefaultChannel(c *checker) {
	if c.skipIfInvalid(c.Addon.File, defaultChannelField) {
		return
	}
	channel := c.metadata.DefaultChannel
	listed := listedChannels(c)

	allowed := c.Policy.Channels
	if len(allowed) > 0 && !slices.Contains(allowed, channel) {
		c.report(c.Addon.Origin, defaultChannelField,
			"defaultChannel is %s, and policy.channels allows only %s", channel, strings.Join(allowed, ", "))
		return
	}

	if len(listed) > 0 && !slices.Contains(listed, channel) {
		c.report(c.Addon.Origin, defaultChannelField,
			"defaultChannel is %s, and channels lists only %s; add it there, or name one of those",
			channel, shortList(listed))
		return
	}

	// Flat bundles have no annotations, and so no channels of their own.
	if c.Addon.HasFlatBundles {
		return
	}
	if newest, ok := c.newestBundle(); ok {
		checkNewestBundleChannels(c, newest, channel)
	}
}

// listedChannels returns the names under channels in addon.yaml. If those are not
// valid, it records a skip and returns none.
func listedChannels(c *checker) []string {
	if c.skipIfInvalid(c.Addon.File, "channels") {
		return nil
	}

	var names []string
	for _, channel := range c.metadata.Channels {
		names = append(names, channel.Name)
	}
	return names
}

// checkNewestBundleChannels checks that the newest bundle is in the addon's default
// channel, and has that as its own default.
func checkNewestBundleChannels(c *checker, newest bundles.Facts, channel string) {
	annotations := newest.Annotations
	if annotations == nil || len(annotations.Channels) == 0 {
		c.skip("the channels of " + newest.Name + " cannot be read")
		return
	}

	if !slices.Contains(annotations.Channels, channel) {
		c.report(c.Addon.Origin, defaultChannelField,
			"defaultChannel is %s, and the newest bundle is only in %s; "+
				"name one of its channels, or add it to this one",
			channel, shortList(annotations.Channels))
		return
	}

	bundleDefault := cmp.Or(annotations.DefaultChannel, impliedChannel)
	if bundleDefault == channel {
		return
	}
	if annotations.DefaultChannel == "" {
		c.reportInBundle(newest, annotations.Origin, bundles.AnnotationField(bundles.DefaultChannelKey),
			"the bundle names no default channel, which stands for %s, and the defaultChannel of %s is %s; "+
				"add %s: %s",
			impliedChannel, c.Addon.ID(), channel, bundles.DefaultChannelKey, channel)
		return
	}
	c.report(c.Addon.Origin, defaultChannelField,
		"defaultChannel is %s, and the default channel of the newest bundle is %s; make them agree",
		channel, bundleDefault)
}
