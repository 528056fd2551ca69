package script

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runToTheEnd runs a script, and returns once every process that it started has ended,
// which it learns from a FIFO that they all hold open. It cancels the run when the
// script prints "cancel".
func runToTheEnd(t *testing.T, s Script) (lines []string, err error) {
	t.Helper()

	s.Dir = t.TempDir()
	fifo := filepath.Join(s.Dir, "alive")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))

	allEnded := make(chan error)
	go func() {
		_, err := os.ReadFile(fifo)
		allEnded <- err
	}()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	s.Program = "exec 9>alive\n" + s.Program
	s.Logf = func(format string, args ...any) {
		line := fmt.Sprintf(format, args...)
		lines = append(lines, line)

		if line == "cancel" {
			cancel()
		}
	}

	err = s.Run(ctx)
	require.NoError(t, <-allEnded)

	return lines, err
}

const shortGrace = 50 * time.Millisecond

func TestACancelledScriptMayCleanUp(t *testing.T) {
	lines, err := runToTheEnd(t, Script{
		Program: `trap 'echo cleaned; exit 0' TERM; echo cancel; while :; do sleep 0.05; done`,
		grace:   time.Minute,
	})

	require.ErrorIs(t, err, context.Canceled)
	assert.Contains(t, lines, "cleaned")
}

func TestWhatIgnoresSIGTERMIsKilled(t *testing.T) {
	programs := map[string]string{
		"the shell": `trap '' TERM; echo cancel; sleep 9999`,
		"a child":   `(trap '' TERM; echo cancel; exec sleep 9999 >/dev/null 2>&1) & wait`,
	}

	for name, program := range programs {
		t.Run(name, func(t *testing.T) {
			_, err := runToTheEnd(t, Script{Program: program, grace: shortGrace})

			require.ErrorIs(t, err, context.Canceled)
		})
	}
}

func TestBackgroundChildrenEndWithTheScript(t *testing.T) {
	_, err := runToTheEnd(t, Script{
		Program: `trap '' TERM; sleep 9999 & sleep 9999 >/dev/null 2>&1 &`,
		grace:   shortGrace,
	})

	require.NoError(t, err)
}

func TestAChildMayFinishTheOutput(t *testing.T) {
	lines, err := runToTheEnd(t, Script{
		Program: `printf 'first\r\n'; (while kill -0 $$ 2>/dev/null; do :; done; printf last) & exit 3`,
		grace:   time.Minute,
	})

	require.EqualError(t, err, "exit status 3")
	assert.Equal(t, []string{"first", "last"}, lines)
}

func TestATimeoutFailsTheScript(t *testing.T) {
	s := Script{
		Program: `trap 'exit 0' TERM; sleep 9999 & wait`,
		Timeout: 50 * time.Millisecond,
		Logf:    t.Logf,
		grace:   shortGrace,
	}

	require.EqualError(t, s.Run(t.Context()), "it ran into its timeout of 50ms")
}

func TestADaemonThatHoldsTheOutputDoesNotHoldTheRun(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("setsid is not installed")
	}

	dir := t.TempDir()
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "started"), 0o600))

	s := Script{
		Program: `setsid sh -c 'echo $$ >started; exec sleep 9999' & read -r pid <started; printf %s "$pid" >pid`,
		Dir:     dir,
		Logf:    t.Logf,
		grace:   shortGrace,
	}
	require.NoError(t, s.Run(t.Context()))

	text, err := os.ReadFile(filepath.Join(dir, "pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(string(text))
	require.NoError(t, err)
	assert.NoError(t, syscall.Kill(pid, syscall.SIGKILL), "the daemon has left the session, and lives on")
}
