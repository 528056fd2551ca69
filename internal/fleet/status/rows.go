package status

import (
	"cmp"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/shell"
)

// Rows returns a row for each of head's addons that has no record, and then one
// for each record. It contacts nothing, and takes each record's health as it is, so
// the records should have observed the view.
func (s Shard) Rows(records []*rollout.Record, view rollout.View) []Row {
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
		Addon:          addon.ID,
		Folder:         addon.Folder,
		Environment:    s.Environment,
		Shard:          s.Shard.Name,
		ShardPaused:    s.Shard.Paused,
		Wave:           s.Shard.WaveNumber(),
		HeadVersion:    addon.Version,
		HeadDigest:     addon.Digest,
		Observation:    rollout.Observation{Health: rollout.Unknown},
		Drift:          drift,
		DeliveredByOCM: addon.DeliveredByOCM,
		Migrates:       addon.Migrates,
		Unsupported:    addon.Unsupported,
		kubeContext:    s.Shard.KubeContext(),
		namespace:      s.Namespace,
	}
}

// recordRow returns the row of an addon that has a record on the shard.
func (s Shard) recordRow(record *rollout.Record, view rollout.View) Row {
	addon := s.findAddon(record.Spec.Addon)
	row := s.blankRow(addon, Unknown)
	if err := record.CheckReadable(); err != nil {
		row.Blocked = err.Error()
		row.BlockedBy = rollout.UnreadableRecord
		return row
	}

	status := record.Status
	row.Phase = status.Phase
	row.Commit = status.Commit
	row.PendingCommit = status.PendingCommit
	row.Pipeline = status.Pipeline
	row.Version = runningVersion(addon, status)

	row.Observation = status.Observation
	row.sets = setNames(status.Applied)
	row.Lagging = lagsOf(row.sets, view)
	if status.Phase == "" {
		row.Health = rollout.Unknown // nothing has been applied that could be healthy
	}

	// A set that selects nothing is healthy, whatever becomes of the addon.
	row.DeliveredByOCM = addon.DeliveredByOCM && row.Clusters.Total == 0
	if row.DeliveredByOCM && row.Health == rollout.Healthy {
		row.Health = rollout.Unknown
	}

	row.recordName = record.Name
	row.Paused = record.Spec.Paused
	row.Blocked = status.Blocked()
	row.BlockedBy = status.BlockedBy()
	row.Waiting = status.Waiting()
	row.Handover = status.Handover
	row.Soak = status.Soak
	row.Rejected = status.Rejected
	row.History = status.History

	row.Migrates = addon.Migrates || status.Phase.Migrating()
	row.Switched = status.Phase.Switched()
	if status.Migration != nil {
		row.LeftBehind = status.Migration.LeftBehind
		row.Ignored = status.Migration.Ignored
	}

	row.Drift = s.drift(addon, status, view)
	row.isEdited = status.RenderDigest != "" && editedOnShard(addon.ID, status, view)
	if row.Drift == NotInGit {
		row.Remove = fmt.Sprintf("scoper remove %s --environment %s --shard %s --apply",
			shell.Quote(addon.ID), shell.Quote(s.Environment), shell.Quote(s.Shard.Name))
	}
	return row
}

func setNames(applied []hive.Ref) []string {
	var names []string
	for _, ref := range applied {
		if ref.IsSelectorSyncSet() {
			names = append(names, ref.Name)
		}
	}
	return names
}

// runningVersion names the release that the shard has, or returns "" if it has none.
func runningVersion(addon Addon, status rollout.Status) string {
	if status.Version != "" {
		return status.Version
	}

	hasHeadsRender := status.RenderDigest == addon.Digest
	if hasHeadsRender && addon.Version != "" {
		return addon.Version
	}

	// After an automatic rollback the record's commit is the rejected one.
	if status.Soak != nil && status.Soak.Result == rollout.SoakRolledBack {
		for _, healthy := range status.HealthyReleases {
			if healthy.RenderDigest == status.RenderDigest {
				return VersionOf(healthy)
			}
		}
		return ""
	}
	return ShortCommit(status.Commit)
}

// VersionOf names a release by its version, or else by its short commit.
func VersionOf(release rollout.Release) string {
	return cmp.Or(release.Version, ShortCommit(release.Commit))
}

// ShortCommit abbreviates a commit's id.
func ShortCommit(commit string) string {
	return fmt.Sprintf("%.8s", commit)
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
	case status.Phase == "":
		return NotDeployed
	case status.RenderDigest != addon.Digest:
		return Differs
	case editedOnShard(addon.ID, status, view):
		return Edited
	case status.Migration != nil && len(status.Migration.Ignored) > 0:
		return NotCarriedOut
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
