package fleetview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/format/words"
	"scoper/internal/output/gather"
)

// totals counts the cells in which a shard delivers an addon, whether or not it is to migrate.
type totals struct {
	Cells  int
	Addons int
	Shards int

	Switched int
	// SwitchedAddons have switched on every shard of every environment.
	SwitchedAddons int
	// Unplanned cells are those that git does not migrate, and whose migration has not begun.
	Unplanned int
	// Troubled cells have a problem. They are counted among AllCells, which has OCM's too.
	Troubled int
	AllCells int
	// OCM describes the addons there, and may be empty.
	OCM string

	Phases []count
	Health []count
	Soaks  []count
	Drift  []count
}

// count is the number of cells that have one value.
type count struct {
	Name  string
	Cells int
}

func (f fleet) totals() totals {
	cells := slices.DeleteFunc(slices.Clone(f.cells), func(c *cell) bool { return c.InOCM() || c.DeliveredByOCM })
	t := totals{Cells: len(cells), AllCells: len(f.cells), OCM: describeOCM(f.publications)}

	for _, g := range f.grids {
		t.Shards += len(g.hiveShards())
	}

	for _, ofAddon := range gather.By(cells, func(c *cell) string { return c.Addon }) {
		t.Addons++
		if !slices.ContainsFunc(ofAddon, func(c *cell) bool { return !c.Switched }) {
			t.SwitchedAddons++
		}
	}

	for _, c := range cells {
		if c.Switched {
			t.Switched++
		}
		if !c.Migrates {
			t.Unplanned++
		}
	}

	for _, c := range f.cells {
		if c.Worst().Severity.IsProblem() {
			t.Troubled++
		}
	}

	t.Phases = countBy(cells, (*cell).PhaseName, []rollout.Phase{
		rollout.Legacy, rollout.Checked, rollout.Upserting, rollout.Upserted, rollout.Releasing,
		rollout.Released, rollout.Adopting, rollout.Adopted, rollout.Verified, rollout.Finalized,
		rollout.RollingBack, rollout.Restored, rollout.PartlyRolledBack, phaseNotDeployed, phaseUnknown,
	})
	t.Health = countBy(cells, func(c *cell) string { return string(c.Health) }, []rollout.Health{
		rollout.Healthy, rollout.Degraded, rollout.Unhealthy, rollout.Unknown,
	})
	t.Soaks = countBy(cells, soakResult, []rollout.SoakResult{
		rollout.SoakPassed, rollout.SoakProvedNothing, rollout.SoakRunning,
		rollout.SoakUnhealthy, rollout.SoakRollingBack, rollout.SoakRolledBack,
	})
	t.Drift = countBy(cells, driftOf, []status.Drift{
		status.Differs, status.Edited, status.NotCarriedOut, status.NotDeployed, status.NotInGit, status.Unknown,
	})
	return t
}

func soakResult(c *cell) string {
	if c.Soak == nil {
		return ""
	}
	return string(c.Soak.Result)
}

func driftOf(c *cell) string {
	if c.Drift == status.InSync {
		return ""
	}
	return string(c.Drift)
}

// countBy counts the cells by a value, leaving out the empty one. The counts are in
// the given order, after any value that it lacks.
func countBy[T ~string](cells []*cell, valueOf func(*cell) string, order []T) []count {
	var counts []count
	for _, same := range gather.By(cells, valueOf) {
		if name := valueOf(same[0]); name != "" {
			counts = append(counts, count{Name: name, Cells: len(same)})
		}
	}

	slices.SortStableFunc(counts, func(a, b count) int {
		return cmp.Compare(slices.Index(order, T(a.Name)), slices.Index(order, T(b.Name)))
	})
	return counts
}

// total is one line of the totals.
type total struct {
	name string
	text string
}

// headline says what was counted, and defines the word for it.
func (t totals) headline() string {
	if t.OnlyOCM() {
		return "No shard delivers any of these addons."
	}

	return fmt.Sprintf("%s on %s: %s, each one addon on one shard.",
		words.Count(t.Addons, "addon"), words.Count(t.Shards, "shard"), words.Count(t.Cells, "cell"))
}

// OnlyOCM reports whether all that there is to count is in OCM.
func (t totals) OnlyOCM() bool { return t.Cells == 0 && t.OCM != "" }

// lines words the totals. It passes the names of values, which a record may give, through quote.
func (t totals) lines(quote func(string) string) []total {
	inOCM := total{name: "OCM", text: t.OCM}
	if t.OnlyOCM() {
		return []total{inOCM}
	}

	switched := fmt.Sprintf("%d of %s; %d of %s on every shard",
		t.Switched, words.Count(t.Cells, "cell"), t.SwitchedAddons, words.Count(t.Addons, "addon"))
	if t.Unplanned > 0 {
		switched += fmt.Sprintf("; no migration covers %s", words.Count(t.Unplanned, "cell"))
	}

	all := []total{
		{name: "Switched to addon-operator", text: switched},
		{name: "Phase", text: joinCounts(t.Phases, quote)},
		{name: "Health", text: joinCounts(t.Health, quote)},
		{name: "Soak", text: joinCounts(t.Soaks, quote)},
		{name: "Drift", text: joinCounts(t.Drift, quote)},
		inOCM,
	}
	return slices.DeleteFunc(all, func(line total) bool { return line.text == "" })
}

func joinCounts(counts []count, quote func(string) string) string {
	var texts []string
	for _, c := range counts {
		texts = append(texts, fmt.Sprintf("%d %s", c.Cells, quote(c.Name)))
	}
	return strings.Join(texts, ", ")
}
