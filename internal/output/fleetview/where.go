package fleetview

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/fleet/status"
	"scoper/internal/format/words"
	"scoper/internal/output/gather"
)

// How much of a list of places is named. A grid marks them all.
const (
	maxNames   = 40
	maxClauses = 8
)

// clause is some addons that are each on the same shards of one environment.
type clause struct {
	environment string
	addons      []string
	shards      []string
}

// where names places in few words: "ember, oak on every shard; elm on hive-a". It
// passes each name through quote.
func (f fleet) where(places []status.Place, quote func(string) string) string {
	clauses := clausesOf(places)
	kept, _ := firstOf(clauses, maxClauses)

	var texts []string
	unnamed := len(places)
	for _, c := range kept {
		texts = append(texts, f.describeClause(c, quote))
		unnamed -= len(c.addons) * len(c.shards)
	}

	if unnamed > 0 {
		texts = append(texts, fmt.Sprintf("and %s", words.Count(unnamed, "other cell")))
	}
	return strings.Join(texts, "; ")
}

func clausesOf(places []status.Place) []clause {
	var ofOneAddon []clause
	for _, same := range gather.By(places, func(p status.Place) status.Place {
		return status.Place{Environment: p.Environment, Addon: p.Addon}
	}) {
		c := clause{environment: same[0].Environment, addons: []string{same[0].Addon}}
		for _, place := range same {
			c.shards = append(c.shards, place.Shard)
		}
		slices.Sort(c.shards)

		ofOneAddon = append(ofOneAddon, c)
	}

	var joined []clause
	for _, same := range gather.By(ofOneAddon, func(c clause) string { return fmt.Sprintf("%q %q", c.environment, c.shards) }) {
		c := same[0]
		for _, other := range same[1:] {
			c.addons = append(c.addons, other.addons...)
		}

		joined = append(joined, c)
	}
	return joined
}

func (f fleet) describeClause(c clause, quote func(string) string) string {
	addons := joinFirst(c.addons, maxNames, quote)
	shards := joinFirst(c.shards, maxNames, quote)

	if c.addons[0] == "" {
		return shards + " in " + quote(c.environment)
	}

	g := f.grids[slices.IndexFunc(f.grids, func(g grid) bool { return g.Environment == c.environment })]
	if len(c.addons) > 1 && len(c.addons) == len(g.Lines) {
		addons = "every addon"
	}
	isLeftOut := func(s shard) bool { return !slices.Contains(c.shards, s.Name) }
	if len(c.shards) > 1 && len(c.shards) == len(g.hiveShards()) && !slices.ContainsFunc(g.hiveShards(), isLeftOut) {
		shards = "every shard"
	}

	text := addons + " on " + shards
	if len(f.grids) > 1 {
		text += " in " + quote(c.environment)
	}
	return text
}

// areShards tells whole shards from cells. No list of places has both, or is empty.
func areShards(places []status.Place) bool {
	return places[0].Addon == ""
}

func countPlaces(places []status.Place) string {
	if areShards(places) {
		return words.Count(len(places), "shard")
	}
	return words.Count(len(places), "cell")
}
