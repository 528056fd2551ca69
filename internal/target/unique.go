package target

import (
	"context"
	"fmt"

	"scoper/internal/checks"
	"scoper/internal/config"
	"scoper/internal/yamlfile"
)

func init() {
	register(&Kind{Name: Unique, OfRepository: func(t *Tree) []Target {
		var targets []Target
		for _, environment := range t.Environments() {
			in := uniqueInputs{config: t.Config.Origin, Judge: t.Config.Judge("", environment, []string{checks.RuleUnique})}
			for _, a := range t.addonsIn(environment) {
				in.Claims = append(in.Claims, checks.ClaimOf(a))
			}
			targets = append(targets, Target{ID: NewID(Unique, environment), Environment: environment, Inputs: in})
		}
		return targets
	}})
}

type uniqueInputs struct {
	Claims []checks.Claim `json:"claims"`
	Judge  config.Judge   `json:"judge"`
	config yamlfile.Origin
}

func (in uniqueInputs) Sources() []Source {
	sources := []Source{FromValue(in.config, "checks", in.Judge)}
	for _, claim := range in.Claims {
		sources = append(sources, FromValue(claim.Origin, "", claim.Values))
	}
	return sources
}

func (in uniqueInputs) Perform(context.Context, *Work) (Outcome, error) {
	return Outcome{Summary: fmt.Sprintf("%d addons", len(in.Claims)), Findings: in.Judge.Apply(checks.Unique(in.Claims))}, nil
}
