// Package migrate moves an addon on one Hive shard from a SelectorSyncSet that
// owns its OLM resources to one that owns an Addon, and back.
//
// Nothing here trusts the order of jobs. Each step takes the addon's lease,
// reads the record and the live objects, records its intent before it writes,
// and so can be killed at any point and run again.
package migrate

import (
	"time"

	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

// Step is the last part of a migrate target's id.
type Step string

// The five phases, and the two steps that people choose.
const (
	Preflight Step = "0-preflight"
	Upsert    Step = "1-upsert"
	Release   Step = "2-release"
	Adopt     Step = rollout.AdoptAction
	Verify    Step = "4-verify"
	Finalize  Step = "finalize"
	Rollback  Step = "rollback"
)

// Phases returns the steps of a migration, in order.
func Phases() []Step { return []Step{Preflight, Upsert, Release, Adopt, Verify} }

// Steps returns the Phases, then Finalize and Rollback.
func Steps() []Step { return append(Phases(), Finalize, Rollback) }

// Manual reports whether a person starts the step's job.
func (s Step) Manual() bool { return s == Upsert || s == Finalize || s == Rollback }

// Description says in one line what the step does.
func (s Step) Description() string {
	return map[Step]string{
		Preflight: "Check that addon-operator runs on every cluster, and that the Addon accounts for the whole SelectorSyncSet",
		Upsert:    "Switch the SelectorSyncSet to Upsert, and wait until every cluster has seen it",
		Release:   "Back the SelectorSyncSet up, prove that Hive will delete nothing, and delete it",
		Adopt:     "Create the SelectorSyncSet that holds the Addon, in Upsert",
		Verify:    "Wait for a fresh healthy sample from addon-operator on every cluster",
		Finalize:  "Return to Sync, so that removing a cluster's label uninstalls the addon again",
		Rollback:  "Restore the legacy SelectorSyncSet with the release last deployed",
	}[s]
}

// ChecksOperator reports whether the step includes the preflight.
func (s Step) ChecksOperator() bool { return s == Preflight || s == Upsert || s == Release }

// ReadsMetrics reports whether the step needs addon-operator's metrics. Phase 3
// and the rollback do not, so that an outage cannot leave an addon without an owner.
func (s Step) ReadsMetrics() bool { return s != Adopt && s != Rollback }

// OwnTimeout returns the timeouts with every field cleared but the step's own.
func (s Step) OwnTimeout(all config.Timeouts) config.Timeouts {
	var own config.Timeouts
	*s.timeoutField(&own) = *s.timeoutField(&all)

	return own
}

// timeoutField returns the step's own field of the timeouts.
func (s Step) timeoutField(t *config.Timeouts) *config.Duration {
	return map[Step]*config.Duration{
		Preflight: &t.Preflight, Upsert: &t.Upsert, Release: &t.Release, Adopt: &t.Adopt,
		Verify: &t.Verify, Finalize: &t.Finalize, Rollback: &t.Rollback,
	}[s]
}

// Timeout returns how long the step may wait.
func (s Step) Timeout(timeouts config.Timeouts) time.Duration {
	if s == Preflight {
		return timeouts.Preflight.Or(2 * time.Minute)
	}
	return s.timeoutField(&timeouts).Or(20 * time.Minute)
}
