package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"scoper/internal/graph"
)

// MaxWaitingOnShards is how many targets may wait on shards at the same time.
const MaxWaitingOnShards = 16

// workersPerCPU sets how many other targets run at the same time.
const workersPerCPU = 2

// Progress is told what a Runner does, from several goroutines.
type Progress interface {
	Log(id graph.ID, line string)
	Done(result Result)
}

// Runner performs targets. Only Run is required.
type Runner struct {
	Run *graph.Run
	// Output may be nil for targets that write no file.
	Output   *Output
	Progress Progress
	// Workers is how many targets work at once. 0 suits the machine.
	Workers int
	// Earlier holds the statuses of prerequisites that other jobs have performed.
	Earlier []Result
	// ReadErr fails if the repository could not be read. No outcome can then be trusted.
	ReadErr func() error
	// CheckTip, if set, is called just before a target that ChecksTip is applied. An
	// error keeps the target from being performed, and may be a *SupersededError.
	CheckTip func(context.Context, graph.Target) error
}

// Perform returns a result for each target, in their order. Its error means that
// the run was cut short; the results that were written until then are complete.
func (r Runner) Perform(ctx context.Context, targets []graph.Target) ([]Result, error) {
	s, err := newSchedule(targets, r.Earlier)
	if err != nil {
		return nil, err
	}

	// Targets that wait on shards have workers of their own, so that they hold up no others.
	local := newQueue(cmp.Or(r.Workers, workersPerCPU*runtime.GOMAXPROCS(0)))
	onShards := newQueue(cmp.Or(r.Workers, MaxWaitingOnShards))
	done := make(chan int, len(targets))

	group, ctx := errgroup.WithContext(ctx)
	for _, q := range []*queue{local, onShards} {
		for range min(q.workers, len(targets)) {
			group.Go(func() error { return r.work(ctx, s, q.next, done) })
		}
	}

	dispatchErr := s.dispatch(ctx, done, local, onShards)
	close(local.next)
	close(onShards.next)

	if err := group.Wait(); err != nil {
		return nil, err
	}
	if dispatchErr != nil {
		return nil, dispatchErr
	}

	return s.results[:len(targets)], nil
}

// work is the loop of one worker. It receives the index of a target from next,
// stores that target's result in the schedule, and sends the index to done.
func (r Runner) work(ctx context.Context, s *schedule, next <-chan int, done chan<- int) error {
	for i := range next {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}

		target := s.targets[i]
		result, err := r.runTarget(ctx, target, s.obstacleOf(target))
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

// runTarget performs a target, unless it has an obstacle, and writes its result to the
// Output. A target that fails is no error here: an error ends the run.
func (r Runner) runTarget(ctx context.Context, t graph.Target, obstacle *Result) (Result, error) {
	work := r.Run.WorkOf(t)
	work.Logf = func(format string, args ...any) {
		if r.Progress != nil {
			r.Progress.Log(t.ID, fmt.Sprintf(format, args...))
		}
	}

	var partial string
	if r.Output != nil {
		var err error
		partial, err = r.Output.beginTarget()
		if err != nil {
			return Result{}, err
		}
		work.Dir = r.Output.absolute(partial)
	}

	result := r.resultOf(ctx, t, work, obstacle).In(r.Run.Options)
	result.Offline = work.Offline
	result.DryRun = t.ChangesWorld() && !work.Apply

	// After an interruption or a read error, the result may be wrong and is not kept.
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	if r.ReadErr != nil {
		if err := r.ReadErr(); err != nil {
			return Result{}, err
		}
	}

	if r.Output != nil {
		if err := r.Output.finishTarget(partial, result, work.Logf); err != nil {
			return Result{}, fmt.Errorf("writing the result of %s: %w", t.ID, err)
		}
	}

	return result, nil
}

// resultOf performs a target if it may run, and says how it ended.
func (r Runner) resultOf(ctx context.Context, t graph.Target, work *graph.Work, obstacle *Result) Result {
	if obstacle != nil {
		return *obstacle
	}

	if work.Offline && !t.Kind.RunsOffline {
		result := NewResult(t, Skipped)
		result.NotDone = "it may need the network, and --offline is given"

		return result
	}

	outcome, err := r.performRecovering(ctx, t, work)
	if superseded, ok := errors.AsType[*SupersededError](err); ok {
		return superseded.Result(t)
	}

	// Without the declaration, a pipeline would let the later jobs go ahead.
	if err == nil && outcome.UnderWay != "" && !t.Kind.HandsOver {
		err = errors.New("it has handed its work over, which its kind does not declare; this is a fault in scoper")
	}

	result := NewResult(t, statusOf(outcome, err))
	result.Outcome = outcome
	if err != nil {
		result.Error = err.Error()
	}

	return result
}

// performRecovering performs a target, and turns a panic into an error. Libraries
// panic on some manifests, and that must cost one target, not the run.
func (r Runner) performRecovering(ctx context.Context, t graph.Target, work *graph.Work) (_ graph.Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("scoper could not handle this input, which is a fault in scoper: %v", cause)
		}
	}()

	if r.CheckTip != nil && work.Apply && t.ChecksTip() {
		if err := r.CheckTip(ctx, t); err != nil {
			return graph.Outcome{}, err
		}
	}

	return t.Inputs.Perform(ctx, work)
}

// statusOf returns the status of a target that was performed.
func statusOf(outcome graph.Outcome, err error) Status {
	switch {
	case err != nil || outcome.Findings.Failed():
		return Failed
	case outcome.UnderWay != "":
		return UnderWay
	case outcome.NotDone != "":
		return Skipped
	default:
		return Passed
	}
}
