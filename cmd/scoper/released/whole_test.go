package released_test

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
	"scoper/internal/run"
)

// No command prints all that it has read. So these tests read each file into the
// type that scoper reads it into, write that again, and look for what is lost.

// assertReadsWhole fails if a T cannot hold all of a JSON or YAML document.
func assertReadsWhole[T any](t *testing.T, text string) {
	t.Helper()
	again := toJSON(t, parse[T](t, text))
	assertKeeps(t, parse[any](t, text), parse[any](t, again))
}

func loadConfiguration(t *testing.T) *config.Config {
	t.Helper()
	loaded, err := config.Load(os.DirFS(filepath.Join(releaseDir, "commits/1")))
	require.NoError(t, err)
	return loaded
}

func TestConfigurationIsReadWhole(t *testing.T) {
	released := parse[map[string]any](t, pinned(t, "commits/1/.scoper.yaml"))
	maps.DeleteFunc(released, func(key string, _ any) bool {
		onlyHoldsAnAnchor := strings.HasPrefix(key, "x-") || strings.HasPrefix(key, ".")
		return onlyHoldsAnAnchor
	})

	again := toJSON(t, loadConfiguration(t))

	assertKeeps(t, released, parse[any](t, again))
}

func TestBaselineIsReadWhole(t *testing.T) {
	released := parse[any](t, pinned(t, "commits/1/.scoper-baseline.yaml"))

	again, err := loadConfiguration(t).Baseline.File()
	require.NoError(t, err)

	assertKeeps(t, released, parse[any](t, string(again)))
}

func TestArtifactsAreReadWhole(t *testing.T) {
	assertions := map[string]func(*testing.T, string){
		"plan.json":     assertReadsWhole[affected.Plan],
		"origin.json":   assertReadsWhole[affected.Origin],
		"record.json":   assertReadsWhole[affected.Record],
		"result.json":   assertReadsWhole[run.Result],
		"statuses.json": assertReadsWhole[[]run.Result],
	}

	for name, text := range pinnedFolder(t, "pipelines") {
		if path.Ext(name) != ".json" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			require.Contains(t, assertions, path.Base(name))
			assertions[path.Base(name)](t, text)
		})
	}
}

func TestAddonRolloutsAreReadWhole(t *testing.T) {
	for _, phase := range phases {
		t.Run(phase, func(t *testing.T) {
			released := pinnedShard(t, phase).record(t)
			assertReadsWhole[rollout.Record](t, toJSON(t, released))
		})
	}
}
