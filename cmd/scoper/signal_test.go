package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The scripts of these tests print to a FIFO, which ends once all their processes have.
const (
	obedientScript = `trap 'echo terminated; exit' TERM; echo started; while :; do sleep 0.05; done`
	stubbornScript = `trap 'echo terminated' TERM; echo started; while :; do sleep 0.05 || :; done`
)

// runningTask is scoper while it performs a task.
type runningTask struct {
	dir     string
	scoper  *exec.Cmd
	printed *bufio.Reader
}

// startTask returns once the script has started. launcher is a program such as nohup.
func startTask(t *testing.T, launcher, script string) runningTask {
	t.Helper()

	dir := t.TempDir()
	settings := fmt.Sprintf("tasks: [{name: t, scope: repository, inputs: [none], script: [exec >fifo 2>/dev/null, %q]}]", script)
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".scoper.yaml"), []byte(settings), 0o644))
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "addons/a"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "addons/a/README.md"), nil, 0o644))
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600))

	// TestMain has put scoper on the PATH.
	scoper := exec.Command(launcher, "scoper", "run", "task/t")
	scoper.Dir = dir
	scoper.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	require.NoError(t, scoper.Start())

	fifo, err := os.Open(filepath.Join(dir, "fifo"))
	require.NoError(t, err)
	t.Cleanup(func() { fifo.Close() })

	task := runningTask{dir: dir, scoper: scoper, printed: bufio.NewReader(fifo)}
	task.expectLine(t, "started")

	return task
}

func (r runningTask) expectLine(t *testing.T, want string) {
	t.Helper()

	line, err := r.printed.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, want+"\n", line)
}

// end waits for scoper and for all the task's processes, and returns how scoper ended.
func (r runningTask) end(t *testing.T) string {
	t.Helper()

	_, err := io.ReadAll(r.printed)
	require.NoError(t, err)
	_ = r.scoper.Wait() // its state says the same

	return r.scoper.ProcessState.String()
}

func TestASignalEndsTasks(t *testing.T) {
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sent.String(), func(t *testing.T) {
			if sent == syscall.SIGHUP && signal.Ignored(sent) {
				t.Skip("the tests run under nohup")
			}
			task := startTask(t, "env", obedientScript)

			require.NoError(t, task.scoper.Process.Signal(sent))

			task.expectLine(t, "terminated")
			assert.Equal(t, "exit status 2", task.end(t))
			assert.NoFileExists(t, filepath.Join(task.dir, "scoper-out/task/t/result.json"))
		})
	}
}

func TestASecondSignalKillsTasks(t *testing.T) {
	task := startTask(t, "env", stubbornScript)

	require.NoError(t, task.scoper.Process.Signal(syscall.SIGTERM))
	task.expectLine(t, "terminated")
	require.NoError(t, task.scoper.Process.Signal(syscall.SIGTERM))

	// Under load, the grace period may end first.
	assert.Contains(t, []string{"signal: terminated", "exit status 2"}, task.end(t))
}

func TestTasksEndWhenScoperIsKilled(t *testing.T) {
	t.Parallel()
	task := startTask(t, "env", stubbornScript)

	require.NoError(t, task.scoper.Process.Kill())

	task.expectLine(t, "terminated")
	assert.Equal(t, "signal: killed", task.end(t))
}

func TestNohupKeepsARunGoing(t *testing.T) {
	task := startTask(t, "nohup", `kill -HUP $PPID; echo started; until [ -e go ]; do sleep 0.05; done`)

	require.NoError(t, os.WriteFile(filepath.Join(task.dir, "go"), nil, 0o644))

	assert.Equal(t, "exit status 0", task.end(t))
}
