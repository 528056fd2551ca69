package checks

import (
	"path"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:     "unused-imageset",
		Severity: finding.Warning,
		Summary:  "An addon with imagesets selects one, and each lies in the folder of an environment",
		check:    checkUnusedImagesets,
	})
}

func checkUnusedImagesets(c *checker) {
	checkImagesetsAreSelected(c)

	for _, stray := range c.StrayImagesets {
		dir := path.Dir(stray.Path)
		if stray.Environment == "" {
			c.report(yamlfile.Origin{Path: stray.Path}, "",
				"nothing reads the imagesets that lie directly in %s; move them into the folder of an environment, such as %s",
				dir, c.Addon.Environment)
			continue
		}

		c.report(yamlfile.Origin{Path: stray.Path}, "",
			"nothing reads the imagesets in %s, since the addon has no environment %s; move them to one that it has, such as %s",
			dir, yamlfile.Quote(stray.Environment), c.Addon.Environment)
	}
}

// checkImagesetsAreSelected gives one finding for all of an environment's imagesets.
func checkImagesetsAreSelected(c *checker) {
	const field = "addonImageSetVersion"

	imagesets := c.Addon.Imagesets
	if len(imagesets) == 0 || c.metadata.ImagesetPin.Text != "" || c.skipIfInvalid(c.Addon.File, field) {
		return
	}

	c.report(c.Addon.Origin, field,
		"no imageset is selected, so those in %s are never released; write %s: latest, or remove them",
		path.Dir(imagesets[0].Path), field)
}
