package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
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

	// shallowFile is where git lists the commits whose parents a shallow clone lacks.
	shallowFile string
	store       *store
	// headAtOpen returns the commit that was checked out at Open, or "".
	headAtOpen func() (string, error)

	// firstCommit is the first commit that Commit was asked for, and listFirst
	// returns its listing, from which the others are derived. firstOnce sets both.
	firstOnce   sync.Once
	firstCommit string
	listFirst   func() (*Snapshot, error)

	// fetchMu lets only one git fetch run at a time.
	fetchMu sync.Mutex
}

// Open finds the repository that holds dir. A dir outside any repository is a
// plain folder. Reads fail once ctx is done.
func Open(ctx context.Context, dir string) (*Repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}

	// Nearly every command asks for HEAD next, so git looks it up while the
	// repository is being found. Until then, git has to run in dir.
	inDir := &Repository{Root: dir}
	headAtOpen := sync.OnceValues(func() (string, error) { return inDir.lookUp(ctx, "HEAD") })
	go headAtOpen() //nolint:errcheck // the error is kept for whoever asks

	found, err := inDir.findCheckout(ctx)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(found.root)
	if err != nil {
		return nil, err
	}

	r := &Repository{
		Root:        found.root,
		IsGit:       found.isGit,
		shallowFile: found.shallowFile,
		headAtOpen:  headAtOpen,
	}
	gitCommand := func(args ...string) *exec.Cmd { return r.command(ctx, args...) }
	r.store = newStore(root, found.usesSHA256, gitCommand)
	return r, nil
}

// checkout is what Open has to know about a repository. A plain folder has only a root.
type checkout struct {
	root        string
	isGit       bool
	usesSHA256  bool
	shallowFile string
}

// findCheckout asks git which checkout holds r.Root. If none does, r.Root is a
// plain folder, which needs no git to be installed.
func (r *Repository) findCheckout(ctx context.Context) (checkout, error) {
	dir := r.Root
	out, err := r.git(ctx, "rev-parse", "--show-object-format", "--git-path", "shallow", "--show-toplevel")

	if errors.Is(err, exec.ErrNotFound) {
		if insideCheckout(dir) {
			return checkout{}, fmt.Errorf("%s is a git checkout, and git is not installed or not on PATH", dir)
		}
		return checkout{root: dir}, nil
	}
	isPlainFolder := err != nil && strings.Contains(err.Error(), "not a git repository (or any")
	if isPlainFolder {
		return checkout{root: dir}, nil
	}

	// git answers each of the three questions on a line.
	lines := strings.SplitN(out, "\n", 3)
	if err != nil || len(lines) != 3 {
		return checkout{}, fmt.Errorf("opening the repository at %s: %w", dir, err)
	}
	found := checkout{
		isGit:       true,
		usesSHA256:  lines[0] == "sha256",
		shallowFile: lines[1],
		root:        lines[2],
	}

	if !filepath.IsAbs(found.shallowFile) {
		// git's relative paths start from the folder's physical path.
		physical, _ := filepath.EvalSymlinks(dir)
		found.shallowFile = filepath.Join(physical, found.shallowFile)
	}
	return found, nil
}

// insideCheckout reports whether dir or a folder above it holds a .git.
func insideCheckout(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	parent := filepath.Dir(dir)
	return parent != dir && insideCheckout(parent)
}

// Close ends the processes that read for the repository's snapshots.
func (r *Repository) Close() error {
	return r.store.close()
}
