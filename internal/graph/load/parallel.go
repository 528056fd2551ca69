package load

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// waitingOnGit is how many calls may wait for a file while the others use the processors.
const waitingOnGit = 6

// InParallel calls each for the items, a few at a time, and joins the results in
// the order of the items.
func InParallel[In, Out any](items []In, each func(In) []Out) []Out {
	results := make([][]Out, len(items))

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + waitingOnGit)

	for i, item := range items {
		group.Go(func() error {
			results[i] = each(item)

			return nil
		})
	}
	_ = group.Wait() // each cannot fail

	return slices.Concat(results...)
}
