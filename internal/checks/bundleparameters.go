package checks

import (
	"cmp"
	"maps"
	"slices"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "bundle-parameters", Policy: []string{"bundleParameters"}, judge: bundleParameters,
		applies: func(p config.AddonPolicy) bool { return len(p.BundleParameters) > 0 },
		Summary: "bundleParameters holds only the site's keys, with values that fit"})
}

func bundleParameters(a *audit) {
	allowed := a.Policy.BundleParameters
	a.has("bundleParameters")
	for key, value := range a.meta.BundleParameters {
		field := yamlfile.Child("bundleParameters", key)
		switch pattern, known := allowed[key]; {
		case !a.has(field):
		case !known:
			a.fault(a.Addon.Origin, field, "%s is not in policy.bundleParameters%s", key,
				cmp.Or(finding.DidYouMean(key, slices.Sorted(maps.Keys(allowed))), "; remove it, or add it there"))
		case !matches(pattern, value):
			a.fault(a.Addon.Origin, field, "%s is %s, and policy.bundleParameters requires %s", field, yamlfile.Quote(value), pattern)
		}
	}
}
