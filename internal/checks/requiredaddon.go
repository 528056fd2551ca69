package checks

import "slices"

func init() {
	register(Rule{Name: "required-addon", judge: requiredAddon,
		Summary: "Each addon that addon.yaml or the imageset in force requires exists and is enabled in the same environment"})
}

func requiredAddon(a *audit) {
	layers := []layer{a.metadataLayer()}
	if release := a.Addon.Release; release != nil {
		layers = append(layers, imagesetLayer(release))
	}
	for _, l := range layers {
		a.sound(l.File, "addOnRequirements")
		for i, requirement := range l.Requirements {
			id, field := requirement.Addon(), item("addOnRequirements", i, "data.id")
			if at := slices.IndexFunc(a.Required, func(r Required) bool { return r.ID == id }); at >= 0 && a.sound(l.File, field) {
				provided(a, l, field, a.Required[at])
			}
		}
	}
}

func provided(a *audit, l layer, field string, required Required) {
	id, providers, environment := required.ID, required.Providers, a.Addon.Environment
	switch {
	case id == a.meta.ID:
		a.fault(l.Origin, field, "the addon requires itself, so it can never be installed; name another")
	case slices.ContainsFunc(providers, func(p Provider) bool { return p.Enabled }):
	case slices.ContainsFunc(providers, func(p Provider) bool { return p.Unreadable }):
		a.skip("it is not known whether the addon " + id + " is enabled")
	case len(providers) == 0:
		a.fault(l.Origin, field, "no addon in %s has the id %s; add that addon, or correct or remove this requirement", environment, id)
	default:
		a.fault(l.Origin, field, "the required addon %s is disabled in %s; enable it in %s, or remove this requirement", id, environment, providers[0].Origin.Path)
	}
}
