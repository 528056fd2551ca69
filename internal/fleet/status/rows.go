package status

import (
	"slices"
	"strings"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// rows joins head's addons with the records. An addon without one has that drift.
func (s Shard) rows(records []*rollout.Record, view rollout.View, absent Drift) []Row {
	var rows []Row
	for _, addon := range s.Addons {
		if !slices.ContainsFunc(records, func(r *rollout.Record) bool { return r.Spec.Addon == addon.ID }) {
			rows = append(rows, s.blank(addon, absent))
		}
	}
	for _, record := range records {
		addon := Addon{ID: record.Spec.Addon}
		if i := slices.IndexFunc(s.Addons, func(a Addon) bool { return a.ID == addon.ID }); i >= 0 {
			addon = s.Addons[i]
		}
		rows = append(rows, s.row(addon, record, view))
	}
	return rows
}

func (s Shard) blank(addon Addon, drift Drift) Row {
	return Row{
		Addon: addon.ID, Folder: addon.Folder, Environment: s.Environment, Shard: s.Shard.Name, ShardPaused: s.Shard.Paused,
		Observation: rollout.Observation{Health: rollout.Unknown}, Drift: drift, Migrates: addon.Migrates,
	}
}

func (s Shard) row(addon Addon, record *rollout.Record, view rollout.View) Row {
	row, status := s.blank(addon, Unknown), record.Status
	if err := record.Readable(); err != nil {
		row.Blocked = err.Error()
		return row
	}
	row.Phase, row.Commit, row.PendingCommit, row.Pipeline = status.Phase, status.Commit, status.PendingCommit, status.Pipeline
	row.Observation, row.Blocked, row.Drift = status.Observation, status.Blocked(), s.drift(addon, status, view)
	row.Migrates, row.Switched = addon.Migrates || status.Phase.Migrating(), status.Phase.Switched()
	if status.Migration != nil {
		row.LeftBehind = status.Migration.LeftBehind
	}
	if row.Drift == NotInGit {
		row.Remove = strings.Join([]string{"scoper remove", word(addon.ID), "--environment", word(s.Environment), "--shard", word(s.Shard.Name), "--apply"}, " ")
	}
	return row
}

func (s Shard) drift(addon Addon, status rollout.Status, view rollout.View) Drift {
	switch {
	case addon.Folder == "" && slices.ContainsFunc(s.Addons, func(a Addon) bool { return a.Digest == "" }):
		return Unknown // the addon that does not render may have this id
	case addon.Folder == "":
		return NotInGit
	case addon.Digest == "":
		return Unknown
	case status.RenderDigest != addon.Digest:
		return Differs
	case status.SyncSet == nil || status.Phase.Handover():
		return InSync
	}
	live, exists := view.Sets[status.SyncSet.Name]
	// Phase 1 records its change of mode only once every cluster has seen it.
	modeChanged := status.Phase != rollout.Upserting && live.GetGeneration() != status.SyncSet.Generation
	_, hasLegacy := view.Sets[hive.LegacySetName(addon.ID)]
	if !exists || !status.SyncSet.Is(live) || modeChanged || hasLegacy && status.Phase.Reached(rollout.Adopted) {
		return Edited
	}
	return InSync
}

// word quotes text for a shell, if it needs that.
func word(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
