package run_test

import (
	"context"
	"errors"
	"io/fs"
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

type work func(context.Context, *graph.Work) error

func (work) Sources() []graph.Source { return nil }

func (w work) Perform(ctx context.Context, at *graph.Work) (graph.Outcome, error) {
	return graph.Outcome{}, w(ctx, at)
}

func pass(context.Context, *graph.Work) error { return nil }
func fail(context.Context, *graph.Work) error { return errors.New("broken") }

func writes(name string) work {
	return func(_ context.Context, w *graph.Work) error {
		return os.WriteFile(filepath.Join(w.Dir, name), nil, 0o644)
	}
}

func perform(ctx context.Context, t *testing.T, dir string, runner run.Runner, targets ...graph.Target) (map[graph.ID]run.Result, error) {
	output, err := run.OpenOutput(dir)
	require.NoError(t, err)
	defer output.Close()
	runner.Run, runner.Output = &graph.Run{}, output
	for i := range targets {
		targets[i].Kind = &graph.Kind{Name: targets[i].ID.Kind()}
	}
	results, err := runner.Perform(ctx, targets)
	byID := map[graph.ID]run.Result{}
	for _, r := range results {
		byID[r.ID] = r
	}
	return byID, err
}

func files(t *testing.T, dir string) (names []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestAFailureStopsOnlyWhatNeedsIt(t *testing.T) {
	dir := t.TempDir()
	results, err := perform(t.Context(), t, dir, run.Runner{Earlier: []run.Result{{ID: "k/earlier", Status: run.Failed}, {ID: "k/again", Status: run.Failed}}},
		graph.Target{ID: "k/indirect", Needs: []graph.ID{"k/direct"}, Inputs: work(pass)},
		graph.Target{ID: "k/direct", Needs: []graph.ID{"k/bad"}, Inputs: work(pass)},
		graph.Target{ID: "k/bad", Inputs: work(fail)},
		graph.Target{ID: "k/panics", Inputs: work(func(context.Context, *graph.Work) error { panic("nil map") })},
		graph.Target{ID: "k/after", After: []graph.ID{"k/bad"}, Needs: []graph.ID{"k/absent", "k/again"}, Inputs: work(pass)},
		graph.Target{ID: "k/late", Needs: []graph.ID{"k/earlier"}, Inputs: work(pass)},
		graph.Target{ID: "k/again", Inputs: work(pass)})
	require.NoError(t, err)
	for id, want := range map[graph.ID]run.Status{
		"k/bad": run.Failed, "k/panics": run.Failed, "k/direct": run.Blocked, "k/indirect": run.Blocked, "k/late": run.Blocked, "k/after": run.Passed,
	} {
		assert.Equal(t, want, results[id].Status, id)
	}
	assert.Equal(t, "k/bad did not pass", results["k/indirect"].Error)
	stored, err := run.ReadResults(dir, "", slices.Collect(maps.Keys(results)))
	require.NoError(t, err)
	assert.Equal(t, results, stored)
}

func TestTargetsRunInParallelAndInOrder(t *testing.T) {
	meet, ended := make(chan bool), 0
	results, err := perform(t.Context(), t, t.TempDir(), run.Runner{Workers: 2},
		graph.Target{ID: "k/last", Needs: []graph.ID{"k/a", "k/b"}, Inputs: work(func(context.Context, *graph.Work) error {
			assert.Equal(t, 1, ended)
			return nil
		})},
		graph.Target{ID: "k/a", Inputs: work(func(context.Context, *graph.Work) error { meet <- true; return nil })},
		graph.Target{ID: "k/b", Inputs: work(func(context.Context, *graph.Work) error { <-meet; ended++; return nil })})
	require.NoError(t, err)
	assert.Equal(t, run.Passed, results["k/last"].Status)
}

func TestAnInterruptionLeavesNothingHalfWritten(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	dir := t.TempDir()
	_, err := perform(ctx, t, dir, run.Runner{},
		graph.Target{ID: "k/whole", Inputs: writes("file")},
		graph.Target{ID: "k/half", Needs: []graph.ID{"k/whole"}, Inputs: work(func(ctx context.Context, w *graph.Work) error {
			defer interrupt()
			return writes("file")(ctx, w)
		})},
		graph.Target{ID: "k/never", Needs: []graph.ID{"k/half"}, Inputs: work(pass)})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"k/whole/file", "k/whole/result.json"}, files(t, dir))
}

func TestARerunReplacesItsOwnFilesOnly(t *testing.T) {
	dir := t.TempDir()
	_, err := perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "index/a/stage", Inputs: writes("inner")}, graph.Target{ID: "index/a", Inputs: writes("stale")})
	require.NoError(t, err)
	_, err = perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "index/a", Inputs: writes("fresh")})
	require.NoError(t, err)
	assert.Equal(t, []string{"index/a/fresh", "index/a/result.json", "index/a/stage/inner", "index/a/stage/result.json"}, files(t, dir))
}

func TestFilesOfOthersAreNotRemoved(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, errors.Join(os.MkdirAll(dir+"/task/lint", 0o755), os.WriteFile(dir+"/task/lint/run.sh", nil, 0o644)))
	_, err := perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "task/lint", Inputs: work(pass)})
	require.ErrorContains(t, err, "files that scoper did not write")
	assert.Equal(t, []string{"task/lint/run.sh"}, files(t, dir))
}

func TestALinkDoesNotLeadOutOfTheOutput(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(outside, filepath.Join(dir, "k")))
	_, err := perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "k/a", Inputs: writes("file")})
	require.ErrorContains(t, err, "writing the result of k/a")
	assert.Empty(t, files(t, outside))
}

func TestAJobWithoutResultsHoldsBackThoseAfterIt(t *testing.T) {
	output, err := run.OpenOutput(t.TempDir())
	require.NoError(t, err)
	defer output.Close()
	require.NoError(t, output.FinishJob(1, []run.Result{{ID: "check/a/stage", Addon: "a", Status: run.Failed}}))
	earlier, err := output.Earlier([]int{1})
	require.NoError(t, err)
	assert.Equal(t, run.Failed, earlier[0].Status)
	_, err = output.Earlier([]int{1, 2})
	assert.ErrorContains(t, err, "`--job 2` left no results")
}
