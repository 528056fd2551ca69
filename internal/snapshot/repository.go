package snapshot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

// Repository is a git checkout or a plain folder. It is safe for concurrent use.
//
// Everything is asked of the git program, which alone reads every kind of
// checkout (shallow, partial, sparse, shared, SHA-256) correctly, and whose cost
// does not grow with the length of history.
type Repository struct {
	// Root is the top folder, to which all paths are relative.
	Root string
	// IsGit is false for a plain folder, which has a WorkingTree and no commits.
	IsGit bool

	shallowFile string
	store       *store
	checkedOut  func() (string, error)

	// first is the commit that is listed in full.
	choosing  sync.Once
	first     string
	listFirst func() (*Snapshot, error)

	fetching sync.Mutex
}

// Open finds the repository that holds dir. A dir outside any repository is a
// plain folder. Reads fail once ctx is done.
func Open(ctx context.Context, dir string) (*Repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if about, err := os.Stat(dir); err != nil || !about.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	r, format := &Repository{Root: dir}, ""
	// Nearly every command asks for this next, so the two questions go out together.
	here := &Repository{Root: dir}
	r.checkedOut = sync.OnceValues(func() (string, error) { return here.lookUp(ctx, "HEAD") })
	go r.checkedOut() //nolint:errcheck // the error is kept for whoever asks
	out, err := r.git(ctx, "rev-parse", "--show-object-format", "--git-path", "shallow", "--show-toplevel")
	switch lines := strings.SplitN(out, "\n", 3); {
	case err == nil && len(lines) == 3:
		format, r.shallowFile, r.Root, r.IsGit = lines[0], lines[1], lines[2], true
		if !filepath.IsAbs(r.shallowFile) {
			// git counts from the folder's physical path.
			physical, _ := filepath.EvalSymlinks(dir)
			r.shallowFile = filepath.Join(physical, r.shallowFile)
		}
	case errors.Is(err, exec.ErrNotFound) && !insideCheckout(dir):
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is a git checkout, and git is not installed or not on PATH", dir)
	case err == nil || !strings.Contains(err.Error(), "not a git repository (or any"):
		return nil, fmt.Errorf("opening the repository at %s: %w", dir, err)
	}
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return nil, err
	}
	r.store = newStore(root, format == "sha256", func(args ...string) *exec.Cmd { return r.command(ctx, args...) })
	return r, nil
}

func insideCheckout(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	return filepath.Dir(dir) != dir && insideCheckout(filepath.Dir(dir))
}

// Close ends the processes that read for the repository's snapshots.
func (r *Repository) Close() error { return r.store.close() }

func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Root
	cmd.Env = append(os.Environ(), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	cmd.WaitDelay = time.Second
	return cmd
}

// gitError is a git command that ran and failed.
type gitError struct {
	command, said string
	status        int
}

func (e *gitError) Error() string { return fmt.Sprintf("git %s: %s", e.command, e.said) }

// git returns a command's output without its last newline.
func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	return output(ctx, r.command(ctx, args...))
}

func output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	err := runInto(ctx, cmd, &stdout)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

func runInto(ctx context.Context, cmd *exec.Cmd, stdout io.Writer) error {
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		return fmt.Errorf("git %s: %w", cmd.Args[1], context.Cause(ctx))
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &gitError{cmd.Args[1], complaint(stderr.String()), exit.ExitCode()}
	}
	return err
}

// saidNo reports whether git answered a question with no, rather than failing.
func saidNo(err error) bool {
	failure, ok := errors.AsType[*gitError](err)
	return ok && failure.status == 1
}

// complaint puts git's message on one line, without the credentials of a URL.
func complaint(stderr string) string {
	if stderr == "" {
		return ""
	}
	stderr, _, _ = strings.Cut(stderr, "\n\nPlease make sure")
	stderr = regexp.MustCompile(`://[^/@\s]+@`).ReplaceAllString(stderr, "://")
	return strings.Join(strings.Fields(strings.ReplaceAll(stderr, "fatal: ", "")), " ")
}
