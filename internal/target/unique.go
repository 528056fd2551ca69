package target

import (
	"context"
	"fmt"
	"reflect"

	"scoper/internal/checks"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(&Kind{Name: Unique, OfRepository: func(t *Tree) []Target {
		var targets []Target
		for _, environment := range t.Environments() {
			in := uniqueInputs{config: t.Config.Origin, Fields: t.Config.Checks.Unique()}
			for _, a := range t.addonsIn(environment) {
				in.Claims = append(in.Claims, checks.ClaimOf(a, in.Fields, t.Config.RuleSettings(a.Folder, environment, []string{checks.RuleUnique})))
			}
			targets = append(targets, Target{ID: NewID(Unique, environment), Environment: environment, Inputs: in})
		}
		return targets
	}})
}

type uniqueInputs struct {
	Fields []string       `json:"fields"`
	Claims []checks.Claim `json:"claims"`
	config yamlfile.Origin
}

func (in uniqueInputs) Sources() []Source {
	sources := []Source{FromValue(in.config, "checks.uniqueFields", in.Fields)}
	for _, claim := range in.Claims {
		sources = append(sources, FromValue(claim.Origin, "", claim.Values))
		if !reflect.ValueOf(claim.RuleSettings).IsZero() {
			sources = append(sources, fromRuleSettings(in.config, claim.Origin.Path, claim.RuleSettings)...)
		}
	}
	return sources
}

func (in uniqueInputs) Perform(context.Context, *Work) (Outcome, error) {
	findings, skipped := checks.Unique(in.Fields, in.Claims)
	return Outcome{Summary: fmt.Sprintf("%d addons", len(in.Claims)), Findings: findings, Skipped: skipped}, nil
}
