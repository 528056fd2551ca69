// Package run performs targets, in the order of their edges and in parallel. A
// failure stops only what needs the target that failed.
package run

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"scoper/internal/graph"
	"scoper/internal/target"
)

// waitingAtOnce is how many targets may wait on shards at the same time.
const waitingAtOnce = 16

// Progress is told what a Runner does, from several goroutines.
type Progress interface {
	Log(id target.ID, line string)
	Done(result Result)
}

// Runner performs targets.
type Runner struct {
	Run *target.Run
	// Output may be nil for targets that write no file.
	Output   *Output
	Progress Progress
	// Workers is how many targets work at once. 0 suits the machine.
	Workers int
	// Earlier holds the statuses of prerequisites that other jobs have performed.
	Earlier []Result
	// Sound fails if the repository could not be read, which voids any outcome.
	Sound func() error
}

// Perform returns a result for each target, in their order. Its error means that
// the run was cut short; the results that were written until then are whole.
func (r Runner) Perform(ctx context.Context, targets []target.Target) ([]Result, error) {
	s, err := r.schedule(targets)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	// Each queue can hold every target, so that releasing one never blocks.
	working, waiting := make(chan int, len(targets)), make(chan int, len(targets))
	done := make(chan int, len(targets))
	for queue, workers := range map[chan int]int{working: cmp.Or(r.Workers, 2*runtime.GOMAXPROCS(0)), waiting: cmp.Or(r.Workers, waitingAtOnce)} {
		for range min(workers, len(targets)) {
			group.Go(func() error { return r.work(ctx, s, queue, done) })
		}
	}
	s.dispatch(ctx, done, func(i int) {
		if targets[i].Shard != "" {
			waiting <- i
		} else {
			working <- i
		}
	})
	close(working)
	close(waiting)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return s.results[:len(targets)], s.unfinished
}

// schedule holds the targets of a run, then those of earlier jobs.
type schedule struct {
	targets    []target.Target
	own        int
	results    []Result
	index      map[target.ID]int
	graph      *graph.Graph[target.ID]
	unfinished error
}

func (r Runner) schedule(targets []target.Target) (*schedule, error) {
	s := &schedule{targets: slices.Clone(targets), own: len(targets), results: make([]Result, len(targets)), index: map[target.ID]int{}}
	for i, t := range targets {
		s.index[t.ID] = i
	}
	for _, earlier := range r.Earlier {
		if _, again := s.index[earlier.ID]; !again {
			s.index[earlier.ID] = len(s.targets)
			s.targets = append(s.targets, target.Target{ID: earlier.ID, Addon: earlier.Addon, Environment: earlier.Environment})
			s.results = append(s.results, earlier)
		}
	}
	target.Link(s.targets)
	s.graph = target.Graph(s.targets)
	_, err := s.graph.Order()
	return s, err
}

// dispatch starts each target once its prerequisites are done, and returns when all are.
func (s *schedule) dispatch(ctx context.Context, done <-chan int, start func(int)) {
	pending, dependents := make([]int, s.own), make([][]int, s.own)
	for i, t := range s.targets[:s.own] {
		for _, id := range s.graph.Prerequisites(t.ID) {
			if at := s.index[id]; at < s.own {
				pending[i]++
				dependents[at] = append(dependents[at], i)
			}
		}
		if pending[i] == 0 {
			start(i)
		}
	}
	for range s.own {
		select {
		case <-ctx.Done():
			s.unfinished = context.Cause(ctx)
			return
		case finished := <-done:
			for _, i := range dependents[finished] {
				if pending[i]--; pending[i] == 0 {
					start(i)
				}
			}
		}
	}
}

// blocker says what keeps a target from running, or "".
func (s *schedule) blocker(t target.Target) string {
	for _, id := range t.Needs {
		if at, found := s.index[id]; found && s.results[at].Status == Blocked && s.results[at].Error != "" {
			return s.results[at].Error
		} else if found && s.results[at].Status.Bad() {
			return fmt.Sprintf("%s did not pass", id)
		}
	}
	return ""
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

func (r Runner) one(ctx context.Context, t target.Target, blocker string) (result Result, err error) {
	work := &target.Work{Run: r.Run, ID: t.ID, Logf: func(format string, args ...any) {
		if r.Progress != nil {
			r.Progress.Log(t.ID, fmt.Sprintf(format, args...))
		}
	}}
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
	result.Commit, result.JobURL = r.Run.Commit, r.Run.Job.URL
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	if r.Sound != nil {
		err = r.Sound()
	}
	if err == nil && r.Output != nil {
		if err = r.Output.finish(partial, result); err != nil {
			err = fmt.Errorf("writing the result of %s: %w", t.ID, err)
		}
	}
	return result, err
}

func perform(ctx context.Context, t target.Target, work *target.Work) (result Result) {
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
