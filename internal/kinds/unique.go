package kinds

import (
	"context"
	"reflect"

	"scoper/internal/checks"
	"scoper/internal/format/words"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// Unique checks that no two addons of an environment share a name: unique/ENV.
const Unique = "unique"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:        Unique,
			Position:    20,
			RunsOffline: true,
			Job:         checkJob,
			Baselined:   true,
			Verify:      graph.ByOutput,
			Column:      checkColumn,
		},
		OfRepository: uniqueTargets,
		Readers:      load.NoReaders,
	})
}

func uniqueTargets(t *load.Tree) []graph.Target {
	var targets []graph.Target

	for _, environment := range t.Environments() {
		in := uniqueInputs{
			Fields: t.Config.Checks.FieldsToKeepUnique(),
			config: t.Config.Origin,
		}
		for _, a := range t.AddonsIn(environment) {
			settings := t.Config.RuleSettings(a.Folder, environment, []string{checks.RuleUnique})
			in.Claims = append(in.Claims, checks.ClaimOf(a, in.Fields, settings))
		}

		targets = append(targets, graph.Target{
			ID:          graph.NewID(Unique, environment),
			Environment: environment,
			Inputs:      in,
		})
	}

	return targets
}

// uniqueInputs is the fields that must be unique, and each addon's values for them.
type uniqueInputs struct {
	Fields []string       `json:"fields"`
	Claims []checks.Claim `json:"claims"`

	config yamlfile.Origin
}

func (in uniqueInputs) Sources() []graph.Source {
	sources := []graph.Source{graph.FromValue(in.config, "checks.uniqueFields", in.Fields)}

	for _, claim := range in.Claims {
		sources = append(sources, graph.FromValue(claim.Origin, "", claim.Values))

		if !reflect.ValueOf(claim.RuleSettings).IsZero() {
			sources = append(sources, fromRuleSettings(in.config, claim.Origin.Path, claim.RuleSettings)...)
		}
	}

	return sources
}

func (in uniqueInputs) Perform(context.Context, *graph.Work) (graph.Outcome, error) {
	findings, skipped := checks.Unique(in.Fields, in.Claims)

	return graph.Outcome{
		Summary:  words.Count(len(in.Claims), "addon"),
		Findings: findings,
		Skipped:  skipped,
	}, nil
}
