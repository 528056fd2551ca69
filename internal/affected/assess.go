package affected

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/target"
)

// Retired is an addon id that shards may hold, and that head no longer renders.
type Retired struct {
	Environment string `json:"environment"`
	ID          string `json:"id"`
	// Addon is the folder that had the id.
	Addon string `json:"addon"`
}

// assess notes what is lost between one base and head. Each base counts, since
// a shard may hold what any of them deployed.
func (p *Plan) assess(selected []Selected) {
	slices.SortFunc(selected, func(a, b Selected) int { return target.Compare(a.Target(), b.Target()) })
	changes := map[string][]target.Change{}
	for _, s := range selected {
		changes[s.Kind] = append(changes[s.Kind], target.Change{Before: s.Before, After: s.After})
	}
	for _, kind := range target.Kinds() {
		if kind.Hazards != nil {
			p.Hazards = appendNew(p.Hazards, kind.Hazards(changes[kind.Name])...)
		}
	}
	p.Retired = appendNew(p.Retired, retired(changes[target.Render])...)
	for _, c := range changes[target.Deploy] {
		if c.After == nil && !slices.ContainsFunc(p.Tree.Config.Environments[c.Before.Environment].Shards, func(s config.Shard) bool { return s.Name == c.Before.Shard }) {
			p.Warnings = appendNew(p.Warnings, fmt.Sprintf("The shard %s of %s is no longer configured. Its addons stay on it as they are, and get no more releases.", c.Before.Shard, c.Before.Environment))
		}
	}
}

func appendNew[T comparable](list []T, more ...T) []T {
	known := len(list)
	for _, item := range more {
		if !slices.Contains(list[:known], item) {
			list = append(list, item)
		}
	}
	return list
}

// retired goes by id: a renamed folder keeps it, and it can change in a folder that stays.
func retired(renders []target.Change) []Retired {
	var gone []Retired
	kept := map[[2]string]bool{}
	for _, c := range renders {
		if c.After != nil {
			after := c.After.Inputs.(target.RenderInputs)
			if kept[[2]string{c.After.Environment, after.AddonID()}] = true; after.Spec.ID == "" {
				continue // its id cannot be read, so it may well be the old one
			}
		}
		if c.Before != nil {
			gone = append(gone, Retired{c.Before.Environment, c.Before.Inputs.(target.RenderInputs).AddonID(), c.Before.Addon})
		}
	}
	return slices.DeleteFunc(gone, func(r Retired) bool { return kept[[2]string{r.Environment, r.ID}] })
}

// warnOfUnusedEnvironments catches the typing mistake that would deploy nothing, silently.
func (p *Plan) warnOfUnusedEnvironments() {
	for _, name := range slices.Sorted(maps.Keys(p.Tree.Config.Environments)) {
		if used := p.Tree.Environments(); !slices.Contains(used, name) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("No addon is in the environment %q of %s, so nothing is deployed there%s",
				name, config.FileName, cmp.Or(finding.DidYouMean(name, used), ".")))
		}
	}
}
