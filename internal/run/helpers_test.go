package run_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/run"
)

// work makes a function the inputs of a target.
type work func(context.Context, *graph.Work) error

func (work) Sources() []graph.Source { return nil }

func (f work) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	return graph.Outcome{}, f(ctx, w)
}

func pass(context.Context, *graph.Work) error { return nil }

func fail(context.Context, *graph.Work) error { return errors.New("broken") }

// writes returns work that leaves an empty file.
func writes(name string) work {
	return func(_ context.Context, w *graph.Work) error {
		return os.WriteFile(filepath.Join(w.Dir, name), nil, 0o644)
	}
}

// perform runs targets into the output folder dir, and returns their results by id.
func perform(
	ctx context.Context, t *testing.T, dir string, runner run.Runner, targets ...graph.Target,
) (map[graph.ID]run.Result, error) {
	t.Helper()

	output, err := run.OpenOutput(dir)
	require.NoError(t, err)
	defer output.Close()

	runner.Run = &graph.Run{}
	runner.Output = output
	for i := range targets {
		targets[i].Kind = &graph.Kind{Name: targets[i].ID.Kind()}
	}

	results, err := runner.Perform(ctx, targets)

	byID := map[graph.ID]run.Result{}
	for _, result := range results {
		byID[result.ID] = result
	}

	return byID, err
}

// files lists the files below dir, in lexical order.
func files(t *testing.T, dir string) []string {
	t.Helper()

	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.IsDir() {
			names = append(names, name)
		}

		return nil
	})
	require.NoError(t, err)

	return names
}
