package reconcile

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
)

const (
	// passTimeout ends a pass that hangs. The next one takes up its work.
	passTimeout = 30 * time.Minute
	// shortestLife is the least time for which jobs may count on another pass.
	shortestLife = time.Minute
)

// Service makes a pass every so often, and remembers the last.
type Service struct {
	// LoadHead returns the tip of the default branch. While it fails, all work waits.
	LoadHead func(context.Context) (Head, error)
	// NewShards is called for each pass, so that new credentials are picked up.
	NewShards func() rollout.Shards
	Apply     bool
	Holder    string
	Every     time.Duration
	// Log prints a line, and is called concurrently. What only repeats the pass before is left out.
	Log func(line string)

	mu    sync.Mutex
	state state
}

// state is what the service has done so far.
type state struct {
	// progressed is when the service started, or a pass last ended.
	progressed time.Time
	passes     int
	failures   int
	steps      map[rollout.State]int

	// last is the last pass that had a head, and ended is zero until there is one.
	last     Report
	ended    time.Time
	duration time.Duration
	// headErr is why the last attempt had none.
	headErr error
}

// Run makes passes until ctx ends, and then tells jobs that it has stopped.
func (s *Service) Run(ctx context.Context) {
	s.update(func(state *state) { state.progressed = time.Now() })

	var lastPass *Pass
	var logged []string

	for ctx.Err() == nil {
		pass, lines := s.passOnce(ctx)
		if pass != nil {
			lastPass = pass
		}

		for _, line := range lines {
			if ctx.Err() == nil && !slices.Contains(logged, line) {
				s.Log(line)
			}
		}
		logged = lines

		select {
		case <-ctx.Done():
		case <-time.After(s.Every):
		}
	}

	if lastPass != nil && s.Apply {
		lastPass.StandDown(ctx)
	}
}

// passOnce returns the pass that it has made, or nil, and the lines to log.
func (s *Service) passOnce(ctx context.Context) (*Pass, []string) {
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	began := time.Now()

	head, err := s.LoadHead(ctx)
	if err != nil {
		s.update(func(state *state) { state.addFailure(err) })
		return nil, []string{"failed  the default branch cannot be read, so all work waits: " + err.Error()}
	}

	pass := Pass{
		Head:     head,
		Shards:   s.NewShards(),
		Apply:    s.Apply,
		Holder:   s.Holder,
		AliveFor: max(3*(s.Every+s.snapshot().duration), shortestLife),
	}

	// What has been done must be in the log even if the pass is killed.
	if s.Apply {
		pass.OnDone = func(action Action) { s.Log(Report{Actions: []Action{action}}.Lines()[0]) }
	}

	report := pass.Run(ctx)
	s.update(func(state *state) { state.addPass(report, time.Since(began)) })

	isLogged := func(action Action) bool { return s.Apply && action.State == rollout.Done }
	report.Actions = slices.DeleteFunc(slices.Clone(report.Actions), isLogged)

	return &pass, append([]string{"at commit " + head.Commit}, report.Lines()...)
}

func (s *state) addFailure(err error) {
	s.progressed = time.Now()
	s.passes++
	s.failures++
	s.headErr = err
}

func (s *state) addPass(report Report, duration time.Duration) {
	s.progressed = time.Now()
	s.passes++
	if report.Failed() {
		s.failures++
	}

	// A new map, since a snapshot shares the old one.
	steps := map[rollout.State]int{}
	maps.Copy(steps, s.steps)
	for _, action := range report.Actions {
		steps[action.State]++
	}
	s.steps = steps

	s.last = report
	s.ended = s.progressed
	s.duration = duration
	s.headErr = nil
}

// fleet returns the status as last seen, with the reason if that is out of date.
func (s state) fleet() status.Report {
	report := s.last.Status
	if s.headErr != nil {
		problem := status.Problem{
			Environment: "reconciler",
			Shard:       "git",
			Message:     "this is out of date, and all work waits: " + s.headErr.Error(),
		}
		report.Problems = append(slices.Clone(report.Problems), problem)
	}
	return report
}

func (s *Service) update(change func(*state)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
}

func (s *Service) snapshot() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}
