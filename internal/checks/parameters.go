package checks

import (
	"slices"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:    "parameters",
		Alias:   "AM0009",
		Summary: "Every parameter has a valid regular expression or options, not both, and its default fits them",
		check:   checkParameters,
	})
}

func checkParameters(c *checker) {
	for _, file := range c.valuesFiles() {
		// The rule is incomplete if any parameter is invalid, but it checks the others.
		c.skipIfInvalid(file.File, "addOnParameters")

		for i, parameter := range file.Parameters {
			field := yamlfile.Item("addOnParameters", i)
			checkParameterValues(c, file.File, field, parameter)
			checkParameterOptions(c, file.File, field, parameter)
		}
	}
}

// checkParameterValues checks how a parameter limits its values, and that its
// default is within those limits. It stops at the first problem.
func checkParameterValues(c *checker, file addon.File, field string, parameter addon.Parameter) {
	validationField := field + ".validation"
	defaultField := field + ".default_value"
	if c.skipIfInvalid(file, validationField, field+".options", defaultField) {
		return
	}

	if parameter.Validation != "" && len(parameter.Options) > 0 {
		c.report(file.Origin, validationField,
			"the parameter %s has both validation and options; keep one of the two", parameter.ID)
		return
	}
	// Without a validation, the pattern is empty and matches every value.
	pattern, err := compileOnce(parameter.Validation)
	if err != nil {
		c.report(file.Origin, validationField,
			"the validation of the parameter %s is not an RE2 regular expression: %v", parameter.ID, err)
		return
	}

	if parameter.Default == nil {
		return
	}
	defaultValue := *parameter.Default
	if !pattern.MatchString(defaultValue) {
		c.report(file.Origin, defaultField,
			"the default %s of the parameter %s does not match %s; change one of the two",
			yamlfile.Quote(defaultValue), parameter.ID, parameter.Validation)
		return
	}

	var optionValues []string
	for _, option := range parameter.Options {
		optionValues = append(optionValues, option.Value)
	}
	if len(optionValues) > 0 && !slices.Contains(optionValues, defaultValue) {
		c.report(file.Origin, defaultField,
			"the default %s of the parameter %s is not the value of an option; use one of %s",
			yamlfile.Quote(defaultValue), parameter.ID, shortList(optionValues))
	}
}

// checkParameterOptions checks that a parameter has the options that its other keys call for.
func checkParameterOptions(c *checker, file addon.File, field string, parameter addon.Parameter) {
	directionField := field + ".editable_direction"
	optionsField := field + ".options"
	if c.skipIfInvalid(file, directionField, optionsField) {
		return
	}

	if parameter.EditableDirection != "" && len(parameter.Options) == 0 {
		c.report(file.Origin, directionField,
			"the parameter %s has editable_direction, and no options to move through; add them, or remove it",
			parameter.ID)
	}

	if parameter.ValueType != "resource_requirement" {
		return
	}
	for i, option := range parameter.Options {
		if option.Requirements == nil {
			c.report(file.Origin, itemField(optionsField, i, "requirements"),
				"the option %s of the parameter %s needs requirements, as its type is resource_requirement",
				option.Name, parameter.ID)
		}
	}
}
