package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
)

// MaxFileSize is the largest file that a snapshot reads.
const MaxFileSize = 32 << 20

// These errors say why a path that is listed cannot be read.
var (
	ErrTooLarge   = fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)
	ErrSubmodule  = errors.New("it is a git submodule, which scoper does not read; commit the files themselves")
	ErrLFSPointer = errors.New("it is a Git LFS pointer, and scoper reads only what git itself holds; " +
		"run git lfs untrack, and commit the file itself")
	errIsFolder  = errors.New("it is a folder, not a file")
	errNotFolder = errors.New("it is a file, not a folder")
)

// Snapshot is the files of one revision. It is immutable, and safe for concurrent use.
type Snapshot struct {
	// Commit is the commit that was listed or, for a working tree, checked out.
	// It is empty for a plain folder and before the first commit.
	Commit string
	// Dirty reports whether the files differ from Commit.
	Dirty bool

	entries []entry           // sorted by path
	links   map[string]string // the target of each symbolic link, by the link's path
	store   *store
	// readErr holds the error that Err returns. The snapshot shares it with its Folders.
	readErr *atomic.Pointer[error]

	// folders locates the entries below each folder. It is built on first use.
	folders     map[string]span
	foldersOnce sync.Once
}

// newSnapshot makes a snapshot of sorted entries. It reads the targets of all
// links now, so that resolving a path never has to read.
func newSnapshot(store *store, commit string, entries []entry) (*Snapshot, error) {
	links := map[string]string{}
	for _, e := range entries {
		if e.kind != kindLink {
			continue
		}
		target, err := store.read(e)
		if err != nil {
			return nil, fmt.Errorf("reading the link %s: %w", e.path, err)
		}
		links[e.path] = string(target)
	}

	return &Snapshot{
		Commit:  commit,
		entries: entries,
		links:   links,
		store:   store,
		readErr: new(atomic.Pointer[error]),
	}, nil
}

// Empty returns a snapshot without files.
func Empty() *Snapshot {
	return &Snapshot{readErr: new(atomic.Pointer[error])}
}

// Err returns the first failure to get content that exists, as in a partial
// clone without its remote. What was loaded from such a snapshot says nothing
// about the revision.
func (s *Snapshot) Err() error {
	if err := s.readErr.Load(); err != nil {
		return *err
	}
	return nil
}

// RecordReadError keeps a failure for Err, unless there was an earlier one.
func (s *Snapshot) RecordReadError(path string, err error) {
	wrapped := fmt.Errorf("reading %s: %w", path, err)
	s.readErr.CompareAndSwap(nil, &wrapped)
}

// read returns an entry's content, and records a failure for Err. A file that is too
// large, or is kept in Git LFS, is not recorded: that is a fact about the revision itself.
func (s *Snapshot) read(e entry) ([]byte, error) {
	data, err := s.store.read(e)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		s.RecordReadError(e.path, err)
	}
	if isLFSPointer(data) {
		return nil, ErrLFSPointer
	}
	return data, err
}

// objectID returns an entry's git object id, which for a file on disk means
// hashing it. If that fails, it returns "" and records the failure for Err.
func (s *Snapshot) objectID(e entry) string {
	if e.id != "" || e.kind == kindUnreadable {
		return e.id
	}

	id, err := s.store.hash(e)
	if err != nil {
		s.RecordReadError(e.path, err)
	}
	return id
}

// Changed returns, in order, the paths whose content, mode or existence differs
// between two snapshots of one repository.
func Changed(base, head *Snapshot) []string {
	var paths []string

	// Both listings are sorted, so one pass over the two pairs up their paths.
	before := base.entries
	after := head.entries
	for len(before) > 0 && len(after) > 0 {
		switch {
		case before[0].path < after[0].path: // removed
			paths = append(paths, before[0].path)
			before = before[1:]
		case after[0].path < before[0].path: // added
			paths = append(paths, after[0].path)
			after = after[1:]
		default:
			sameKind := before[0].kind == after[0].kind
			if !sameKind || base.objectID(before[0]) != head.objectID(after[0]) {
				paths = append(paths, after[0].path)
			}
			before = before[1:]
			after = after[1:]
		}
	}

	// At most one listing has entries left, and the other has none of them.
	for _, removed := range before {
		paths = append(paths, removed.path)
	}
	for _, added := range after {
		paths = append(paths, added.path)
	}
	return paths
}

// Cause strips the operation and the path from a snapshot's error, for a
// message that names the path already.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	if dir == "." {
		return true
	}
	if !strings.HasPrefix(path, dir) {
		return false
	}
	return len(path) == len(dir) || path[len(dir)] == '/'
}
