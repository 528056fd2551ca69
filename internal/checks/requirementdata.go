package checks

import "scoper/internal/addon"

func init() {
	register(Rule{Name: "requirement-data", Alias: "AM0013", judge: requirementData,
		Summary: "Every requirement has data"})
}

func requirementData(a *audit) {
	for _, l := range a.layers() {
		each := func(list string, requirements []addon.Requirement) {
			for i, r := range requirements {
				if field := item(list, i, "data"); len(r.Data) == 0 && a.sound(l.File, field) {
					a.fault(l.Origin, field, "the requirement %s has no data; say what it requires, or remove it", r.ID)
				}
			}
		}
		a.sound(l.File, "addOnRequirements")
		each("addOnRequirements", l.Requirements)
		for i, parameter := range l.Parameters {
			for j, option := range parameter.Options {
				each(item(item("addOnParameters", i, "options"), j, "requirements"), option.Requirements)
			}
		}
	}
}
