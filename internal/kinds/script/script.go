// Package script runs a user's shell program for the task kind.
package script

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// gracePeriod is how long Run waits for the program's children to let go of its output.
const gracePeriod = 5 * time.Second

// Script is a shell program, and where it runs.
type Script struct {
	Program string
	Dir     string
	// Variables are added to scoper's own environment.
	Variables map[string]string
	// Logf gets the program's output, one line a call.
	Logf func(format string, args ...any)
}

// Run runs the program with bash, or with sh where there is none. Cancelling ctx
// also ends what the program has started.
func (s Script) Run(ctx context.Context) error {
	shell := "bash"
	if _, err := exec.LookPath(shell); err != nil {
		shell = "sh"
	}

	log := &lineWriter{logf: s.Logf}
	defer log.flush()

	cmd := exec.CommandContext(ctx, shell, "-c", s.Program)
	cmd.Dir = s.Dir
	cmd.Stdout = log
	cmd.Stderr = log

	cmd.Env = os.Environ()
	for name, value := range s.Variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}

	// With a process group of its own, one signal reaches all the program's children.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = gracePeriod

	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil // the program succeeded, and left a child running
	}

	return err
}

// lineWriter logs whole lines, so that scripts which run side by side stay readable.
type lineWriter struct {
	logf    func(string, ...any)
	partial []byte
}

func (w *lineWriter) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		w.partial = append(w.partial, line...)
		if bytes.HasSuffix(line, []byte("\n")) {
			w.flush()
		}
	}

	return len(text), nil
}

func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		w.logf("%s", bytes.TrimRight(w.partial, "\r\n"))
	}

	w.partial = w.partial[:0]
}
