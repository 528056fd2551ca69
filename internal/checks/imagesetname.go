package checks

import (
	"path"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/finding"
)

func init() {
	register(Rule{
		Name:     "imageset-name",
		Severity: finding.Warning,
		Summary:  "An imageset's file is not called after another version than the one in its name",
		check:    checkImagesetNames,
	})
}

// checkImagesetNames compares the version in each imageset's file name with the
// one in its name field, where both have one.
func checkImagesetNames(c *checker) {
	for _, imageset := range c.Addon.Imagesets {
		if c.skipIfInvalid(imageset.File, "name") {
			continue
		}

		fileName := path.Base(imageset.Path)
		fileVersion := bundles.VersionInName(strings.TrimSuffix(fileName, path.Ext(fileName)))
		version, hasVersion := imageset.Version()
		if !hasVersion || fileVersion == "" {
			continue
		}

		if fileVersion != version.String() {
			c.report(imageset.Origin, "name",
				"the file is called version %s, and counts as %s because of its name; make them agree",
				fileVersion, version)
		}
	}
}
