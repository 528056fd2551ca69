package run_test

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/run"
)

// endingTogether returns two targets that wait for each other, so that their results
// are written at the same moment.
func endingTogether(first, second graph.ID) []graph.Target {
	meeting := make(chan bool)
	meet := func(ctx context.Context, _ *graph.Work) error {
		select {
		case meeting <- true:
		case <-meeting:
		case <-ctx.Done():
		}

		return nil
	}

	return []graph.Target{
		{ID: first, Inputs: work(meet)},
		{ID: second, Inputs: work(meet)},
	}
}

// resultFiles returns the names of the files that hold the targets' results.
func resultFiles(targets []graph.Target) []string {
	var names []string
	for _, target := range targets {
		names = append(names, path.Join(string(target.ID), "result.json"))
	}

	return names
}

func TestNestedTargetsMayEndTogether(t *testing.T) {
	// With a thread for each worker, the kernel interleaves them even on few CPUs.
	const workers = 16
	previous := runtime.GOMAXPROCS(workers)
	defer runtime.GOMAXPROCS(previous)

	var targets []graph.Target
	for i := range 300 {
		outer := graph.NewID("index", fmt.Sprint(i))
		targets = append(targets, endingTogether(outer, outer+"/stage")...)
	}
	dir := t.TempDir()

	// The first run moves folders into place, and the second refills them.
	for _, name := range []string{"first run", "second run"} {
		_, err := perform(t.Context(), t, dir, run.Runner{Workers: workers}, targets...)

		require.NoError(t, err, name)
		require.ElementsMatch(t, resultFiles(targets), files(t, dir), name)
	}
}

func TestATargetMayEndAfterOneDeepInsideIt(t *testing.T) {
	inner := graph.Target{ID: "k/a/b/c", Inputs: work(pass)}
	outer := graph.Target{
		ID:     "k/a",
		After:  []graph.ID{inner.ID},
		Inputs: work(pass),
	}
	dir := t.TempDir()

	for _, name := range []string{"first run", "second run"} {
		_, err := perform(t.Context(), t, dir, run.Runner{}, inner, outer)

		require.NoError(t, err, name)
		assert.Equal(t, []string{"k/a/b/c/result.json", "k/a/result.json"}, files(t, dir), name)
	}
}
