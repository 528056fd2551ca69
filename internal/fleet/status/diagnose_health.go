package status

import (
	"slices"
	"strings"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// checkHealth explains each component that is not healthy.
func (e *examination) checkHealth() {
	row := e.row

	if failures := row.lagDetails(Failed); len(failures) > 0 {
		e.add(syncFailed, "", failures...)
	}
	if pending := row.lagDetails(Pending); len(pending) > 0 {
		e.add(syncPending, "", pending...)
	}

	for _, component := range row.Components {
		isExplained := component.Name == migrationComponent && e.has(betweenOwners, partlyRolledBack)
		if component.Health == rollout.Healthy || isExplained {
			continue
		}

		if row.isSet(component) {
			e.checkSet(component)
		} else {
			e.checkMetrics(component)
		}
	}
}

func (row Row) lagDetails(state LagState) []Detail {
	var details []Detail
	for _, lag := range row.Lagging {
		if lag.State != state {
			continue
		}

		// Without the set's name, addons share a cause whether or not they have switched.
		text := lag.Cause
		if !row.isMainSet(lag.Set) {
			text = lag.Set + ": " + text
		}
		details = append(details, Detail{Text: text, Clusters: lag.Clusters, IsLag: true})
	}
	return details
}

func (row Row) isSet(component rollout.Component) bool {
	return slices.Contains(row.sets, component.Name)
}

func (row Row) isMainSet(name string) bool {
	return name == hive.LegacySetName(row.Addon) || name == hive.AddonSetName(row.Addon)
}

// checkSet explains a set that is not healthy, unless its lagging clusters do.
func (e *examination) checkSet(component rollout.Component) {
	row := e.row
	hasReachableLag := slices.ContainsFunc(row.Lagging, func(lag Lag) bool {
		return lag.Set == component.Name && lag.State != Unreachable
	})

	// The legacy set goes before the Addon form comes, and the other way round.
	isMeantToBeGone := row.isMainSet(component.Name) && row.Phase.BetweenOwners()

	switch {
	case hasReachableLag || isMeantToBeGone:
		return
	case component.Health != rollout.Unknown:
		e.add(setBroken, row.deployCommand(), Detail{Text: component.Name + ": " + component.Message})
	case !e.has(allAsleep):
		e.add(allAsleep, "")
	}
}

// checkMetrics explains a component that tells how the addon runs on its clusters.
func (e *examination) checkMetrics(component rollout.Component) {
	detail := Detail{Text: component.Name + ": " + component.Message}

	switch {
	case e.has(syncFailed, syncPending) && e.row.namesOnlyLaggingClusters(component):
		return
	case component.Health == rollout.Unhealthy:
		e.add(unhealthy, "", detail)
	case component.Health == rollout.Degraded:
		e.add(degraded, "", detail)
	case !e.has(allAsleep):
		e.add(healthUnknown, "scoper doctor", detail)
	}
}

// namesOnlyLaggingClusters reports whether a component's message lists clusters, and
// none but those that lack a set. It then says nothing that the lags do not.
func (row Row) namesOnlyLaggingClusters(component rollout.Component) bool {
	namesOne := false

	for item := range strings.SplitSeq(component.Message, "; ") {
		firstWord, _, _ := strings.Cut(item, " ")
		name := strings.TrimSuffix(firstWord, ":")
		if !strings.Contains(name, "/") {
			continue // a cluster goes by namespace/name
		}

		lags := slices.ContainsFunc(row.Lagging, func(lag Lag) bool { return slices.Contains(lag.Clusters, name) })
		if !lags {
			return false
		}
		namesOne = true
	}
	return namesOne
}
