package script

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inOtherGroups has programs with a child in another process group. The child
// prints "cancel", and then takes half a minute unless it is ended.
var inOtherGroups = map[string]string{
	"timeout":         `timeout 30 sh -c 'echo cancel; exec sleep 30'; echo after`,
	"set -m":          `exec bash -c 'set -m; (echo cancel; exec sleep 30) & wait'`,
	"ignores SIGTERM": `exec bash -c 'set -m; (trap "" TERM; echo cancel; exec sleep 30) & wait'`,
	"an odd name": `exec bash -c 'set -m; (printf "a) b\n) 1 1 1" >/proc/self/comm; echo cancel
		while ((SECONDS < 30)); do sleep 1; done) & wait'`,
}

// promptly is far less than those children take.
const promptly = 15 * time.Second

func TestOtherGroupsOfTheSessionEndToo(t *testing.T) {
	for name, program := range inOtherGroups {
		t.Run(name, func(t *testing.T) {
			start := time.Now()

			_, err := runToTheEnd(t, Script{Program: program, grace: shortGrace})

			require.ErrorIs(t, err, context.Canceled)
			assert.Less(t, time.Since(start), promptly)
		})
	}
}

func TestTheWatcherEndsTheSessionAndNoOther(t *testing.T) {
	bystander := exec.Command("sleep", "9999")
	require.NoError(t, bystander.Start())
	defer func() {
		require.NoError(t, bystander.Process.Signal(syscall.SIGUSR1))
		assert.EqualError(t, bystander.Wait(), "signal: user defined signal 1")
	}()

	for _, shell := range []string{"bash", "sh"} {
		for name, program := range inOtherGroups {
			t.Run(shell+", "+name, func(t *testing.T) {
				output, input, err := os.Pipe()
				require.NoError(t, err)
				defer output.Close()
				require.NoError(t, output.SetReadDeadline(time.Now().Add(promptly)))

				// The script keeps the whole PATH.
				leader := Script{Program: program}.command(input)
				leaveOnlyInPath(t, shell, "sleep")

				s, err := startSession(leader, shortGrace)
				input.Close()
				require.NoError(t, err)
				defer s.dismissWatcher()

				_, err = bufio.NewReader(output).ReadString('\n')
				require.NoError(t, err)

				// This is all that the watcher sees of scoper's death.
				require.NoError(t, s.toWatcher.(io.Closer).Close())

				_, err = io.ReadAll(output)
				require.NoError(t, err, "a process still holds the output")
				assert.Error(t, leader.Wait())
			})
		}
	}
}

func leaveOnlyInPath(t *testing.T, programs ...string) {
	dir := t.TempDir()
	for _, program := range programs {
		target, err := exec.LookPath(program)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(target, filepath.Join(dir, program)))
	}

	t.Setenv("PATH", dir)
}

func TestAScriptDoesNotStartIfScoperDiesBeforeItIsWatched(t *testing.T) {
	dir := t.TempDir()

	// Without startSession, its input ends at once.
	err := Script{Program: "touch started", Dir: dir}.command(os.Stderr).Run()

	require.Error(t, err)
	assert.NoFileExists(t, filepath.Join(dir, "started"))
}
