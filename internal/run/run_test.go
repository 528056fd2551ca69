package run_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/run"
)

func TestAFailureStopsOnlyWhatNeedsIt(t *testing.T) {
	panics := func(context.Context, *graph.Work) error { panic("nil map") }
	targets := []graph.Target{
		{ID: "k/indirect", Needs: []graph.ID{"k/direct"}, Inputs: work(pass)},
		{ID: "k/direct", Needs: []graph.ID{"k/bad"}, Inputs: work(pass)},
		{ID: "k/bad", Inputs: work(fail)},
		{ID: "k/panics", Inputs: work(panics)},
		{
			ID:     "k/after",
			After:  []graph.ID{"k/bad"},
			Needs:  []graph.ID{"k/absent", "k/again"},
			Inputs: work(pass),
		},
		{ID: "k/late", Needs: []graph.ID{"k/earlier"}, Inputs: work(pass)},
		{ID: "k/again", Inputs: work(pass)},
	}
	earlier := []run.Result{
		{ID: "k/earlier", Status: run.Failed},
		{ID: "k/again", Status: run.Failed},
	}
	dir := t.TempDir()

	results, err := perform(t.Context(), t, dir, run.Runner{Earlier: earlier}, targets...)
	require.NoError(t, err)

	statuses := map[graph.ID]run.Status{
		"k/bad":      run.Failed,
		"k/panics":   run.Failed,
		"k/direct":   run.Blocked,
		"k/indirect": run.Blocked,
		"k/late":     run.Blocked,
		"k/after":    run.Passed,
	}
	for id, want := range statuses {
		assert.Equal(t, want, results[id].Status, id)
	}
	assert.Equal(t, "k/bad did not pass", results["k/indirect"].Error)

	stored, err := run.ReadResults(dir, "", slices.Collect(maps.Keys(results)))
	require.NoError(t, err)
	assert.Equal(t, results, stored)
}

func TestTargetsRunInParallelAndInOrder(t *testing.T) {
	// Neither send nor receive can end unless the other runs at the same time.
	meet := make(chan bool)
	ended := 0
	send := func(context.Context, *graph.Work) error {
		meet <- true

		return nil
	}
	receive := func(context.Context, *graph.Work) error {
		<-meet
		ended++

		return nil
	}
	last := func(context.Context, *graph.Work) error {
		assert.Equal(t, 1, ended)

		return nil
	}

	results, err := perform(t.Context(), t, t.TempDir(), run.Runner{Workers: 2},
		graph.Target{ID: "k/last", Needs: []graph.ID{"k/a", "k/b"}, Inputs: work(last)},
		graph.Target{ID: "k/a", Inputs: work(send)},
		graph.Target{ID: "k/b", Inputs: work(receive)},
	)

	require.NoError(t, err)
	assert.Equal(t, run.Passed, results["k/last"].Status)
}

func TestAnInterruptionLeavesNothingHalfWritten(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupted := func(ctx context.Context, w *graph.Work) error {
		defer interrupt()

		return writes("file")(ctx, w)
	}
	dir := t.TempDir()

	_, err := perform(ctx, t, dir, run.Runner{},
		graph.Target{ID: "k/whole", Inputs: writes("file")},
		graph.Target{ID: "k/half", Needs: []graph.ID{"k/whole"}, Inputs: work(interrupted)},
		graph.Target{ID: "k/never", Needs: []graph.ID{"k/half"}, Inputs: work(pass)},
	)

	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"k/whole/file", "k/whole/result.json"}, files(t, dir))
}

func TestARerunReplacesItsOwnFilesOnly(t *testing.T) {
	dir := t.TempDir()
	_, err := perform(t.Context(), t, dir, run.Runner{},
		graph.Target{ID: "index/a/stage", Inputs: writes("inner")},
		graph.Target{ID: "index/a", Inputs: writes("stale")},
	)
	require.NoError(t, err)

	_, err = perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "index/a", Inputs: writes("fresh")})
	require.NoError(t, err)

	want := []string{
		"index/a/fresh",
		"index/a/result.json",
		"index/a/stage/inner",
		"index/a/stage/result.json",
	}
	assert.Equal(t, want, files(t, dir))
}

func TestFilesOfOthersAreNotRemoved(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(dir+"/task/lint", 0o755))
	require.NoError(t, os.WriteFile(dir+"/task/lint/run.sh", nil, 0o644))

	_, err := perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "task/lint", Inputs: work(pass)})

	require.ErrorContains(t, err, "files that scoper did not write")
	assert.Equal(t, []string{"task/lint/run.sh"}, files(t, dir))
}

func TestALinkDoesNotLeadOutOfTheOutput(t *testing.T) {
	dir := t.TempDir()
	outside := t.TempDir()
	require.NoError(t, os.Symlink(outside, filepath.Join(dir, "k")))

	_, err := perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "k/a", Inputs: writes("file")})

	require.ErrorContains(t, err, "writing the result of k/a")
	assert.Empty(t, files(t, outside))
}

func TestAJobWithoutResultsHoldsBackThoseAfterIt(t *testing.T) {
	output, err := run.OpenOutput(t.TempDir())
	require.NoError(t, err)
	defer output.Close()

	failed := run.Result{ID: "check/a/stage", Addon: "a", Status: run.Failed}
	require.NoError(t, output.FinishJob(1, []run.Result{failed}))

	earlier, err := output.ReadStatuses([]int{1})
	require.NoError(t, err)
	assert.Equal(t, run.Failed, earlier[0].Status)

	_, err = output.ReadStatuses([]int{1, 2})
	assert.ErrorContains(t, err, "`--job 2` left no results")
}
