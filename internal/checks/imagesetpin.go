package checks

import "scoper/internal/config"

func init() {
	register(Rule{
		Name:      "imageset-pin",
		Summary:   "addonImageSetVersion is latest or null",
		Policy:    []string{"latestImagesetOnly"},
		check:     checkImagesetPin,
		enabledBy: func(policy config.AddonPolicy) bool { return policy.LatestImagesetOnly },
	})
}

func checkImagesetPin(c *checker) {
	const field = "addonImageSetVersion"
	if c.skipIfInvalid(c.Addon.File, field) {
		return
	}

	pin := c.metadata.ImagesetPin.Text
	if pin != "" && pin != "latest" {
		c.report(c.Addon.Origin, field,
			"%s is pinned to %s, which policy.latestImagesetOnly forbids; write latest", field, pin)
	}
}
