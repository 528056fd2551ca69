package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// WorkingTree lists what `git add --all` would commit: uncommitted and untracked
// files count, ignored ones do not, and what a sparse checkout leaves out is
// read from git. For a plain folder it lists every file.
func (r *Repository) WorkingTree(ctx context.Context) (*Snapshot, error) {
	if !r.IsGit {
		return r.listFolder(ctx)
	}
	head, edits := Empty(), map[string]*entry{}
	var group errgroup.Group
	// git status would look for untracked files only after it has checked the others.
	var untracked string
	group.Go(func() (err error) {
		untracked, err = r.git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		return err
	})
	group.Go(func() error { return r.status(ctx, edits) })
	group.Go(func() error {
		id, err := r.CheckedOut()
		if id != "" {
			head, err = r.Commit(ctx, id)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// These come last, so that a file that was only removed from the index is kept.
	for path := range strings.SplitSeq(untracked, "\x00") {
		if nested, isRepository := strings.CutSuffix(path, "/"); isRepository {
			edits[nested] = new(unreadableEntry(nested, "", ErrSubmodule))
		} else if path != "" {
			edits[path] = r.diskEntry(path)
		}
	}
	if len(edits) == 0 {
		return head, nil
	}
	tree, err := newSnapshot(r.store, head.Commit, overlay(head.entries, edits))
	if err == nil {
		tree.Dirty = true
	}
	return tree, err
}

func (r *Repository) status(ctx context.Context, edits map[string]*entry) error {
	out, err := r.git(ctx, "status", "--porcelain=v2", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=dirty")
	if err != nil {
		return err
	}
	for record := range strings.SplitSeq(out, "\x00") {
		switch format, rest, _ := strings.Cut(record, " "); format {
		case "1":
			f := strings.SplitN(rest, " ", 8) // XY sub head-mode index-mode disk-mode head-id index-id path
			switch path := f[7]; {
			case f[0][1] == '.' || f[4] == "160000":
				edits[path] = gitEntry(path, f[3], f[6])
			case f[0][1] == 'D':
				edits[path] = nil
			default:
				edits[path] = r.diskEntry(path)
			}
		case "u":
			path := strings.SplitN(rest, " ", 10)[9]
			edits[path] = r.diskEntry(path)
		}
	}
	return nil
}

func (r *Repository) diskEntry(path string) *entry {
	about, err := r.store.root.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && about.IsDir() {
		return nil
	} else if err != nil {
		return new(unreadableEntry(path, "", Cause(err)))
	}
	e := entry{path: path, unusual: &unusual{diskPath: path}}
	switch mode := about.Mode(); {
	case mode&fs.ModeSymlink != 0:
		e.kind = link
	case !mode.IsRegular():
		e = unreadableEntry(path, "", errors.New("it is not a regular file"))
	case mode&0o100 != 0:
		e.kind = executable
	}
	return &e
}

func (r *Repository) listFolder(ctx context.Context) (*Snapshot, error) {
	var entries []entry
	top := r.Root + string(os.PathSeparator) // the separator follows a link at the root
	err := filepath.WalkDir(top, func(full string, d fs.DirEntry, err error) error {
		path := filepath.ToSlash(strings.TrimPrefix(full, top))
		switch {
		case err != nil && full == top:
			return err
		case err != nil:
			entries = append(entries, unreadableEntry(path, "", Cause(err)))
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
	tree, err := newSnapshot(r.store, "", entries)
	if err == nil {
		tree.Dirty = true
	}
	return tree, err
}
