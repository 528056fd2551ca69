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

	"scoper/internal/run"
	"scoper/internal/target"
)

type work func(context.Context, *target.Work) error

func (work) Sources() []target.Source { return nil }

func (w work) Perform(ctx context.Context, at *target.Work) (target.Outcome, error) {
	return target.Outcome{}, w(ctx, at)
}

func pass(context.Context, *target.Work) error { return nil }
func fail(context.Context, *target.Work) error { return errors.New("broken") }

func writes(name string) work {
	return func(_ context.Context, w *target.Work) error {
		return os.WriteFile(filepath.Join(w.Dir, name), nil, 0o644)
	}
}

func perform(ctx context.Context, t *testing.T, dir string, runner run.Runner, targets ...target.Target) (map[target.ID]run.Result, error) {
	output, err := run.OpenOutput(dir)
	require.NoError(t, err)
	defer output.Close()
	runner.Run, runner.Output = &target.Run{}, output
	results, err := runner.Perform(ctx, targets)
	byID := map[target.ID]run.Result{}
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
		target.Target{ID: "k/indirect", Needs: []target.ID{"k/direct"}, Inputs: work(pass)},
		target.Target{ID: "k/direct", Needs: []target.ID{"k/bad"}, Inputs: work(pass)},
		target.Target{ID: "k/bad", Inputs: work(fail)},
		target.Target{ID: "k/panics", Inputs: work(func(context.Context, *target.Work) error { panic("nil map") })},
		target.Target{ID: "k/after", After: []target.ID{"k/bad"}, Needs: []target.ID{"k/absent", "k/again"}, Inputs: work(pass)},
		target.Target{ID: "k/late", Needs: []target.ID{"k/earlier"}, Inputs: work(pass)},
		target.Target{ID: "k/again", Inputs: work(pass)})
	require.NoError(t, err)
	for id, want := range map[target.ID]run.Status{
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
		target.Target{ID: "k/last", Needs: []target.ID{"k/a", "k/b"}, Inputs: work(func(context.Context, *target.Work) error {
			assert.Equal(t, 1, ended)
			return nil
		})},
		target.Target{ID: "k/a", Inputs: work(func(context.Context, *target.Work) error { meet <- true; return nil })},
		target.Target{ID: "k/b", Inputs: work(func(context.Context, *target.Work) error { <-meet; ended++; return nil })})
	require.NoError(t, err)
	assert.Equal(t, run.Passed, results["k/last"].Status)
}

func TestAnInterruptionLeavesNothingHalfWritten(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	dir := t.TempDir()
	_, err := perform(ctx, t, dir, run.Runner{},
		target.Target{ID: "k/whole", Inputs: writes("file")},
		target.Target{ID: "k/half", Needs: []target.ID{"k/whole"}, Inputs: work(func(ctx context.Context, w *target.Work) error {
			defer interrupt()
			return writes("file")(ctx, w)
		})},
		target.Target{ID: "k/never", Needs: []target.ID{"k/half"}, Inputs: work(pass)})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"k/whole/file", "k/whole/result.json"}, files(t, dir))
}

func TestARerunReplacesItsOwnFilesOnly(t *testing.T) {
	dir := t.TempDir()
	_, err := perform(t.Context(), t, dir, run.Runner{}, target.Target{ID: "index/a/stage", Inputs: writes("inner")}, target.Target{ID: "index/a", Inputs: writes("stale")})
	require.NoError(t, err)
	_, err = perform(t.Context(), t, dir, run.Runner{}, target.Target{ID: "index/a", Inputs: writes("fresh")})
	require.NoError(t, err)
	assert.Equal(t, []string{"index/a/fresh", "index/a/result.json", "index/a/stage/inner", "index/a/stage/result.json"}, files(t, dir))
}

func TestFilesOfOthersAreNotRemoved(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, errors.Join(os.MkdirAll(dir+"/task/lint", 0o755), os.WriteFile(dir+"/task/lint/run.sh", nil, 0o644)))
	_, err := perform(t.Context(), t, dir, run.Runner{}, target.Target{ID: "task/lint", Inputs: work(pass)})
	require.ErrorContains(t, err, "files that scoper did not write")
	assert.Equal(t, []string{"task/lint/run.sh"}, files(t, dir))
}

func TestALinkDoesNotLeadOutOfTheOutput(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(outside, filepath.Join(dir, "k")))
	_, err := perform(t.Context(), t, dir, run.Runner{}, target.Target{ID: "k/a", Inputs: writes("file")})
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
