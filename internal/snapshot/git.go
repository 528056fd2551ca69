package snapshot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// gitError is the error of a git command that ran and failed.
type gitError struct {
	subcommand string
	stderr     string
	exitCode   int
}

func (e *gitError) Error() string {
	return fmt.Sprintf("git %s: %s", e.subcommand, e.stderr)
}

// gitAnsweredNo reports whether git exited with 1, which is how it answers a
// question with no. It has other exit codes for failures.
func gitAnsweredNo(err error) bool {
	gitErr, ok := errors.AsType[*gitError](err)
	return ok && gitErr.exitCode == 1
}

// git runs git in the repository, and returns its output without the last newline.
func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	return commandOutput(ctx, r.command(ctx, args...))
}

// command prepares a git command in the repository. It writes its messages in
// English, never prompts, and takes no lock that it can do without.
func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Root
	cmd.Env = append(os.Environ(), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	cmd.WaitDelay = time.Second
	return cmd
}

// commandOutput runs a git command, and returns its output without the last newline.
func commandOutput(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	err := runCommand(ctx, cmd, &stdout)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// runCommand runs a git command that writes to stdout. If ctx is done, the error
// gives the cause of that. If git fails by itself, the error is a *gitError.
func runCommand(ctx context.Context, cmd *exec.Cmd, stdout io.Writer) error {
	var stderr bytes.Buffer
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	err := cmd.Run()

	subcommand := cmd.Args[1]
	if ctx.Err() != nil {
		return fmt.Errorf("git %s: %w", subcommand, context.Cause(ctx))
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &gitError{
			subcommand: subcommand,
			stderr:     cleanStderr(stderr.String()),
			exitCode:   exit.ExitCode(),
		}
	}
	return err
}

// cleanStderr puts git's error output on one line. It leaves out the credentials
// of any URL, and git's general advice about access rights.
func cleanStderr(stderr string) string {
	if stderr == "" {
		return ""
	}

	message, _, _ := strings.Cut(stderr, "\n\nPlease make sure")
	credentials := regexp.MustCompile(`://[^/@\s]+@`)
	message = credentials.ReplaceAllString(message, "://")
	message = strings.ReplaceAll(message, "fatal: ", "")
	return strings.Join(strings.Fields(message), " ")
}
