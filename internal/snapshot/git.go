package snapshot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"scoper/internal/format/cafile"
	"scoper/internal/format/redact"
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

// retryWaits are the pauses before git is run again after a dropped connection.
var retryWaits = []time.Duration{200 * time.Millisecond, time.Second}

// droppedSigns are what git and curl say of a dropped connection.
var droppedSigns = []string{
	"Empty reply from server",
	"Connection reset",
	"transfer closed",
	"bytes missing",
	"non-properly terminated",
	"unexpected eof",
	"not closed cleanly",
	"unexpected disconnect",
	"early EOF",
}

func connectionDropped(err error) bool {
	gitErr, ok := errors.AsType[*gitError](err)
	return ok && slices.ContainsFunc(droppedSigns, func(sign string) bool {
		return strings.Contains(gitErr.stderr, sign)
	})
}

// git runs git in the repository, and returns its output without the last newline.
// It tries again after a dropped connection, so the command must not push.
func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	for attempt := 0; ; attempt++ {
		out, err := commandOutput(ctx, r.command(ctx, args...))
		if !connectionDropped(err) || attempt == len(retryWaits) {
			return out, err
		}
		time.Sleep(retryWaits[attempt])
	}
}

// command prepares a git command in the repository. It writes its messages in
// English, never prompts, and takes no lock that it can do without.
func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Root
	cmd.Env = append(os.Environ(), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	cmd.Env = append(cmd.Env, r.trustEnv(ctx)...)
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

	subcommand := subcommandOf(cmd)
	if ctx.Err() != nil {
		return fmt.Errorf("git %s: %w", subcommand, context.Cause(ctx))
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		quotesServer := strings.Contains("\n"+stderr.String(), "\nremote: ")
		if quotesServer {
			redactRemoteLogin(ctx, cmd.Dir)
		}

		return &gitError{
			subcommand: subcommand,
			stderr:     cleanStderr(stderr.String()),
			exitCode:   exit.ExitCode(),
		}
	}
	return err
}

func subcommandOf(cmd *exec.Cmd) string {
	args := cmd.Args[1:]
	for args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// redactRemoteLogin keeps the login in the URL of a clone's remote out of messages.
func redactRemoteLogin(ctx context.Context, dir string) {
	address, err := url.Parse(remoteAddress(ctx, dir))
	if err == nil {
		redact.AddLogin(address.User)
	}
}

// remoteAddress returns the URL of a clone's remote, with its login, or "" if it has none.
func remoteAddress(ctx context.Context, dir string) string {
	plain := &Repository{Root: dir} // which has no trustEnv to wait for
	address, _ := plain.git(ctx, "remote", "get-url", "--", plain.remote(ctx))
	return address
}

// cleanStderr puts the start of git's error output on one line. It leaves out secrets,
// which a server's error page may repeat, and git's general advice about access rights.
func cleanStderr(stderr string) string {
	if stderr == "" {
		return ""
	}

	// A runner signs in with this token, whether or not it is in the remote's URL.
	if token := os.Getenv("CI_JOB_TOKEN"); token != "" {
		redact.AddLogin(url.UserPassword("gitlab-ci-token", token))
	}

	message, _, _ := strings.Cut(stderr, "\n\nPlease make sure")
	message = redact.Excerpt(strings.ReplaceAll(message, "fatal: ", ""))

	_, err := cafile.Read(os.Getenv)
	if err != nil && strings.Contains(message, "certificate") {
		message += "; " + err.Error()
	}
	return message
}
