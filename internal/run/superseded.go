package run

import (
	"fmt"

	"scoper/internal/graph"
)

// SupersededError says that a target must not be performed, because its work has
// passed to a newer commit.
type SupersededError struct {
	Branch string
	Commit string
	// Why is a clause about that commit, such as "it changes a global file".
	Why string
}

func (e *SupersededError) Error() string {
	return fmt.Sprintf("superseded: a newer commit of %s, %.8s, has taken over (%s); nothing needs fixing here",
		e.Branch, e.Commit, e.Why)
}

// Result returns the result of the superseded target. Being Blocked, it holds back
// what needs the target and fails the run, whose pipeline must not become a base.
func (e *SupersededError) Result(t graph.Target) Result {
	result := NewResult(t, Blocked)
	result.Error = e.Error()
	result.SupersededBy = e.Commit

	return result
}
