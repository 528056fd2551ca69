// Package run performs targets, in the order of their edges and in parallel. A
// failure stops only what needs the target that failed.
package run

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"scoper/internal/graph"
)

// WaitingAtOnce is how many targets may wait on shards at the same time.
const WaitingAtOnce = 16

// Progress is told what a Runner does, from several goroutines.
type Progress interface {
	Log(id graph.ID, line string)
	Done(result Result)
}

// Runner performs targets.
type Runner struct {
	Run *graph.Run
	// Output may be nil for targets that write no file.
	Output   *Output
	Progress Progress
	// Workers is how many targets work at once. 0 suits the machine.
	Workers int
	// Earlier holds the statuses of prerequisites that other jobs have performed.
	Earlier []Result
	// ReadErr fails if the repository could not be read, which voids any outcome.
	ReadErr func() error
}

// Perform returns a result for each target, in their order. Its error means that
// the run was cut short; the results that were written until then are whole.
func (r Runner) Perform(ctx context.Context, targets []graph.Target) ([]Result, error) {
	s, err := r.schedule(targets)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	working, waiting := newLane(cmp.Or(r.Workers, 2*runtime.GOMAXPROCS(0))), newLane(cmp.Or(r.Workers, WaitingAtOnce))
	done := make(chan int, len(targets))
	for _, l := range []*lane{working, waiting} {
		for range min(l.workers, len(targets)) {
			group.Go(func() error { return r.work(ctx, s, l.next, done) })
		}
	}
	unfinished := s.dispatch(ctx, done, working, waiting)
	close(working.next)
	close(waiting.next)
	if err := cmp.Or(group.Wait(), unfinished); err != nil {
		return nil, err
	}
	return s.results[:len(targets)], nil
}

func (r Runner) work(ctx context.Context, s *schedule, queue <-chan int, done chan<- int) error {
	for i := range queue {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		result, err := r.one(ctx, s.targets[i], s.blocker(s.targets[i]))
		if err != nil {
			return err
		}
		s.results[i] = result
		if r.Progress != nil {
			r.Progress.Done(result)
		}
		done <- i
	}
	return nil
}

func (r Runner) one(ctx context.Context, t graph.Target, blocker string) (result Result, err error) {
	work := r.Run.WorkOf(t)
	work.Logf = func(format string, args ...any) {
		if r.Progress != nil {
			r.Progress.Log(t.ID, fmt.Sprintf(format, args...))
		}
	}
	var partial string
	if r.Output != nil {
		if partial, err = r.Output.begin(); err != nil {
			return result, err
		}
		work.Dir = r.Output.path(partial)
	}
	if result = NewResult(t, Blocked); blocker == "" {
		result = perform(ctx, t, work)
	} else {
		result.Error = blocker
	}
	result.Commit, result.JobURL = r.Run.Commit, r.Run.JobURL
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	if r.ReadErr != nil {
		err = r.ReadErr()
	}
	if err == nil && r.Output != nil {
		if err = r.Output.finish(partial, result); err != nil {
			err = fmt.Errorf("writing the result of %s: %w", t.ID, err)
		}
	}
	return result, err
}

func perform(ctx context.Context, t graph.Target, work *graph.Work) (result Result) {
	if work.Offline && !t.Kind.RunsOffline {
		result = NewResult(t, Skipped)
		result.NotDone = "it may need the network, and --offline is given"

		return result
	}

	result = NewResult(t, Failed)
	defer func() {
		// Libraries panic on some manifests. That must cost one target, not the run.
		if cause := recover(); cause != nil {
			result.Error = fmt.Sprintf("scoper could not handle this input, which is a fault in scoper: %v", cause)
		}
	}()
	outcome, err := t.Inputs.Perform(ctx, work)
	result.Outcome = outcome
	switch {
	case err != nil:
		result.Error = err.Error()
	case outcome.Findings.Failed():
	case outcome.NotDone != "":
		result.Status = Skipped
	default:
		result.Status = Passed
	}
	return result
}
