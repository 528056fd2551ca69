package checks

import "scoper/internal/config"

func init() {
	register(Rule{Name: "imageset-pin", Policy: []string{"latestImagesetOnly"}, judge: imagesetPin,
		applies: func(p config.AddonPolicy) bool { return p.LatestImagesetOnly },
		Summary: "addonImageSetVersion is latest or null"})
}

func imagesetPin(a *audit) {
	const field = "addonImageSetVersion"
	if pin := a.meta.ImagesetPin.Text; a.has(field) && pin != "" && pin != "latest" {
		a.fault(a.Addon.Origin, field, "%s is pinned to %s, which policy.latestImagesetOnly forbids; write latest", field, pin)
	}
}
