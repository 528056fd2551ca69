package checks

import (
	"slices"
	"strconv"

	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name: "required-addon",
		Summary: "Each addon that addon.yaml or the imageset in force requires " +
			"exists and is enabled in the same environment",
		check: checkRequiredAddons,
	})
}

func checkRequiredAddons(c *checker) {
	checkAddonsRequiredBy(c, c.metadataFile())
	if c.Addon.Release != nil {
		checkAddonsRequiredBy(c, imagesetFile(c.Addon.Release))
	}
}

func checkAddonsRequiredBy(c *checker, file valuesFile) {
	// The rule is incomplete if any requirement is invalid, but it checks the others.
	c.skipIfInvalid(file.File, "addOnRequirements")

	for i, requirement := range file.Requirements {
		id := requirement.Addon()
		index := slices.IndexFunc(c.Required, func(required Required) bool { return required.ID == id })
		if index < 0 {
			// The requirement is disabled, or is not about an addon.
			continue
		}

		field := itemField("addOnRequirements", i, "data.id")
		if c.skipIfInvalid(file.File, field) {
			continue
		}
		checkRequiredAddon(c, file.Origin, field, c.Required[index])
	}
}

// checkRequiredAddon checks that another addon has the required id, and is enabled.
func checkRequiredAddon(c *checker, file yamlfile.Origin, field string, required Required) {
	if required.ID == c.metadata.ID {
		c.report(file, field, "the addon requires itself, so it can never be installed; name another")
		return
	}

	providers := required.Providers
	if len(providers) == 0 {
		c.report(file, field,
			"no addon in %s has the id %s; add that addon, or correct or remove this requirement",
			c.Addon.Environment, required.ID)
		return
	}

	if slices.ContainsFunc(providers, func(p Provider) bool { return p.Enabled }) {
		return
	}
	if slices.ContainsFunc(providers, func(p Provider) bool { return p.Unreadable }) {
		c.skip("it is not known whether the addon " + strconv.Quote(required.ID) + " is enabled")
		return
	}
	c.report(file, field,
		"the required addon %s is disabled in %s; enable it in %s, or remove this requirement",
		required.ID, c.Addon.Environment, providers[0].Origin.Path)
}
