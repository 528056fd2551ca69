// Package status compares what git wants on each shard with what is there.
//
// The caller describes each [Shard] with the [Addon] values that head has for it.
// [Read] joins those with the shard's records and live objects, and returns a
// [Report]. That has one [Row] for each addon on each shard, with its health and
// its [Drift] from git, and prints as text or as Markdown.
package status

import (
	"scoper/internal/client/metrics"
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
	// Migrates says that an entry of migrations covers this shard.
	Migrates bool
}

// Drift says how a shard differs from git.
type Drift string

// The kinds of drift.
const (
	InSync      Drift = "none"
	NotDeployed Drift = "not deployed"
	Differs     Drift = "differs from git"
	Edited      Drift = "edited on the shard"
	NotInGit    Drift = "not in git"
	Unknown     Drift = "unknown"
)

// Report is the state of a fleet.
type Report struct {
	Version int   `json:"version"`
	Rows    []Row `json:"addons"`
	// Problems are the shards that could not be read, or refreshed.
	Problems []Problem `json:"problems"`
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

	Phase         rollout.Phase `json:"phase,omitempty"`
	Commit        string        `json:"commit,omitempty"`
	PendingCommit string        `json:"pendingCommit,omitempty"`
	Pipeline      string        `json:"pipeline,omitempty"`
	rollout.Observation

	Drift Drift `json:"drift"`
	// Migrates is true if git asks for a migration, or one has begun.
	Migrates bool `json:"migrates"`
	// Switched is true once addon-operator is known to own the addon on every cluster.
	Switched bool `json:"switched"`
	// Blocked says why the last job stopped.
	Blocked string `json:"blocked,omitempty"`
	// LeftBehind names the clusters that lost their label in Upsert mode, and kept the addon.
	LeftBehind []string `json:"leftBehind,omitempty"`
	// Remove is the command for an addon that is NotInGit.
	Remove string `json:"remove,omitempty"`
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
