// Package snapshot presents a commit, the working tree or a plain folder as an
// fs.FS, and says what differs between two of them.
//
// A snapshot is a sorted listing of paths; contents are read on demand. Symbolic
// links are resolved against that listing and never by the operating system, so
// no path in a repository can lead outside it.
package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// MaxFileSize is the largest file that a snapshot reads.
const MaxFileSize = 32 << 20

// Why a path that is listed cannot be read.
var (
	ErrTooLarge  = fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)
	ErrSubmodule = errors.New("it is a git submodule, which scoper does not read; commit the files themselves")
	errIsFolder  = errors.New("it is a folder, not a file")
	errNotFolder = errors.New("it is a file, not a folder")
)

type kind uint8

const (
	regular kind = iota
	executable
	link
	unreadable
)

type entry struct {
	path string
	kind kind
	// id is the git object id. It is empty for a file on disk that is not hashed yet.
	id string
	// unusual is nil for what git holds, which is nearly everything.
	unusual *unusual
}

type unusual struct {
	diskPath string // the content is in this file, not in git
	problem  error  // why an entry is unreadable
}

func unreadableEntry(path, id string, problem error) entry {
	return entry{path, unreadable, id, &unusual{problem: problem}}
}

// Snapshot is the files of one revision. It is immutable, and safe for concurrent use.
type Snapshot struct {
	// Commit is the commit that was listed or, for a working tree, checked out.
	// It is empty for a plain folder and before the first commit.
	Commit string
	// Dirty reports whether the files differ from Commit.
	Dirty bool

	entries []entry           // sorted by path; folders are implied
	links   map[string]string // path to link text
	store   *store
	lost    *atomic.Pointer[error]

	indexing sync.Once
	folders  map[string]span
}

func newSnapshot(store *store, commit string, entries []entry) (*Snapshot, error) {
	s := &Snapshot{Commit: commit, entries: entries, links: map[string]string{}, store: store, lost: new(atomic.Pointer[error])}
	for _, e := range entries {
		if e.kind == link {
			text, err := store.read(e)
			if err != nil {
				return nil, fmt.Errorf("reading the link %s: %w", e.path, err)
			}
			s.links[e.path] = string(text)
		}
	}
	return s, nil
}

// Empty returns a snapshot without files.
func Empty() *Snapshot { return &Snapshot{lost: new(atomic.Pointer[error])} }

// Err returns the first failure to get content that exists, as in a partial
// clone without its remote. What was loaded from such a snapshot says nothing
// about the revision.
func (s *Snapshot) Err() error {
	if err := s.lost.Load(); err != nil {
		return *err
	}
	return nil
}

// ReadFile implements fs.ReadFileFS.
func (s *Snapshot) ReadFile(name string) ([]byte, error) {
	at, err := s.locate("read", name)
	if err != nil {
		return nil, err
	}
	if at.file == nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errIsFolder}
	}
	data, err := s.read(*at.file)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return data, nil
}

// AnyFile reports whether one of the files that can be read passes a test. It
// asks git for many at once, which is faster than ReadFile.
func (s *Snapshot) AnyFile(names []string, test func(content []byte) bool) bool {
	for batch := range slices.Chunk(names, maxBatch) {
		if slices.ContainsFunc(s.readTogether(batch), test) {
			return true
		}
	}
	return false
}

func (s *Snapshot) readTogether(names []string) (contents [][]byte) {
	var ids []string
	for _, name := range names {
		if at, err := s.follow(name); err == nil && at.file != nil && at.file.unusual == nil {
			ids = append(ids, at.file.id)
		}
	}
	if len(ids) == len(names) {
		if blobs, err := s.store.readBlobs(ids...); err == nil {
			return blobs
		}
	}
	for _, name := range names {
		if data, err := s.ReadFile(name); err == nil {
			contents = append(contents, data)
		}
	}
	return contents
}

func (s *Snapshot) read(e entry) ([]byte, error) {
	data, err := s.store.read(e)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		s.lost.CompareAndSwap(nil, new(fmt.Errorf("reading %s: %w", e.path, err)))
	}
	return data, err
}

// Cause strips the operation and the path from a snapshot's error, for a
// message that names the path already.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Changed returns, in order, the paths whose content, mode or existence differs
// between two snapshots of one repository.
func Changed(base, head *Snapshot) []string {
	var paths []string
	old, now := base.entries, head.entries
	for len(old) > 0 || len(now) > 0 {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].path < now[0].path:
			paths, old = append(paths, old[0].path), old[1:]
		case len(old) == 0 || now[0].path < old[0].path:
			paths, now = append(paths, now[0].path), now[1:]
		default:
			if old[0].kind != now[0].kind || base.id(old[0]) != head.id(now[0]) {
				paths = append(paths, now[0].path)
			}
			old, now = old[1:], now[1:]
		}
	}
	return paths
}

func (s *Snapshot) id(e entry) string {
	if e.id != "" || e.kind == unreadable {
		return e.id
	}
	id, err := s.store.hash(e)
	if err != nil {
		s.lost.CompareAndSwap(nil, new(fmt.Errorf("reading %s: %w", e.path, err)))
	}
	return id
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	return dir == "." || strings.HasPrefix(path, dir) && (len(path) == len(dir) || path[len(dir)] == '/')
}

// overlay returns entries with edits applied. A nil edit deletes.
func overlay(entries []entry, edits map[string]*entry) []entry {
	if len(edits) == 0 {
		return entries
	}
	var added []entry
	for _, e := range edits {
		if e != nil {
			added = append(added, *e)
		}
	}
	sortEntries(added)
	merged := make([]entry, 0, len(entries)+len(added))
	for _, e := range entries {
		for len(added) > 0 && added[0].path <= e.path {
			merged, added = append(merged, added[0]), added[1:]
		}
		if _, edited := edits[e.path]; !edited {
			merged = append(merged, e)
		}
	}
	return append(merged, added...)
}

func sortEntries(entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
}
