package status

import (
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/shell"
)

// rows returns a row for each of head's addons that has no record, and then one
// for each record.
func (s Shard) rows(records []*rollout.Record, view rollout.View) []Row {
	var rows []Row
	for _, addon := range s.Addons {
		if !hasRecord(records, addon.ID) {
			rows = append(rows, s.blankRow(addon, NotDeployed))
		}
	}

	for _, record := range records {
		rows = append(rows, s.recordRow(record, view))
	}
	return rows
}

func hasRecord(records []*rollout.Record, id string) bool {
	return slices.ContainsFunc(records, func(r *rollout.Record) bool { return r.Spec.Addon == id })
}

// unknownRows returns the rows of a shard that cannot be read.
func (s Shard) unknownRows() []Row {
	var rows []Row
	for _, addon := range s.Addons {
		rows = append(rows, s.blankRow(addon, Unknown))
	}
	return rows
}

// blankRow returns a row with only what git knows.
func (s Shard) blankRow(addon Addon, drift Drift) Row {
	return Row{
		Addon:       addon.ID,
		Folder:      addon.Folder,
		Environment: s.Environment,
		Shard:       s.Shard.Name,
		ShardPaused: s.Shard.Paused,
		Observation: rollout.Observation{Health: rollout.Unknown},
		Drift:       drift,
		Migrates:    addon.Migrates,
	}
}

// recordRow returns the row of an addon that has a record on the shard.
func (s Shard) recordRow(record *rollout.Record, view rollout.View) Row {
	addon := s.findAddon(record.Spec.Addon)
	row := s.blankRow(addon, Unknown)
	if err := record.CheckReadable(); err != nil {
		row.Blocked = err.Error()
		return row
	}

	status := record.Status
	row.Phase = status.Phase
	row.Commit = status.Commit
	row.PendingCommit = status.PendingCommit
	row.Pipeline = status.Pipeline
	row.Observation = status.Observation
	row.Blocked = status.Blocked()

	row.Migrates = addon.Migrates || status.Phase.Migrating()
	row.Switched = status.Phase.Switched()
	if status.Migration != nil {
		row.LeftBehind = status.Migration.LeftBehind
	}

	row.Drift = s.drift(addon, status, view)
	if row.Drift == NotInGit {
		row.Remove = fmt.Sprintf("scoper remove %s --environment %s --shard %s --apply",
			shell.Quote(addon.ID), shell.Quote(s.Environment), shell.Quote(s.Shard.Name))
	}
	return row
}

// findAddon returns head's addon with that id. If head has none, it returns one
// without a Folder.
func (s Shard) findAddon(id string) Addon {
	for _, addon := range s.Addons {
		if addon.ID == id {
			return addon
		}
	}
	return Addon{ID: id}
}

// drift compares an addon in git with its record, and the record with the shard.
func (s Shard) drift(addon Addon, status rollout.Status, view rollout.View) Drift {
	inGit := addon.Folder != ""
	switch {
	case !inGit && slices.ContainsFunc(s.Addons, Addon.failsToRender):
		return Unknown // the addon that does not render may have this id
	case !inGit:
		return NotInGit
	case addon.failsToRender():
		return Unknown
	case status.RenderDigest != addon.Digest:
		return Differs
	case editedOnShard(addon.ID, status, view):
		return Edited
	}
	return InSync
}

func (a Addon) failsToRender() bool {
	return a.Digest == ""
}

// editedOnShard reports whether the addon's main set is not as scoper left it, or
// the legacy set is back after a migration. Between owners there is no set to compare.
func editedOnShard(id string, status rollout.Status, view rollout.View) bool {
	recorded := status.SyncSet
	if recorded == nil || status.Phase.BetweenOwners() {
		return false
	}

	live, exists := view.Sets[recorded.Name]
	if !exists || !recorded.Matches(live) {
		return true
	}

	// With the same content, a new generation means a new mode. The Upsert step
	// records its own change of mode only once every cluster has seen it.
	modeChanged := live.GetGeneration() != recorded.Generation
	if modeChanged && status.Phase != rollout.Upserting {
		return true
	}

	_, hasLegacySet := view.Sets[hive.LegacySetName(id)]
	return hasLegacySet && status.Phase.Reached(rollout.Adopted)
}
