package run_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/run"
)

// writesInFolder returns work that leaves a folder with one file.
func writesInFolder(folder, name, content string) work {
	return func(_ context.Context, w *graph.Work) error {
		if err := os.Mkdir(filepath.Join(w.Dir, folder), 0o777); err != nil {
			return err
		}

		return os.WriteFile(filepath.Join(w.Dir, folder, name), []byte(content), 0o666)
	}
}

func TestRunsMayShareAFolder(t *testing.T) {
	const addons = 40
	dir := t.TempDir()

	var runs sync.WaitGroup
	for number := range 4 {
		var targets []graph.Target
		for i := range addons {
			outer := graph.NewID("index", fmt.Sprint(i))
			inputs := writesInFolder("image", fmt.Sprint(number), "")
			targets = append(targets,
				graph.Target{ID: outer, Inputs: inputs},
				graph.Target{ID: outer + "/stage", Inputs: inputs},
			)
		}

		runs.Go(func() {
			for range 3 {
				_, err := perform(t.Context(), t, dir, run.Runner{}, targets...)
				assert.NoError(t, err)
			}
		})
	}
	runs.Wait()

	// Each target has its result, and the file of one run.
	assert.Len(t, files(t, dir), addons*2*2)
}

func TestATargetKeepsEarlierResultsDeepInsideIt(t *testing.T) {
	dir := t.TempDir()
	_, err := perform(t.Context(), t, dir, run.Runner{},
		graph.Target{ID: "migrate/a/stage/hive/1-upsert", Inputs: work(pass)})
	require.NoError(t, err)

	for _, name := range []string{"first run", "second run"} {
		_, err = perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "migrate/a/stage", Inputs: work(pass)})

		require.NoError(t, err, name)
		want := []string{"migrate/a/stage/hive/1-upsert/result.json", "migrate/a/stage/result.json"}
		assert.Equal(t, want, files(t, dir), name)
	}
}

func TestAFileThatIsOnlyNamedLikeAResultIsReplaced(t *testing.T) {
	dir := t.TempDir()

	for _, folder := range []string{"stale", "fresh", "fresh"} {
		inputs := writesInFolder(folder, "result.json", `{"id": "a test"}`)
		_, err := perform(t.Context(), t, dir, run.Runner{}, graph.Target{ID: "task/test", Inputs: inputs})
		require.NoError(t, err)
	}

	assert.Equal(t, []string{"task/test/fresh/result.json", "task/test/result.json"}, files(t, dir))
}

func TestARunKilledWhileReplacingIsHarmless(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(dir+"/index/a/image", 0o777))
	require.NoError(t, os.MkdirAll(dir+"/index/b/empty/parent", 0o777))
	require.NoError(t, os.WriteFile(dir+"/index/a/image/half", nil, 0o666))
	require.NoError(t, os.WriteFile(dir+"/index/a/.replacing", nil, 0o666))

	_, err := perform(t.Context(), t, dir, run.Runner{},
		graph.Target{ID: "index/a", Inputs: work(pass)},
		graph.Target{ID: "index/b", Inputs: work(pass)},
	)

	require.NoError(t, err)
	assert.Equal(t, []string{"index/a/result.json", "index/b/result.json"}, files(t, dir))
}
