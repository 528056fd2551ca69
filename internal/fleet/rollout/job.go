package rollout

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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
}

// SiteOf returns the site of a shard in the environment of that name. It waits
// for those of peers that are in earlier waves and not paused.
func SiteOf(
	name string, environment config.Environment, shard config.Shard, peers []config.Shard,
) Site {
	return Site{
		Environment: name,
		Shard:       shard,
		Namespace:   environment.RecordNamespace(),
		Earlier:     shard.Awaits(peers),
	}
}

// Job is one piece of work on one addon at one site.
type Job struct {
	Site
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

	// Commit is head's, or "" if head is a working tree with changes, or a plain folder.
	Commit      string
	PipelineURL string
	// Holder names the job to those that wait for its lease.
	Holder string

	// Timeout is how long the job may wait for clusters once it has the lease.
	Timeout time.Duration
	// LeaseWait is how long it may wait for the lease.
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

// Work is what a job does once it has the lease and the record.
type Work func(context.Context, *Session) error

// Run gives work the addon's record and sole use of the addon on the shard, and
// then records how it went. The report is valid even if there is an error.
func (j Job) Run(ctx context.Context, work Work) (Report, error) {
	shard, err := j.connect(j.Shard, !j.Apply)
	if err != nil {
		return Report{}, err
	}
	session := &Session{
		Job:   j,
		Hive:  shard,
		Store: Store{Shard: shard, Namespace: j.Namespace},
	}

	if j.Apply {
		err = j.lease(shard).Hold(ctx, j.LeaseWait, func(ctx context.Context) error {
			return session.run(ctx, work)
		})
	} else {
		err = session.run(ctx, work)
	}
	return session.Report, err
}

// lease returns the lease that keeps other jobs away from the addon. Unlike a
// record, it is shared by all environments, as the names of the addon's objects
// on the shard are.
func (j Job) lease(shard *hive.Shard) hive.Lease {
	uniqueHolder := fmt.Sprintf("%s %s #%.8s", j.Action, j.Holder, rand.Text())

	return hive.Lease{
		Shard:     shard,
		Namespace: j.Namespace,
		Name:      objectName("addon", j.Addon),
		Holder:    strings.TrimSpace(uniqueHolder),
		Waiting: func(holder string) {
			j.Progress("waiting for %s, which holds the lease", holder)
		},
	}
}

// connect prepares a connection to a shard, unless the job is to write and has
// no commit to record.
func (j Job) connect(shard config.Shard, dryRun bool) (*hive.Shard, error) {
	if j.Apply && j.Commit == "" {
		return nil, errors.New("a shard records the commit that changed it, and head is no commit; " +
			"commit your changes, or name one with --head")
	}
	return hive.Connect(shard.KubeContext(), dryRun)
}

// ReadRecord reads the addon's record on a shard, without a lease.
func (j Job) ReadRecord(ctx context.Context, shard config.Shard) (*Record, error) {
	const dryRun = true
	connection, err := j.connect(shard, dryRun)
	if err != nil {
		return nil, err
	}

	store := Store{Shard: connection, Namespace: j.Namespace}
	return store.Get(ctx, j.Addon, j.Environment)
}

// CheckEarlierWaves refuses unless every earlier shard is done. whyNotDone is
// given the addon's status on each, and returns "" if that shard is. A shard
// that cannot be read holds the job back too.
func (j Job) CheckEarlierWaves(ctx context.Context, whyNotDone func(Status) string) error {
	var notDone []string
	for _, shard := range j.Earlier {
		record, err := j.ReadRecord(ctx, shard)
		if err != nil {
			notDone = append(notDone, fmt.Sprintf("%s: %v", shard.Name, err))
			continue
		}
		if why := whyNotDone(record.Status); why != "" {
			notDone = append(notDone, shard.Name+" "+why)
		}
	}

	return Refuse(EarlierWave, "an earlier wave is not done; finish it, or pause its shard").
		IfAny(notDone)
}
