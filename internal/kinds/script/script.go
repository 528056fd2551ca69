// Package script runs a user's shell program for the task kind, and sees to it that
// nothing which the program starts outlives it.
package script

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"scoper/internal/format/words"
)

// GracePeriod is how long processes get to end by themselves.
const GracePeriod = 5 * time.Second

// Script is a shell program, and where it runs.
type Script struct {
	Program string
	Dir     string
	// Variables are added to scoper's own environment.
	Variables map[string]string
	// Timeout is how long the program may run. 0 is no limit.
	Timeout time.Duration
	// Logf gets the program's output, one line a call.
	Logf func(format string, args ...any)

	// grace replaces GracePeriod in tests.
	grace time.Duration
}

// Run runs the program with bash, or with sh where there is none, in a session of
// its own, which has no terminal. The session ends with the program, its Timeout, ctx or scoper.
func (s Script) Run(ctx context.Context) error {
	grace := cmp.Or(s.grace, GracePeriod)

	if s.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("it ran into its timeout of %s", words.Duration(s.Timeout)))
		defer cancel()
	}

	// With a pipe of its own, Wait returns when the shell ends, whoever still holds the pipe.
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer output.Close()

	cmd := s.command(input)
	session, err := startSession(cmd, grace)
	input.Close()
	if err != nil {
		return err
	}

	logged := make(chan struct{})
	go func() {
		s.logLines(output)
		close(logged)
	}()

	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	select {
	case err = <-exited:
		// A child such as tee may have more to write.
		waitFor(ctx, logged, grace)
		session.end()

	case <-ctx.Done():
		err = context.Cause(ctx)
		session.end()
		<-exited
	}

	// Only a process that has left the session can still hold the pipe.
	waitFor(context.WithoutCancel(ctx), logged, grace)
	output.Close()
	<-logged

	return err
}

func (s Script) command(output *os.File) *exec.Cmd {
	cmd := exec.Command(shellName(), "-c", untilWatched+s.Program)
	cmd.Dir = s.Dir
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}

	cmd.Env = os.Environ()
	for name, value := range s.Variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}

	return cmd
}

func shellName() string {
	if _, err := exec.LookPath("bash"); err != nil {
		return "sh"
	}

	return "bash"
}

// logLines logs whole lines, so that scripts which run side by side stay readable.
func (s Script) logLines(output io.Reader) {
	lines := bufio.NewReader(output)

	for {
		line, err := lines.ReadString('\n')
		if line != "" {
			s.Logf("%s", strings.TrimRight(line, "\r\n"))
		}
		if err != nil {
			return
		}
	}
}

// waitFor waits until done is closed, for no longer than limit and ctx allow.
func waitFor(ctx context.Context, done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(limit):
	}
}
