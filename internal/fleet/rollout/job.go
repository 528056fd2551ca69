package rollout

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
	"scoper/internal/config"
)

// Site is one shard of one environment.
type Site struct {
	Environment string       `json:"environment"`
	Shard       config.Shard `json:"shard"`
	Namespace   string       `json:"namespace"`
	// Earlier are the shards that this one waits for. They can only hold a job
	// back, so they are no input: a new shard must not redeploy the later waves.
	Earlier []config.Shard `json:"-"`
}

// SiteOf returns the site of a shard, which waits for those of peers that are
// in earlier waves and not paused.
func SiteOf(name string, environment config.Environment, shard config.Shard, peers []config.Shard) Site {
	return Site{name, shard, environment.RecordNamespace(), shard.Awaits(peers)}
}

// Job is one piece of work on one addon at one site.
type Job struct {
	Site
	Addon string // the id
	// Action names the work in the record's history.
	Action string
	// Without Apply a job is a dry run: it takes no lease, and stores nothing.
	Apply bool
	// Confirmed means that a person has named this addon with --confirm.
	Confirmed bool
	// Superseded lists the recorded commits that a person has declared older than
	// Commit, where git cannot tell.
	Superseded []string
	// EvenIfPaused lets the job pass a record's spec.paused.
	EvenIfPaused bool

	Commit      string
	PipelineURL string
	// Holder names the job to those that wait for its lease.
	Holder             string
	Timeout, LeaseWait time.Duration
	Progress           func(format string, args ...any)
}

func (j Job) connect(shard config.Shard, dryRun bool) (*hive.Shard, error) {
	if j.Apply && j.Commit == "" {
		return nil, errors.New("a shard records the commit that changed it, and head is no commit; commit your changes, or name one with --head")
	}
	return hive.Connect(shard.KubeContext(), dryRun)
}

// Peek reads the addon's record on a shard, without a lease.
func (j Job) Peek(ctx context.Context, shard config.Shard) (*Record, error) {
	connection, err := j.connect(shard, true)
	if err != nil {
		return nil, err
	}
	return Store{connection, j.Namespace}.Get(ctx, j.Addon, j.Environment)
}

// AwaitsEarlier refuses unless lack finds nothing to say about the record on
// each earlier shard. A shard that cannot be read holds the job back.
func (j Job) AwaitsEarlier(ctx context.Context, lack func(Status) string) error {
	var details []string
	for _, shard := range j.Earlier {
		if record, err := j.Peek(ctx, shard); err != nil {
			details = append(details, fmt.Sprintf("%s: %v", shard.Name, err))
		} else if why := lack(record.Status); why != "" {
			details = append(details, shard.Name+" "+why)
		}
	}
	return Refuse(EarlierWave, "an earlier wave is not done; finish it, or pause its shard").Over(details)
}

// Run gives work the addon's record and sole use of the addon on the shard, and
// then records how it went.
func (j Job) Run(ctx context.Context, work func(context.Context, *Session) error) (Report, error) {
	shard, err := j.connect(j.Shard, !j.Apply)
	if err != nil {
		return Report{}, err
	}
	s := &Session{Job: j, Hive: shard, Store: Store{shard, j.Namespace}}
	run := func(ctx context.Context) error {
		if s.record, err = s.Store.Get(ctx, j.Addon, j.Environment); err != nil {
			return err
		}
		if s.record.Spec.Paused && !j.EvenIfPaused {
			return Refuse(Paused, "record %s has spec.paused; clear it and run this job again", s.record.Name)
		}
		s.deadline = time.Now().Add(j.Timeout)
		return s.finish(ctx, work(ctx, s))
	}
	if !j.Apply {
		err = run(ctx)
		return s.Report, err
	}
	// The lease is the id's and not the record's, as names on the shard are.
	err = hive.Lease{
		Shard: shard, Namespace: j.Namespace, Name: objectName("addon", j.Addon),
		Holder:  strings.TrimSpace(fmt.Sprintf("%s %s #%.8s", j.Action, j.Holder, rand.Text())),
		Waiting: func(holder string) { j.Progress("waiting for %s, which holds the lease", holder) },
	}.Hold(ctx, j.LeaseWait, run)
	return s.Report, err
}

// finish records the outcome and the health that was seen. It creates no record,
// and leaves alone one that the job had no business with.
func (s *Session) finish(ctx context.Context, outcome error) error {
	s.Report.Phase = s.Status().Phase
	if s.idle || s.Status().Phase == "" || ctx.Err() != nil {
		return outcome
	}
	view, unseen := s.view(ctx)
	result := Succeeded
	var refusal *Refusal
	if errors.As(outcome, &refusal) {
		result = string(refusal.Reason)
	} else if outcome != nil {
		result = "Failed"
	}
	err := s.Save(ctx, func(status *Status) {
		if unseen == nil {
			status.Observe(view)
		}
		if outcome == nil {
			status.setCondition(conditionBlocked, metav1.ConditionFalse, result, "")
		} else {
			status.setCondition(conditionBlocked, metav1.ConditionTrue, result, s.Action+": "+outcome.Error())
		}
		status.remember(Event{metav1.Now(), s.Action, result, status.Phase, s.Commit, s.PipelineURL})
	})
	if status := s.Status(); unseen == nil {
		s.Report.Clusters = &status.Clusters
		s.NoteLeftBehind(status.Migration)
	}
	if outcome != nil {
		return outcome
	}
	return err
}
