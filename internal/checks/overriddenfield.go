package checks

import "scoper/internal/finding"

func init() {
	register(Rule{Name: "overridden-field", Severity: finding.Warning, judge: overriddenField,
		Summary: "No field is set beside another that takes its place, as indexImage beside addonImageSetVersion"})
}

func overriddenField(a *audit) {
	ignored := func(l layer, both bool, field, winner string) {
		if both {
			a.fault(l.Origin, field, "%s has no effect beside %s; remove one of the two", field, winner)
		}
	}
	m, own := a.meta, a.metadataLayer()
	ignored(own, m.IndexImage != "" && m.ImagesetPin.Present, indexField, "addonImageSetVersion")
	ignored(own, m.Monitoring != nil && m.MetricsFederation != nil, "monitoring", "metricsFederation")
	for _, l := range a.layers() {
		ignored(l, l.SubscriptionConfig != nil && len(l.Config.Env) > 0, "subscriptionConfig", "config.env")
	}
}
