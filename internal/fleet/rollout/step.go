package rollout

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"scoper/internal/client/hive"
)

// Work moves an addon towards what is wanted, as far as it can without waiting. It
// returns nil when it is there, and a temporary Refusal when it has to wait.
//
// Work is called again and again, by any process, and may be cut off at any write. So
// it starts from the record and the shard each time, and writes only what differs.
type Work func(context.Context, *Session) error

// State says what has come of a step.
type State int

// The states.
const (
	Done    State = iota
	Retry         // it waits for clusters, metrics, a soak or another job
	Refused       // it needs a person, or another commit
	Failed        // a request has failed
)

// Result is what has come of a step.
type Result struct {
	State State
	// Err says why, for any State but Done.
	Err error
	// After is the least time to let pass before a Retry. Reading a large shard is not
	// cheap, so it is as long as the step has worked.
	After time.Duration
	// LeaseWait is how long the step has waited for another job.
	LeaseWait time.Duration
	// Report includes what the steps before this one have done.
	Report Report
	// Idle says that the work found nothing to do.
	Idle bool
	// Wrote says that the step may have changed more than its outcome in the record.
	Wrote bool
}

// Step moves one addon on one shard one step towards what the work wants. It never
// sleeps, but for the lease. soFar is the Report of the job's last step that Wrote.
//
// It first only looks, without the lease. Most steps end there, as they find that they
// are done or have to wait. One that would write, or refuse, takes the lease and starts
// again from the live shard.
func Step(ctx context.Context, job Job, work Work, soFar Report) Result {
	began := time.Now()

	live, err := job.connect()
	if err != nil {
		return Result{State: Failed, Err: err, Report: soFar}
	}

	s := step{job: job, work: work, soFar: soFar, live: live, clusters: new(clusterReading)}
	result, isConclusive := s.look(ctx)
	if !isConclusive {
		result = s.act(ctx)
	}

	result.After = time.Since(began) - result.LeaseWait
	return result
}

// step is one call of Step.
type step struct {
	job   Job
	work  Work
	soFar Report
	live  hive.Shard
	// clusters is shared by the look and the action that follows it.
	clusters *clusterReading
}

// look does the work without the lease, until it would write.
func (s step) look(ctx context.Context) (result Result, isConclusive bool) {
	var needsLease atomic.Bool
	shard := s.live
	if listing := s.job.Listings[s.job.Shard.Name]; listing != nil {
		shard = listing
	}

	session := s.newSession(shard, func(hive.Ref) error {
		needsLease.Store(true)
		return errNeedsLease
	})
	session.isLooking = true
	session.Progress = func(string, ...any) {}

	err := session.do(ctx, s.work)

	// Another job may be halfway through a change, so what looks wrong may not be.
	if needsLease.Load() || session.isNewRefusal(err) {
		return Result{}, false
	}

	session.Store.Shard = shard
	return session.conclude(ctx, err), true
}

// act does the work on the live shard, with the lease unless it is a dry run.
func (s step) act(ctx context.Context) Result {
	var wrote atomic.Bool
	listing := s.job.Listings[s.job.Shard.Name]
	listing.forget(recordRef(s.job.Namespace, objectName(s.job.Addon, s.job.Environment)))

	session := s.newSession(s.live, func(ref hive.Ref) error {
		wrote.Store(true)
		listing.forget(ref)
		return nil
	})

	var result Result
	asked := time.Now()

	perform := func(ctx context.Context) error {
		leaseWait := time.Since(asked)
		err := session.do(ctx, s.work)
		workWrote := wrote.Load()

		result = session.conclude(ctx, err)
		result.Wrote = workWrote
		result.LeaseWait = leaseWait
		return result.Err
	}

	if !s.job.Apply {
		_ = perform(ctx) // the result has its error
		return result
	}

	err := s.job.lease(s.live).Hold(ctx, s.job.LeaseWait, perform)
	switch {
	case errors.Is(err, hive.ErrLeaseHeld) && s.job.IsReconciler:
		return Result{State: Retry, Err: err, Report: s.soFar}
	case errors.Is(err, hive.ErrLeaseLost) || err != nil && result.Err == nil:
		return Result{State: Failed, Err: err, Report: session.Report, Wrote: wrote.Load()}
	}
	return result
}

// newSession returns a session that asks allow before each write.
func (s step) newSession(unguarded hive.Shard, allow func(hive.Ref) error) *Session {
	shard := guardedShard{Shard: unguarded, allow: allow}

	return &Session{
		Job:      s.job,
		Hive:     shard,
		Store:    Store{Shard: shard, Namespace: s.job.Namespace},
		Report:   s.soFar.clone(),
		allow:    allow,
		clusters: s.clusters,
	}
}

func stateOf(err error) State {
	refusal, isRefusal := errors.AsType[*Refusal](err)

	switch {
	case err == nil:
		return Done
	case !isRefusal:
		return Failed
	case refusal.IsTemporary():
		return Retry
	}
	return Refused
}
