package checks

import "scoper/internal/addon"

func init() {
	register(Rule{
		Name:    "requirement-data",
		Alias:   "AM0013",
		Summary: "Every requirement has data",
		check:   checkRequirementData,
	})
}

// checkRequirementData checks the addon's own requirements, and those of the
// options of its parameters.
func checkRequirementData(c *checker) {
	for _, file := range c.valuesFiles() {
		// The rule is incomplete if any requirement is invalid, but it checks the others.
		c.skipIfInvalid(file.File, "addOnRequirements")
		checkRequirementsHaveData(c, file.File, "addOnRequirements", file.Requirements)

		for i, parameter := range file.Parameters {
			for j, option := range parameter.Options {
				options := itemField("addOnParameters", i, "options")
				list := itemField(options, j, "requirements")
				checkRequirementsHaveData(c, file.File, list, option.Requirements)
			}
		}
	}
}

func checkRequirementsHaveData(c *checker, file addon.File, list string, requirements []addon.Requirement) {
	for i, requirement := range requirements {
		if len(requirement.Data) > 0 {
			continue
		}

		field := itemField(list, i, "data")
		if c.skipIfInvalid(file, field) {
			continue
		}
		c.report(file.Origin, field,
			"the requirement %s has no data; say what it requires, or remove it", requirement.ID)
	}
}
