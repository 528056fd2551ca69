package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// ownerExecute is the permission bit by which git tells that a file is executable.
const ownerExecute = 0o100

// WorkingTree lists what `git add --all` would commit: uncommitted and untracked
// files count, ignored ones do not, and what a sparse checkout leaves out is
// read from git. Edits that git was told to overlook count too. For a plain folder
// it lists every file.
func (r *Repository) WorkingTree(ctx context.Context) (*Snapshot, error) {
	if !r.IsGit {
		return r.listPlainFolder(ctx)
	}

	// Untracked files get a command of their own, because git status would look
	// for them only after it has checked the others.
	var (
		unchecked uncheckedFiles
		edits     editSet
		head      *Snapshot
		group     errgroup.Group
	)
	group.Go(func() error {
		var err error
		unchecked, err = r.listUnchecked(ctx)
		return err
	})
	group.Go(func() error {
		var err error
		edits, err = r.trackedEdits(ctx)
		return err
	})
	group.Go(func() error {
		var err error
		head, err = r.listCheckedOut(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}

	// Untracked files follow the tracked ones, so that a file that was only removed from git's index is kept.
	r.addUntracked(edits, unchecked.untracked)
	r.addOverlooked(edits, head, unchecked.overlooked)
	if len(edits) == 0 {
		return head, nil
	}
	return r.dirtySnapshot(head.Commit, applyEdits(head.entries, edits))
}

// listCheckedOut lists the commit that is checked out. Before the first commit,
// that is an empty snapshot.
func (r *Repository) listCheckedOut(ctx context.Context) (*Snapshot, error) {
	id, err := r.CheckedOut()
	if id == "" {
		return Empty(), err
	}
	return r.Commit(ctx, id)
}

// dirtySnapshot makes a snapshot of entries that differ from the commit.
func (r *Repository) dirtySnapshot(commit string, entries []entry) (*Snapshot, error) {
	tree, err := newSnapshot(r.store, commit, entries)
	if err != nil {
		return nil, err
	}
	tree.Dirty = true
	return tree, nil
}

// trackedEdits returns how the tracked files differ from the commit that is checked out.
func (r *Repository) trackedEdits(ctx context.Context) (editSet, error) {
	// On two processors, git's threads would only slow the search for untracked files, which
	// runs beside this and takes longer.
	var settings []string
	if runtime.GOMAXPROCS(0) <= 2 {
		settings = []string{"-c", "core.preloadIndex=false"}
	}

	out, err := r.git(ctx, append(settings, "status", "--porcelain=v2", "-z",
		"--untracked-files=no", "--no-renames", "--ignore-submodules=none")...)
	if err != nil {
		return nil, err
	}

	edits := editSet{}
	for record := range strings.SplitSeq(out, "\x00") {
		recordType, fields, _ := strings.Cut(record, " ")
		switch recordType {
		case "1": // an ordinary change
			status := parseFileStatus(fields)
			edits[status.path] = r.editFor(status)
		case "u": // a merge conflict, whose path follows nine other fields
			path := strings.SplitN(fields, " ", 10)[9]
			edits[path] = r.diskEntry(path)
		}
	}
	return edits, nil
}

// fileStatus is what git status says about a tracked path that changed.
type fileStatus struct {
	path      string
	indexMode string
	indexID   string
	diskMode  string
	// diskChange compares the disk with git's index: '.' if they are the same,
	// 'D' if the file is deleted, and another letter if it is edited.
	diskChange byte
}

// parseFileStatus parses the fields of an ordinary change in porcelain version 2:
//
//	<XY> <submodule> <head mode> <index mode> <disk mode> <head id> <index id> <path>
func parseFileStatus(text string) fileStatus {
	fields := strings.SplitN(text, " ", 8)
	return fileStatus{
		diskChange: fields[0][1],
		indexMode:  fields[3],
		diskMode:   fields[4],
		indexID:    fields[6],
		path:       fields[7],
	}
}

// editFor returns the new entry of a changed path, or nil if it is deleted. The
// entry comes from git's index if the disk has no further change.
func (r *Repository) editFor(status fileStatus) *entry {
	switch {
	case status.diskChange == '.':
		return gitEdit(status.path, status.indexMode, status.indexID)
	case status.diskMode == gitModeSubmodule:
		// It has moved on or has edits of its own. Without an id, it equals no commit.
		return new(unreadableEntry(status.path, "", ErrSubmodule))
	case status.diskChange == 'D':
		return nil
	default:
		return r.diskEntry(status.path)
	}
}

// diskEntry returns the entry of a path as it is on disk, or nil if the path is
// missing or is a folder.
func (r *Repository) diskEntry(path string) *entry {
	info, err := r.store.root.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return new(unreadableEntry(path, "", Cause(err)))
	}

	mode := info.Mode()
	fileKind := kindRegular
	switch {
	case mode.IsDir():
		return nil
	case mode&fs.ModeSymlink != 0:
		fileKind = kindLink
	case !mode.IsRegular():
		return new(unreadableEntry(path, "", errors.New("it is not a regular file")))
	case mode&ownerExecute != 0:
		fileKind = kindExecutable
	}
	return &entry{path: path, kind: fileKind, outsideGit: &outsideGit{diskPath: path}}
}

// listPlainFolder lists every file below the root, except those in .git folders.
// A folder that cannot be listed becomes an unreadable entry.
func (r *Repository) listPlainFolder(ctx context.Context) (*Snapshot, error) {
	// With a final separator, the walk follows a root that is itself a link.
	root := r.Root + string(os.PathSeparator)

	var entries []entry
	err := filepath.WalkDir(root, func(fullPath string, d fs.DirEntry, walkErr error) error {
		path := filepath.ToSlash(strings.TrimPrefix(fullPath, root))
		switch {
		case walkErr != nil && fullPath == root:
			return walkErr
		case walkErr != nil:
			entries = append(entries, unreadableEntry(path, "", Cause(walkErr)))
		case d.IsDir() && d.Name() == ".git":
			return fs.SkipDir
		case !d.IsDir():
			if e := r.diskEntry(path); e != nil {
				entries = append(entries, *e)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", r.Root, err)
	}

	sortEntries(entries)
	return r.dirtySnapshot("", entries)
}
