package checks

import (
	"slices"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "parameters", Alias: "AM0009", judge: parameters,
		Summary: "Every parameter has a valid regular expression or options, not both, and its default fits them"})
}

func parameters(a *audit) {
	for _, l := range a.layers() {
		a.sound(l.File, "addOnParameters")
		for i, p := range l.Parameters {
			at := yamlfile.Item("addOnParameters", i)
			if a.sound(l.File, at+".validation", at+".options", at+".default_value") {
				parameterValues(a, l.Origin, at, p)
			}
			if a.sound(l.File, at+".editable_direction", at+".options") {
				parameterOptions(a, l.Origin, at, p)
			}
		}
	}
}

func parameterValues(a *audit, file yamlfile.Origin, at string, p addon.Parameter) {
	var values []string
	for _, option := range p.Options {
		values = append(values, option.Value)
	}
	switch pattern, err := compile(p.Validation); {
	case p.Validation != "" && len(values) > 0:
		a.fault(file, at+".validation", "the parameter %s has both validation and options; keep one of the two", p.ID)
	case err != nil:
		a.fault(file, at+".validation", "the validation of the parameter %s is not an RE2 regular expression: %v", p.ID, err)
	case p.Default == nil:
	case !pattern.MatchString(*p.Default):
		a.fault(file, at+".default_value", "the default %s of the parameter %s does not match %s; change one of the two", yamlfile.Quote(*p.Default), p.ID, p.Validation)
	case len(values) > 0 && !slices.Contains(values, *p.Default):
		a.fault(file, at+".default_value", "the default %s of the parameter %s is not the value of an option; use one of %s", yamlfile.Quote(*p.Default), p.ID, few(values))
	}
}

func parameterOptions(a *audit, file yamlfile.Origin, at string, p addon.Parameter) {
	if p.EditableDirection != "" && len(p.Options) == 0 {
		a.fault(file, at+".editable_direction", "the parameter %s has editable_direction, and no options to move through; add them, or remove it", p.ID)
	}
	for i, option := range p.Options {
		if p.ValueType == "resource_requirement" && option.Requirements == nil {
			a.fault(file, item(at+".options", i, "requirements"), "the option %s of the parameter %s needs requirements, as its type is resource_requirement", option.Name, p.ID)
		}
	}
}
