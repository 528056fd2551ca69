package run

import "slices"

// queue holds the targets that are ready for one group of workers, by their index
// in the schedule. The lowest index goes first: keeping to the order of the targets
// finishes one addon before the next, and frees its memory.
type queue struct {
	workers int
	// next hands a target to a worker that is idle.
	next chan int
	// ready is in descending order, so that the first to go is cheap to remove.
	ready []int
}

func newQueue(workers int) *queue {
	return &queue{workers: workers, next: make(chan int)}
}

// push adds a target that is ready.
func (q *queue) push(target int) {
	descending := func(a, b int) int { return b - a }
	at, _ := slices.BinarySearchFunc(q.ready, target, descending)

	q.ready = slices.Insert(q.ready, at, target)
}

// peek returns the channel to the workers, and the target to send on it. If nothing
// is ready the channel is nil, and a select never chooses a nil channel.
func (q *queue) peek() (chan<- int, int) {
	if len(q.ready) == 0 {
		return nil, 0
	}

	return q.next, q.ready[len(q.ready)-1]
}

// pop removes the target that peek has returned.
func (q *queue) pop() {
	q.ready = q.ready[:len(q.ready)-1]
}
