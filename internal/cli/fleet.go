package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph/load"
)

var errOffline = errors.New("this command contacts shards, which --offline forbids")

// loadHeadForShards returns head for a command that contacts the shards of the
// named environments, or of all. It fails if one of them has no shards.
func (a *app) loadHeadForShards(ctx context.Context, ref string, environments []string) (*load.Tree, error) {
	return a.loadHeadToContact(ctx, ref, environments, environmentsWithShards)
}

// loadHeadToContact is loadHeadForShards for the environments that reachable returns.
func (a *app) loadHeadToContact(
	ctx context.Context, ref string, environments []string, reachable func(*config.Config) []string,
) (*load.Tree, error) {
	if a.offline {
		return nil, errOffline
	}

	tree, err := a.loadHead(ctx, ref)
	if err != nil {
		return nil, err
	}

	known := reachable(tree.Config)
	if len(known) == 0 {
		return nil, fmt.Errorf("%s names no shards; add them under environments", config.FileName)
	}

	for _, name := range environments {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s names no shards for the environment %q%s",
				config.FileName, name, finding.DidYouMean(name, known))
		}
	}

	return tree, nil
}

// environmentsWithShards returns their names, sorted.
func environmentsWithShards(settings *config.Config) []string {
	return environmentsWhere(settings, func(e config.Environment) bool { return len(e.Shards) > 0 })
}

// environmentsWithShardsOrOCM returns their names, sorted.
func environmentsWithShardsOrOCM(settings *config.Config) []string {
	return environmentsWhere(settings, config.Environment.HasStatus)
}

func environmentsWhere(settings *config.Config, has func(config.Environment) bool) []string {
	var names []string
	for name, environment := range settings.Environments {
		if has(environment) {
			names = append(names, name)
		}
	}

	slices.Sort(names)

	return names
}

// isKept reports whether a flag that narrows to some names keeps this one. A flag
// that is not given keeps all.
func isKept(name string, only []string) bool {
	return len(only) == 0 || slices.Contains(only, name)
}
