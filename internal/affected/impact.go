package affected

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// assess asks each kind what its targets' differences from one base mean.
func assess(targets []Selected, head *load.Tree) graph.Impact {
	changesByKind := map[string][]graph.Change{}
	for _, s := range inOrder(targets) {
		changesByKind[s.Kind] = append(changesByKind[s.Kind], graph.Change{Before: s.Before, After: s.After})
	}

	var impact graph.Impact
	isSaid := map[string]bool{}

	for _, finder := range head.Finders {
		if kind := finder.Kind; kind.Assess != nil {
			more := kind.Assess(changesByKind[kind.Name], head.Config)

			// Two kinds that read the same files may find the same hazard.
			more.Hazards = slices.DeleteFunc(more.Hazards, func(hazard graph.Hazard) bool { return isSaid[hazard.Message] })
			for _, hazard := range more.Hazards {
				isSaid[hazard.Message] = true
			}

			impact = mergeImpacts(impact, more)
		}
	}

	return impact
}

// mergeImpacts adds to one impact what another says beyond it.
func mergeImpacts(a, b graph.Impact) graph.Impact {
	return graph.Impact{
		Hazards:  appendNew(a.Hazards, b.Hazards),
		Warnings: appendNew(a.Warnings, b.Warnings),
		Retired:  appendNew(a.Retired, b.Retired),
	}
}

// configWarnings returns the warnings about head's configuration, whatever the change is.
func configWarnings(head *load.Tree) []string {
	return slices.Concat(
		unusedEnvironmentWarnings(head),
		missingMetricsWarnings(head.Config),
		plainMetricsWarnings(head.Config),
	)
}

// unusedEnvironmentWarnings catches the typing mistakes that would silently deploy nothing,
// or turn a policy off.
func unusedEnvironmentWarnings(head *load.Tree) []string {
	configured := slices.Sorted(maps.Keys(head.Config.Environments))
	guarded := slices.Sorted(maps.Keys(head.Config.Policy.PromoteFrom))
	if len(configured) == 0 && len(guarded) == 0 {
		return nil // which spares a pass over every addon
	}

	used := head.Environments()

	return slices.Concat(
		warningsOfUnused(configured, used, config.FileName, "nothing is deployed there"),
		warningsOfUnused(guarded, used, "policy.promoteFrom", "that entry has no effect"),
	)
}

func warningsOfUnused(names, used []string, where, consequence string) []string {
	var warnings []string
	for _, name := range names {
		if slices.Contains(used, name) {
			continue
		}

		ending := cmp.Or(finding.DidYouMean(name, used), ".")
		warnings = append(warnings, fmt.Sprintf("No addon is in the environment %q of %s, so %s%s",
			name, where, consequence, ending))
	}

	return warnings
}

// missingMetricsWarnings names the environments in which no migration can start.
func missingMetricsWarnings(settings *config.Config) []string {
	var names []string
	for _, entry := range settings.Migrations {
		if settings.Environments[entry.Environment].Metrics == nil {
			names = append(names, entry.Environment)
		}
	}

	var warnings []string
	for _, name := range sortedSet(names) {
		warnings = append(warnings, fmt.Sprintf("A migration needs addon-operator's metrics, so each one in %q "+
			"will fail at its preflight. Set environments.%s.metrics.url in %s.", name, name, config.FileName))
	}

	return warnings
}

// plainMetricsWarnings names the environments whose metrics get no token.
func plainMetricsWarnings(settings *config.Config) []string {
	var warnings []string

	for _, name := range slices.Sorted(maps.Keys(settings.Environments)) {
		metrics := settings.Environments[name].Metrics
		if metrics == nil || metrics.CarriesToken() {
			continue
		}

		warnings = append(warnings, fmt.Sprintf("The metrics.url of the environment %q is plain HTTP, "+
			"so scoper sends no token there. Use HTTPS if the server needs one.", name))
	}

	return warnings
}
