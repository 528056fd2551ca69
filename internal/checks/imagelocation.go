package checks

import (
	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "image-location", Policy: []string{"quayRepoPattern", "testHarnessPattern", "indexImagePattern"}, judge: imageLocation,
		applies: func(p config.AddonPolicy) bool {
			return p.QuayRepoPattern+p.TestHarnessPattern+p.IndexImagePattern != ""
		},
		Summary: "Images are where the site keeps them"})
}

func imageLocation(a *audit) {
	require := func(file addon.File, field, image, key, pattern string) {
		if pattern != "" && a.sound(file, field) && image != "" && !matches(pattern, image) {
			a.fault(file.Origin, field, "%s is %s, and policy.%s requires %s; move the image", field, yamlfile.Quote(image), key, pattern)
		}
	}
	index := func(file addon.File, field, image string) {
		require(file, field, image, "indexImagePattern", a.Policy.IndexImagePattern)
	}
	require(a.Addon.File, "quayRepo", a.meta.QuayRepo, "quayRepoPattern", a.Policy.QuayRepoPattern)
	require(a.Addon.File, "testHarness", a.meta.TestHarness, "testHarnessPattern", a.Policy.TestHarnessPattern)
	index(a.Addon.File, indexField, a.meta.IndexImage)
	for _, set := range a.Addon.Imagesets {
		index(set.File, indexField, set.IndexImage)
		index(set.File, "packageImage", set.PackageImage)
	}
}
