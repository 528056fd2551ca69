// Package status compares what git wants on each shard with what is there.
//
// The caller describes each [Shard] with the [Addon] values that head has for it.
// [Read] joins those with the shard's records and live objects, and returns a
// [Report]. That has one [Row] for each addon on each shard, with its health and
// its [Drift] from git. [ReadOCM] adds a [Publication] for each addon in OCM.
//
// The rest is computed from a report alone. [Report.Diagnoses] says what is wrong
// and what to do about it, and [Report.Shortfalls] what keeps the fleet from having
// switched. Package output/fleetview shows both.
package status

import (
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

// reportVersion is the version of the report's JSON format.
const reportVersion = 1

// Shard is a shard of one environment, and what head wants there.
type Shard struct {
	rollout.Site
	Addons []Addon
	// Metrics is nil if the environment has none.
	Metrics metrics.Source
	// HasHealthGates makes the metrics count for addons that have not migrated too.
	HasHealthGates bool
}

// Addon is an addon that head has.
type Addon struct {
	ID     string
	Folder string
	// Digest is deploy.Digest of its render, or "" if it does not render.
	Digest string
	// Version is that of its release, or "" if git does not say.
	Version string
	// DeliveredByOCM says that clusters get it from OCM.
	DeliveredByOCM bool
	// Migrates says that an entry of migrations covers this shard.
	Migrates bool
	// Unsupported says why no Addon can replace its render. It is set only with Migrates.
	Unsupported []string
}

// Drift says how a shard, or OCM, differs from git.
type Drift string

// The kinds of drift.
const (
	InSync        Drift = "none"
	NotDeployed   Drift = "not deployed"
	NotPublished  Drift = "not published"
	Differs       Drift = "differs from git"
	Edited        Drift = "edited on the shard"
	NotCarriedOut Drift = "not carried out"
	NotInGit      Drift = "not in git"
	Unknown       Drift = "unknown"
)

// Report is the state of a fleet.
type Report struct {
	Version int `json:"version"`
	// Head is the commit that the shards were compared with, if the caller has set it.
	Head string `json:"head,omitempty"`
	Rows []Row  `json:"addons"`
	// Problems are the shards that could not be read, or refreshed.
	Problems []Problem `json:"problems"`
	// OCM is what the caller has got from ReadOCM.
	OCM []Publication `json:"ocm,omitempty"`
}

// Row is one addon on one shard.
type Row struct {
	// Addon is the addon's id.
	Addon string `json:"addon"`
	// Folder is empty if git no longer has the addon.
	Folder      string `json:"folder,omitempty"`
	Environment string `json:"environment"`
	Shard       string `json:"shard"`
	ShardPaused bool   `json:"shardPaused,omitempty"`
	Wave        int    `json:"wave"`

	// Version names the release on the shard: by its version, or else by its short commit.
	Version string `json:"version,omitempty"`
	// HeadVersion and HeadDigest describe head's render. Both are empty if there is none.
	HeadVersion string `json:"headVersion,omitempty"`
	HeadDigest  string `json:"headDigest,omitempty"`

	Phase         rollout.Phase `json:"phase,omitempty"`
	Commit        string        `json:"commit,omitempty"`
	PendingCommit string        `json:"pendingCommit,omitempty"`
	Pipeline      string        `json:"pipeline,omitempty"`
	rollout.Observation
	// Lagging has every cluster that lacks one of the addon's sets, the failures first.
	Lagging []Lag `json:"lagging,omitempty"`

	Drift Drift `json:"drift"`
	// DeliveredByOCM says that OCM delivers the addon, and its set selects no cluster of the
	// shard. The row is then about the objects on the shard, and not about any cluster.
	DeliveredByOCM bool `json:"deliveredByOCM,omitempty"`
	// Migrates is true if git asks for a migration, or one has begun.
	Migrates bool `json:"migrates"`
	// Switched is true once addon-operator is known to own the addon on every cluster.
	Switched bool `json:"switched"`
	// Unsupported says why the addon cannot be migrated, although git asks for it.
	Unsupported []string `json:"unsupported,omitempty"`
	// Ignored is what releases have changed, and addon-operator does not carry out.
	Ignored []addonform.Ignored `json:"ignored,omitempty"`
	// LeftBehind names the clusters that lost their label in Upsert mode, and kept the addon.
	LeftBehind []string `json:"leftBehind,omitempty"`
	// Remove is the command for an addon that is NotInGit.
	Remove string `json:"remove,omitempty"`

	// Paused is the record's spec.paused.
	Paused bool `json:"paused,omitempty"`
	// Blocked says why the last job stopped, and BlockedBy says it in one word.
	Blocked   string         `json:"blocked,omitempty"`
	BlockedBy rollout.Reason `json:"blockedBy,omitempty"`
	// Waiting says what the work under way waits for.
	Waiting string `json:"waiting,omitempty"`

	// These are the record's.
	Handover *rollout.Release    `json:"handover,omitempty"`
	Soak     *rollout.Soak       `json:"soak,omitempty"`
	Rejected []rollout.Rejection `json:"rejected,omitempty"`
	History  []rollout.Event     `json:"history,omitempty"`

	// These say where the record is, for the commands of a Diagnosis.
	kubeContext string
	namespace   string
	recordName  string
	// isEdited holds even where Drift names another difference.
	isEdited bool
	// sets names the Components that are SelectorSyncSets.
	sets []string
}

// Place is one addon on one shard. Without an Addon it is the whole shard.
type Place struct {
	Environment string
	Addon       string
	Shard       string
}

// WholeShard returns the place's shard.
func (p Place) WholeShard() Place {
	return Place{Environment: p.Environment, Shard: p.Shard}
}

// Place returns what the row is about.
func (row Row) Place() Place {
	return Place{Environment: row.Environment, Addon: row.Addon, Shard: row.Shard}
}

// IsUnread reports whether the row's shard could not be read, so that it has only what git knows.
func (row Row) IsUnread() bool {
	return row.Drift == Unknown && row.Phase == "" && row.Blocked == "" && row.ObservedAt == nil
}

// Problem is an error on one shard.
type Problem struct {
	Environment string `json:"environment"`
	Shard       string `json:"shard"`
	Message     string `json:"message"`
}

// Switched returns how many rows have switched to addon-operator, and how many
// migrate in all.
func (r Report) Switched() (int, int) {
	var done, total int
	for _, row := range r.Rows {
		if row.Migrates {
			total++
		}
		if row.Switched {
			done++
		}
	}
	return done, total
}
