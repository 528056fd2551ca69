package checks

import (
	"cmp"
	"slices"
	"strings"

	"scoper/internal/bundles"
)

func init() {
	register(Rule{Name: "default-channel", Alias: "AM0001", Group: CSV, Policy: []string{"channels"}, judge: defaultChannel,
		Summary: "defaultChannel is among channels, and is a channel and the default channel of the newest bundle"})
}

// impliedChannel is the default channel of a bundle that names none.
const impliedChannel = "alpha"

func defaultChannel(a *audit) {
	const field = "defaultChannel"
	if !a.has(field) {
		return
	}
	channel := a.meta.DefaultChannel
	var listed []string
	if a.has("channels") {
		for _, c := range a.meta.Channels {
			listed = append(listed, c.Name)
		}
	}
	switch allowed := a.Policy.Channels; {
	case len(allowed) > 0 && !slices.Contains(allowed, channel):
		a.fault(a.Addon.Origin, field, "defaultChannel is %s, and policy.channels allows only %s", channel, strings.Join(allowed, ", "))
	case len(listed) > 0 && !slices.Contains(listed, channel):
		a.fault(a.Addon.Origin, field, "defaultChannel is %s, and channels lists only %s; add it there, or name one of those", channel, few(listed))
	case !a.Addon.Legacy:
		if head, ok := a.head(); ok {
			headChannels(a, head, channel)
		}
	}
}

func headChannels(a *audit, head bundles.Facts, channel string) {
	const field = "defaultChannel"
	switch notes := head.Annotations; {
	case notes == nil || len(notes.Channels) == 0:
		a.skip("the channels of " + head.Name + " cannot be read")
	case !slices.Contains(notes.Channels, channel):
		a.fault(a.Addon.Origin, field, "defaultChannel is %s, and the newest bundle is only in %s; name one of its channels, or add it to this one", channel, few(notes.Channels))
	case cmp.Or(notes.DefaultChannel, impliedChannel) == channel:
	case notes.DefaultChannel == "":
		a.bundleFault(head, notes.Origin, bundles.AnnotationField(bundles.DefaultChannelKey),
			"the bundle names no default channel, which stands for %s, and the defaultChannel of %s is %s; add %s: %[3]s",
			impliedChannel, a.Addon.ID(), channel, bundles.DefaultChannelKey)
	default:
		a.fault(a.Addon.Origin, field, "defaultChannel is %s, and the default channel of the newest bundle is %s; make them agree", channel, notes.DefaultChannel)
	}
}
