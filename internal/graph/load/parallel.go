package load

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// InParallel calls each for the items, a few at a time, and joins the results in
// the order of the items.
func InParallel[In, Out any](items []In, each func(In) []Out) []Out {
	results := make([][]Out, len(items))

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)

	for i, item := range items {
		group.Go(func() error {
			results[i] = each(item)

			return nil
		})
	}
	_ = group.Wait() // each cannot fail

	return slices.Concat(results...)
}
