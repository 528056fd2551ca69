package migrate

import (
	"time"

	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

// Step is one job of a migration, and the last part of a migrate target's id.
type Step string

// The five numbered steps, and the two that people choose.
const (
	Preflight Step = "0-preflight"
	Upsert    Step = "1-upsert"
	Release   Step = "2-release"
	Adopt     Step = rollout.AdoptAction // "3-adopt"
	Verify    Step = "4-verify"
	Finalize  Step = "finalize"
	Rollback  Step = rollout.RollbackAction // "rollback"
)

// How long a step may wait, unless the configuration says otherwise.
const (
	defaultPreflightTimeout = 2 * time.Minute
	defaultTimeout          = 20 * time.Minute
)

// Phases returns the numbered steps, in order.
func Phases() []Step {
	return []Step{Preflight, Upsert, Release, Adopt, Verify}
}

// Steps returns the Phases, then Finalize and Rollback.
func Steps() []Step {
	return append(Phases(), Finalize, Rollback)
}

// Manual reports whether a person starts the step's job.
func (s Step) Manual() bool {
	return s == Upsert || s == Finalize || s == Rollback
}

// Description says in one line what the step does.
func (s Step) Description() string {
	switch s {
	case Preflight:
		return "Check that addon-operator runs on every cluster, " +
			"and that the Addon accounts for the whole SelectorSyncSet"
	case Upsert:
		return "Switch the SelectorSyncSet to Upsert, and wait until every cluster has seen it"
	case Release:
		return "Back the SelectorSyncSet up, prove that Hive will delete nothing, and delete it"
	case Adopt:
		return "Create the SelectorSyncSet that holds the Addon, in Upsert"
	case Verify:
		return "Wait for a fresh healthy sample from addon-operator on every cluster"
	case Finalize:
		return "Return to Sync, so that removing a cluster's label uninstalls the addon again"
	case Rollback:
		return "Restore the legacy SelectorSyncSet with the release last deployed"
	}
	return ""
}

// ChecksOperator reports whether the step includes the preflight's checks.
func (s Step) ChecksOperator() bool {
	return s == Preflight || s == Upsert || s == Release
}

// ReadsMetrics reports whether the step needs addon-operator's metrics. Adopt and
// Rollback do not, so that an outage cannot leave an addon without an owner.
func (s Step) ReadsMetrics() bool {
	return s != Adopt && s != Rollback
}

// Timeout returns how long the step may wait.
func (s Step) Timeout(timeouts config.Timeouts) time.Duration {
	configured := s.timeoutField(&timeouts)
	if s == Preflight {
		return configured.Or(defaultPreflightTimeout)
	}
	return configured.Or(defaultTimeout)
}

// OwnTimeout returns the timeouts with every field cleared but the step's own.
func (s Step) OwnTimeout(all config.Timeouts) config.Timeouts {
	var own config.Timeouts
	field := s.timeoutField(&own)
	*field = *s.timeoutField(&all)

	return own
}

// timeoutField returns the step's own field of the timeouts.
func (s Step) timeoutField(timeouts *config.Timeouts) *config.Duration {
	switch s {
	case Preflight:
		return &timeouts.Preflight
	case Upsert:
		return &timeouts.Upsert
	case Release:
		return &timeouts.Release
	case Adopt:
		return &timeouts.Adopt
	case Verify:
		return &timeouts.Verify
	case Finalize:
		return &timeouts.Finalize
	case Rollback:
		return &timeouts.Rollback
	}
	return nil
}
