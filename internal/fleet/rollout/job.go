package rollout

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"scoper/internal/client/gitlab"
	"scoper/internal/client/hive"
	"scoper/internal/config"
)

// Site is one shard of one environment.
type Site struct {
	Environment string       `json:"environment"`
	Shard       config.Shard `json:"shard"`
	// Namespace holds the shard's records, leases and backups.
	Namespace string `json:"namespace"`
	// Earlier are the shards that this one waits for. They can only hold a job
	// back, so they are left out of a target's inputs: a new shard must not
	// redeploy the later waves.
	Earlier []config.Shard `json:"-"`
	// Peers are all the other shards. Any of them may have rejected a release.
	Peers []config.Shard `json:"-"`
}

// SiteOf returns the site of a shard in the environment of that name. It waits
// for those of peers that are in earlier waves and not paused.
func SiteOf(
	name string, environment config.Environment, shard config.Shard, peers []config.Shard,
) Site {
	isItself := func(other config.Shard) bool { return other.Name == shard.Name }

	return Site{
		Environment: name,
		Shard:       shard,
		Namespace:   environment.RecordNamespace(),
		Earlier:     shard.Awaits(peers),
		Peers:       slices.DeleteFunc(slices.Clone(peers), isItself),
	}
}

// Job is one piece of work on one addon at one site.
type Job struct {
	Site
	Shards Shards
	// Listings has, by name, the shards that a reconciler's pass has listed.
	Listings map[string]*Listing

	// Addon is the addon's id.
	Addon string
	// Action names the work in the record's history.
	Action string

	// Apply is false in a dry run, which takes no lease and stores nothing.
	Apply bool
	// Confirmed means that a person has named this addon with --confirm.
	Confirmed bool
	// Superseded lists the recorded commits that a person has declared older than
	// Commit, where git cannot tell.
	Superseded []string
	// EvenIfPaused lets the job ignore a record's spec.paused.
	EvenIfPaused bool
	// IsReconciler means that no person has started the job, and that it never gives up.
	IsReconciler bool
	// IsLastStep means that the job's time is up.
	IsLastStep bool

	// Commit is head's, or "" if head is a working tree with changes, or a plain folder.
	Commit      string
	PipelineURL string
	// Holder names the job to those that wait for its lease.
	Holder string

	// Timeout is how long the job may wait for clusters, once it has made its change.
	Timeout time.Duration
	// LeaseWait is how long a step may wait for the lease.
	LeaseWait time.Duration
	// Progress prints a line to the job's log.
	Progress func(format string, args ...any)
}

// ConfirmVariable is the value of --confirm in a pipeline's manual jobs.
const ConfirmVariable = "SCOPER_CONFIRM"

// HowToConfirm continues a message that asks for --confirm. In a pipeline it says
// how to give a job that value, and elsewhere it is empty.
func (j Job) HowToConfirm(job, value string) string {
	if j.PipelineURL == "" {
		return ""
	}

	return ". In a pipeline, " + gitlab.HowToSetVariable(job, ConfirmVariable, value)
}

// lease returns the lease that keeps other jobs away from the addon. Unlike a
// record, it is shared by all environments, as the names of the addon's objects
// on the shard are.
func (j Job) lease(shard hive.Shard) hive.Lease {
	uniqueHolder := fmt.Sprintf("%s %s #%.8s", j.Action, j.Holder, rand.Text())

	return hive.Lease{
		Shard:     shard,
		Namespace: j.Namespace,
		Name:      objectName("addon", j.Addon),
		Holder:    strings.TrimSpace(uniqueHolder),
		Yields:    j.IsReconciler,
		Waiting: func(holder string) {
			j.Progress("waiting for %s, which holds the lease", holder)
		},
	}
}

// connect prepares a connection to the job's shard, unless the job is to write and has
// no commit to record.
func (j Job) connect() (hive.Shard, error) {
	if j.Apply && j.Commit == "" {
		return nil, errors.New("a shard records the commit that changed it, and head is no commit; " +
			"commit your changes, or name one with --head")
	}
	return j.Shards.Connect(j.Shard, !j.Apply)
}
