package status

import "scoper/internal/fleet/rollout"

// Shortfall is one way in which a fleet has not wholly switched to addon-operator.
type Shortfall struct {
	What   string
	Places []Place
}

// requirement is one thing that is demanded of every row. An addon that OCM delivers
// is with addon-operator already, and no shard tells its health.
type requirement struct {
	// otherwise says what a row that falls short is.
	otherwise string
	isMet     func(Row) bool
}

var requirements = []requirement{
	{"not switched", func(row Row) bool { return row.Switched || row.DeliveredByOCM }},
	{"not known to be healthy", func(row Row) bool {
		return row.Health == rollout.Healthy || row.DeliveredByOCM && row.Health == rollout.Unknown
	}},
	// The metrics stay healthy while the CSV of the release before still runs.
	{"running an unhealthy release", func(row Row) bool {
		return !row.soakIs(rollout.SoakUnhealthy, rollout.SoakRollingBack)
	}},
	// The record's phase proves nothing once the legacy set is back.
	{"edited on the shard", func(row Row) bool { return !row.isEdited }},
}

// Shortfalls says what keeps the report from showing every addon switched, on every
// shard, and healthy now. It returns nothing if that is so.
func (r Report) Shortfalls() []Shortfall {
	var all []Shortfall

	failed := Shortfall{What: "not read, or not refreshed"}
	hasFailed := map[Place]bool{}
	for _, problem := range r.Problems {
		shard := Place{Environment: problem.Environment, Shard: problem.Shard}
		failed.Places = append(failed.Places, shard)
		hasFailed[shard] = true
	}
	if len(failed.Places) > 0 {
		all = append(all, failed)
	}

	for _, required := range requirements {
		shortfall := Shortfall{What: required.otherwise}
		for _, row := range r.Rows {
			isNamedAlready := row.IsUnread() && hasFailed[row.Place().WholeShard()]
			if !isNamedAlready && !required.isMet(row) {
				shortfall.Places = append(shortfall.Places, row.Place())
			}
		}

		if len(shortfall.Places) > 0 {
			all = append(all, shortfall)
		}
	}
	return all
}
