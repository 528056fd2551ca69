package kinds_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/repotest"
)

// packedJob is the job of a task with its own image, once sh has run it.
type packedJob struct {
	commands string
	log      string
	failed   bool
	dir      string
	statuses map[string]run.Status // by addon
}

// runPackedJob runs the task t for some addons. path is the image's PATH.
func runPackedJob(t *testing.T, task, path string, addons ...string) packedJob {
	t.Helper()

	files := repotest.Files{".scoper.yaml": "tasks: [{name: t, image: tools, " + task + "}]"}
	for _, addon := range addons {
		files["addons/"+addon+"/README.md"] = "text"
	}

	repo := repotest.New(t)
	commit := repo.Commit(files)[0]
	snapshot, err := repo.Open().Commit(t.Context(), commit)
	require.NoError(t, err)
	tree, err := load.Open(t.Context(), snapshot, "", kinds.All())
	require.NoError(t, err)
	targets, err := tree.Named([]string{"task/t"})
	require.NoError(t, err)

	script := targets[0].Job().Script(targets, graph.ScriptDirs{})
	job := packedJob{commands: strings.Join(script.Commands, "\n"), dir: t.TempDir(), statuses: map[string]run.Status{}}

	cmd := exec.Command("sh", "-ec", job.commands)
	cmd.Dir = job.dir
	cmd.Env = []string{"PATH=" + path, "SCOPER_TASK=t", "SCOPER_SCRIPT=" + script.Literals["SCOPER_SCRIPT"]}
	log, err := cmd.CombinedOutput()
	job.log = string(log)
	job.failed = err != nil

	for _, target := range targets {
		results, err := run.ReadResults(filepath.Join(job.dir, artifact.Dir), "", []graph.ID{target.ID})
		require.NoError(t, err)
		job.statuses[target.Addon] = results[target.ID].Status
	}

	return job
}

func TestAPackedTaskShowsNoControlCharacters(t *testing.T) {
	addons := []string{"plain", "red\x1b[31m", "back\rspace\x7f", "csi\u009b2J", "turn\u202eed", `it's "so"`}

	job := runPackedJob(t, `script: ['printf %s "$SCOPER_ADDON" >"$SCOPER_OUT/name"']`, os.Getenv("PATH"), addons...)

	assert.False(t, job.failed, job.log)
	for line := range strings.SplitSeq(job.commands+"\n"+job.log, "\n") {
		assert.Equal(t, finding.Printable(line), line)
	}

	for _, addon := range addons {
		assert.Contains(t, job.log, finding.Printable("task/t/"+addon)+"\n")
		assert.Equal(t, run.Passed, job.statuses[addon])

		told, err := os.ReadFile(filepath.Join(job.dir, artifact.Dir, "task/t", addon, "name"))
		require.NoError(t, err)
		assert.Equal(t, addon, string(told))
	}
}

func TestAPackedTaskGoesOnAfterATimeout(t *testing.T) {
	if _, err := exec.LookPath("timeout"); err != nil {
		t.Skip("timeout is not installed")
	}

	job := runPackedJob(t, `timeout: 1s, script: [sleep 9999]`, os.Getenv("PATH"), "a", "b")

	assert.True(t, job.failed)
	assert.Equal(t, map[string]run.Status{"a": run.Failed, "b": run.Failed}, job.statuses)
	assert.Contains(t, job.log, "the timeout is 1s")
	assert.Regexp(t, `\nFailed:  task/t/a task/t/b\nNext:    Read .*\n$`, job.log)
}

func TestAPackedTaskRunsInAnImageWithoutTimeout(t *testing.T) {
	path := t.TempDir()
	for _, name := range []string{"sh", "mkdir"} {
		program, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(program, filepath.Join(path, name)))
	}

	job := runPackedJob(t, `timeout: 1h, script: ['[ "$SCOPER_ADDON" = b ]']`, path, "a", "b")

	assert.Equal(t, map[string]run.Status{"a": run.Failed, "b": run.Passed}, job.statuses)
	assert.Contains(t, job.log, "only the job's own timeout applies")
}
