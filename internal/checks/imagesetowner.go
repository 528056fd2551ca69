package checks

import (
	"slices"
	"strings"

	"scoper/internal/finding"
)

func init() {
	register(Rule{
		Name:     "imageset-owner",
		Severity: finding.Warning,
		Summary:  "An imageset's name begins with the addon's id, folder or operatorName",
		check:    checkImagesetOwners,
	})
}

func checkImagesetOwners(c *checker) {
	if len(c.Addon.Imagesets) == 0 || c.skipIfInvalid(c.Addon.File, "id") {
		return
	}
	ownNames := []string{c.metadata.ID, c.Addon.Folder, c.metadata.OperatorName}

	for _, imageset := range c.Addon.Imagesets {
		if c.skipIfInvalid(imageset.File, "name") {
			continue
		}

		version, hasVersion := imageset.Version()
		owner := strings.TrimSuffix(imageset.Name, ".v"+version.String())
		isOwn := slices.ContainsFunc(ownNames, func(name string) bool { return strings.EqualFold(name, owner) })
		if !hasVersion || isOwn {
			continue
		}

		c.report(imageset.Origin, "name",
			"the imageset is named for %s, and counts as version %s of %s; move it to its own addon, or name it %[3]s.v%[2]s",
			owner, version, c.metadata.ID)
	}
}
