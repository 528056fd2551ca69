package checks

import (
	"maps"
	"slices"

	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:      "bundle-parameters",
		Summary:   "bundleParameters holds only the site's keys, with values that fit",
		Policy:    []string{"bundleParameters"},
		check:     checkBundleParameters,
		enabledBy: func(policy config.AddonPolicy) bool { return len(policy.BundleParameters) > 0 },
	})
}

func checkBundleParameters(c *checker) {
	// The rule is incomplete if any parameter is invalid, but it checks the others.
	c.skipIfInvalid(c.Addon.File, "bundleParameters")

	patterns := c.Policy.BundleParameters
	for key, value := range c.metadata.BundleParameters {
		field := yamlfile.Child("bundleParameters", key)
		if c.skipIfInvalid(c.Addon.File, field) {
			continue
		}

		pattern, allowed := patterns[key]
		if !allowed {
			hint := didYouMeanOr(key, slices.Sorted(maps.Keys(patterns)), "remove it, or add it there")
			c.report(c.Addon.Origin, field, "%s is not in policy.bundleParameters%s", key, hint)
			continue
		}

		if !matchesPolicy(pattern, value) {
			c.report(c.Addon.Origin, field, "%s is %s, and policy.bundleParameters requires %s",
				field, yamlfile.Quote(value), pattern)
		}
	}
}
