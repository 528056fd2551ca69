package fleetview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/output/gather"
)

// noValue is shown where a row has no value.
const noValue = "-"

// What stands in for the phase of a cell that has none.
const (
	phaseUnknown     = "Unknown"
	phaseNotDeployed = "Not deployed"
)

// fleet is a report, arranged for showing.
type fleet struct {
	cells        []*cell
	grids        []grid
	publications []status.Publication
	// problems and underWay have the worst first.
	problems []group
	underWay []group
}

// grid is the addons of one environment by its shards.
type grid struct {
	Environment string
	// Shards ends with OCM's services.
	Shards []shard
	Lines  []line
}

// shard is a column of a grid.
type shard struct {
	Name   string
	Wave   int
	Paused bool
}

// line is one addon on every shard. It has a nil cell for a shard that has nothing to do with it.
type line struct {
	Addon string
	Cells []*cell
}

// cell is one addon on one shard.
type cell struct {
	status.Row
	// Diagnoses has the worst first.
	Diagnoses []status.Diagnosis
}

func arrange(report status.Report) fleet {
	diagnoses := report.Diagnoses()

	rows := slices.Clone(report.Rows)
	for _, publication := range report.OCM {
		rows = append(rows, rowOf(publication))
	}

	f := fleet{cells: cellsOf(rows, diagnoses), publications: report.OCM}

	for _, cells := range gather.By(f.cells, func(c *cell) string { return c.Environment }) {
		f.grids = append(f.grids, gridOf(cells))
	}

	for _, g := range groupsOf(diagnoses) {
		if g.Severity.IsProblem() {
			f.problems = append(f.problems, g)
		} else {
			f.underWay = append(f.underWay, g)
		}
	}
	return f
}

// cellsOf gives each row its diagnoses. One that could not be read also gets its shard's.
func cellsOf(rows []status.Row, diagnoses []status.Diagnosis) []*cell {
	byPlace := map[status.Place][]status.Diagnosis{}
	for _, diagnosis := range diagnoses {
		byPlace[diagnosis.Place] = append(byPlace[diagnosis.Place], diagnosis)
	}

	var cells []*cell
	for _, row := range rows {
		c := &cell{Row: row, Diagnoses: byPlace[row.Place()]}
		if row.IsUnread() {
			c.Diagnoses = slices.Concat(byPlace[row.Place().WholeShard()], c.Diagnoses)
		}
		cells = append(cells, c)
	}
	return cells
}

// gridOf lays out the cells of one environment, with the shards by wave and name.
func gridOf(cells []*cell) grid {
	g := grid{Environment: cells[0].Environment}

	for _, column := range gather.By(cells, func(c *cell) string { return c.Shard }) {
		first := column[0]
		g.Shards = append(g.Shards, shard{Name: first.Shard, Wave: first.Wave, Paused: first.ShardPaused})
	}
	slices.SortFunc(g.Shards, func(a, b shard) int {
		return cmp.Or(cmp.Compare(a.Wave, b.Wave), cmp.Compare(a.Name, b.Name))
	})

	for _, ofAddon := range gather.By(cells, func(c *cell) string { return c.Addon }) {
		l := line{Addon: ofAddon[0].Addon, Cells: make([]*cell, len(g.Shards))}
		for _, c := range ofAddon {
			column := slices.IndexFunc(g.Shards, func(s shard) bool { return s.Name == c.Shard })
			l.Cells[column] = c
		}
		g.Lines = append(g.Lines, l)
	}
	return g
}

// NoteOn gives what a column's heading says beside the shard's name, or "".
func (g grid) NoteOn(s shard) string {
	hasWaves := slices.ContainsFunc(g.hiveShards(), func(other shard) bool { return other.Wave != g.Shards[0].Wave })

	switch {
	case s.Wave == ocmWave:
		return ""
	case s.Paused:
		return "paused"
	case hasWaves:
		return fmt.Sprintf("wave %d", s.Wave)
	}
	return ""
}

// hiveShards returns the columns that are not OCM's.
func (g grid) hiveShards() []shard {
	return slices.DeleteFunc(slices.Clone(g.Shards), func(s shard) bool { return s.Wave == ocmWave })
}

func (g grid) hasNotes() bool {
	return slices.ContainsFunc(g.Shards, func(s shard) bool { return g.NoteOn(s) != "" })
}

// Worst returns the advice that the cell shows. It is the zero value if all is fine.
func (c *cell) Worst() status.Advice {
	if len(c.Diagnoses) == 0 {
		return status.Advice{}
	}
	return c.Diagnoses[0].Advice
}

// PhaseName returns the phase, or says why there is none.
func (c *cell) PhaseName() string {
	switch {
	case c.InOCM():
		return ""
	case c.DeliveredByOCM && c.Phase != "":
		return viaOCM
	case c.Phase != "":
		return string(c.Phase)
	case c.Drift == status.Unknown:
		return phaseUnknown
	}
	return phaseNotDeployed
}

// Release returns the version to show. That on a shard says nothing of the clusters
// that get the addon from OCM.
func (c *cell) Release() string {
	if c.DeliveredByOCM && c.Version != "" {
		return viaOCM
	}
	return cmp.Or(c.Version, noValue)
}

// OwnPhase returns the phase, unless OCM delivers the addon.
func (c *cell) OwnPhase() rollout.Phase {
	if c.DeliveredByOCM {
		return ""
	}
	return c.Phase
}

// ClusterCounts says how many clusters have synced the addon's main set.
func (c *cell) ClusterCounts() string {
	return countClusters(c.Row)
}

// stage is a phase in short: who owns the addon's resources. It is empty for no phase.
type stage string

// The stages. The text's grid shows their initials.
const (
	stageLegacy    stage = "legacy"
	stageMigrating stage = "migrating"
	stageSwitched  stage = "switched"
	stageRollback  stage = "rollback"
)

func stageOf(phase rollout.Phase) stage {
	switch {
	case phase.Switched():
		return stageSwitched
	case phase.InRollback():
		return stageRollback
	case phase.Migrating():
		return stageMigrating
	case phase.Reached(rollout.Legacy):
		return stageLegacy
	}
	return ""
}

func (s stage) initial() string {
	return strings.ToUpper(fmt.Sprintf("%.1s", s))
}
