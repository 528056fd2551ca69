package checks

import (
	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:      "image-location",
		Summary:   "Images are where the site keeps them",
		Policy:    []string{"quayRepoPattern", "testHarnessPattern", "indexImagePattern"},
		check:     checkImageLocations,
		enabledBy: hasImagePattern,
	})
}

func hasImagePattern(policy config.AddonPolicy) bool {
	return policy.QuayRepoPattern != "" || policy.TestHarnessPattern != "" || policy.IndexImagePattern != ""
}

// imagePolicy is a key under policy, and the pattern that the site gives it.
type imagePolicy struct {
	key     string
	pattern string
}

func checkImageLocations(c *checker) {
	quayRepo := imagePolicy{key: "quayRepoPattern", pattern: c.Policy.QuayRepoPattern}
	testHarness := imagePolicy{key: "testHarnessPattern", pattern: c.Policy.TestHarnessPattern}
	index := imagePolicy{key: "indexImagePattern", pattern: c.Policy.IndexImagePattern}

	checkImageLocation(c, c.Addon.File, "quayRepo", c.metadata.QuayRepo, quayRepo)
	checkImageLocation(c, c.Addon.File, "testHarness", c.metadata.TestHarness, testHarness)
	checkImageLocation(c, c.Addon.File, indexImageField, c.metadata.IndexImage, index)
	for _, imageset := range c.Addon.Imagesets {
		checkImageLocation(c, imageset.File, indexImageField, imageset.IndexImage, index)
		checkImageLocation(c, imageset.File, "packageImage", imageset.PackageImage, index)
	}
}

// checkImageLocation checks the image in a field against a pattern, if both are set.
func checkImageLocation(c *checker, file addon.File, field, image string, policy imagePolicy) {
	if policy.pattern == "" {
		return
	}
	if c.skipIfInvalid(file, field) {
		return
	}

	if image != "" && !matchesPolicy(policy.pattern, image) {
		c.report(file.Origin, field, "%s is %s, and policy.%s requires %s; move the image",
			field, yamlfile.Quote(image), policy.key, policy.pattern)
	}
}
