package run

import (
	"context"
	"slices"

	"scoper/internal/graph"
)

// schedule knows which targets wait for which, and how they have ended. It refers
// to a target by its index in targets.
type schedule struct {
	// targets holds those of this run, then those that earlier jobs have performed.
	targets []graph.Target
	// toPerform counts the targets of this run.
	toPerform int
	// results has an element for each target, which is set once the target has ended.
	results []Result
	indexOf map[graph.ID]int
	graph   *graph.Graph[graph.ID]
	// order has each target after its prerequisites.
	order []graph.ID
}

// newSchedule fails if targets wait for each other. It ignores the earlier result of
// a target that is performed again.
func newSchedule(targets []graph.Target, earlier []Result) (*schedule, error) {
	s := &schedule{
		targets:   slices.Clip(targets), // so that appending leaves the caller's alone
		toPerform: len(targets),
		results:   make([]Result, len(targets)),
		indexOf:   map[graph.ID]int{},
	}
	for i, t := range targets {
		s.indexOf[t.ID] = i
	}

	for _, result := range earlier {
		if _, known := s.indexOf[result.ID]; known {
			continue
		}

		s.indexOf[result.ID] = len(s.targets)
		s.targets = append(s.targets, result.target())
		s.results = append(s.results, result)
	}

	s.targets = graph.Link(s.targets)
	s.graph = graph.Of(s.targets)

	order, err := s.graph.Order()
	if err != nil {
		return nil, err
	}
	s.order = order

	return s, nil
}

// dispatch hands each target to a worker once its prerequisites have ended, which it
// learns from done. It returns when all targets have ended, or ctx is cancelled.
func (s *schedule) dispatch(ctx context.Context, done <-chan int, local, onShards *queue) error {
	pending, dependents := s.dependencies()

	queueIfReady := func(i int) {
		if pending[i] > 0 {
			return
		}

		if s.targets[i].Shard == "" {
			local.push(i)
		} else {
			onShards.push(i)
		}
	}

	// A queue is cheapest to fill from the last target to the first.
	for i := s.toPerform - 1; i >= 0; i-- {
		queueIfReady(i)
	}

	for remaining := s.toPerform; remaining > 0; {
		localWorker, nextLocal := local.peek()
		shardWorker, nextOnShard := onShards.peek()

		select {
		case <-ctx.Done():
			return context.Cause(ctx)

		case localWorker <- nextLocal:
			local.pop()

		case shardWorker <- nextOnShard:
			onShards.pop()

		case ended := <-done:
			remaining--
			for _, i := range dependents[ended] {
				pending[i]--
				queueIfReady(i)
			}
		}
	}

	return nil
}

// dependencies returns, for each target of this run, how many others it waits for
// and which others wait for it. Those of earlier jobs have ended, and do not count.
func (s *schedule) dependencies() (pending []int, dependents [][]int) {
	pending = make([]int, s.toPerform)
	dependents = make([][]int, s.toPerform)

	for i, t := range slices.Backward(s.targets[:s.toPerform]) {
		for _, id := range s.graph.Prerequisites(t.ID) {
			prerequisite := s.indexOf[id]
			if prerequisite < s.toPerform {
				pending[i]++
				dependents[prerequisite] = append(dependents[prerequisite], i)
			}
		}
	}

	return pending, dependents
}
