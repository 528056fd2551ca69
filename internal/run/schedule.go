package run

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/graph"
)

// schedule holds the targets of a run, then those of earlier jobs.
type schedule struct {
	targets []graph.Target
	own     int
	results []Result
	index   map[graph.ID]int
	graph   *graph.Graph[graph.ID]
}

func (r Runner) schedule(targets []graph.Target) (*schedule, error) {
	s := &schedule{targets: slices.Clone(targets), own: len(targets), results: make([]Result, len(targets)), index: map[graph.ID]int{}}
	for i, t := range targets {
		s.index[t.ID] = i
	}
	for _, earlier := range r.Earlier {
		if _, again := s.index[earlier.ID]; !again {
			s.index[earlier.ID] = len(s.targets)
			s.targets = append(s.targets, graph.Target{ID: earlier.ID, Addon: earlier.Addon, Environment: earlier.Environment})
			s.results = append(s.results, earlier)
		}
	}
	s.targets = graph.Link(s.targets)
	s.graph = graph.Of(s.targets)
	_, err := s.graph.Order()
	return s, err
}

// lane is some workers, and the targets that are ready for them.
type lane struct {
	workers int
	next    chan int
	// ready is in descending order, and its last goes first. Keeping to the order
	// of the targets finishes one addon before the next, and frees its memory.
	ready []int
}

func newLane(workers int) *lane { return &lane{workers: workers, next: make(chan int)} }

func (l *lane) add(i int) {
	at, _ := slices.BinarySearchFunc(l.ready, i, func(a, b int) int { return b - a })
	l.ready = slices.Insert(l.ready, at, i)
}

// offer returns a nil channel, which no select chooses, if nothing is ready.
func (l *lane) offer() (chan<- int, int) {
	if len(l.ready) == 0 {
		return nil, 0
	}
	return l.next, l.ready[len(l.ready)-1]
}

// dispatch starts each target once its prerequisites are done, and returns when
// all are. Targets that wait on shards have a lane of their own.
func (s *schedule) dispatch(ctx context.Context, done <-chan int, working, waiting *lane) error {
	pending, dependents := make([]int, s.own), make([][]int, s.own)
	release := func(i int) {
		if pending[i] == 0 && s.targets[i].Shard != "" {
			waiting.add(i)
		} else if pending[i] == 0 {
			working.add(i)
		}
	}
	for i, t := range slices.Backward(s.targets[:s.own]) {
		for _, id := range s.graph.Prerequisites(t.ID) {
			if at := s.index[id]; at < s.own {
				pending[i], dependents[at] = pending[i]+1, append(dependents[at], i)
			}
		}
		release(i)
	}
	for left := s.own; left > 0; {
		toWorking, nextWorking := working.offer()
		toWaiting, nextWaiting := waiting.offer()
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case toWorking <- nextWorking:
			working.ready = working.ready[:len(working.ready)-1]
		case toWaiting <- nextWaiting:
			waiting.ready = waiting.ready[:len(waiting.ready)-1]
		case finished := <-done:
			left--
			for _, i := range dependents[finished] {
				pending[i]--
				release(i)
			}
		}
	}
	return nil
}

// blocker says what keeps a target from running, or "".
func (s *schedule) blocker(t graph.Target) string {
	for _, id := range t.Needs {
		if at, found := s.index[id]; found && s.results[at].Status == Blocked && s.results[at].Error != "" {
			return s.results[at].Error
		} else if found && s.results[at].Status.Bad() {
			return fmt.Sprintf("%s did not pass", id)
		}
	}
	return ""
}
