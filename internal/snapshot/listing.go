package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
)

// Commit lists a commit, given by its full id. Only the first one costs a full
// listing: the others are derived from it and a diff.
func (r *Repository) Commit(ctx context.Context, id string) (*Snapshot, error) {
	r.choosing.Do(func() {
		r.first, r.listFirst = id, sync.OnceValues(func() (*Snapshot, error) { return r.List(ctx, id) })
	})
	if id == r.first {
		return r.listFirst()
	}
	if derived, err := r.derive(ctx, id); err == nil {
		return derived, nil
	}
	// The fault may lie with the first commit, as in a partial clone.
	return r.List(ctx, id)
}

func (r *Repository) derive(ctx context.Context, id string) (*Snapshot, error) {
	// diff-tree would read the whole index, and has no use for it.
	diff := r.command(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none", r.first, id)
	diff.Env = append(diff.Env, "GIT_INDEX_FILE="+r.shallowFile+".no-index")
	out, err := output(ctx, diff)
	if err != nil {
		return nil, err
	}
	edits := map[string]*entry{}
	for records := strings.Split(out, "\x00"); len(records) >= 2; records = records[2:] {
		fields := strings.Fields(records[0]) // :old-mode new-mode old-id new-id status
		edits[records[1]] = gitEntry(records[1], fields[1], fields[3])
	}
	r.store.start() // what differs is about to be read
	first, err := r.listFirst()
	if err != nil {
		return nil, err
	}
	return newSnapshot(r.store, id, overlay(first.entries, edits))
}

// List is Commit without its shortcut.
func (r *Repository) List(ctx context.Context, commit string) (*Snapshot, error) {
	// Through a pipe, git would wake this process for every 4 KB of the listing.
	file, err := os.CreateTemp("", "scoper-listing-")
	if err != nil {
		return nil, fmt.Errorf("listing a commit needs a temporary file; set TMPDIR: %w", err)
	}
	defer file.Close()
	if err := errors.Join(os.Remove(file.Name()), runInto(ctx, r.command(ctx, "ls-tree", "-r", "-z", "--full-tree", commit), file)); err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	out.Grow(int(size))
	if _, err := io.Copy(&out, io.NewSectionReader(file, 0, size)); err != nil {
		return nil, err
	}
	entries := make([]entry, 0, strings.Count(out.String(), "\x00"))
	for record := range strings.SplitSeq(out.String(), "\x00") {
		if about, path, ok := strings.Cut(record, "\t"); ok { // mode type id TAB path
			entries = append(entries, listed(path, about[:6], about[strings.LastIndexByte(about, ' ')+1:]))
		}
	}
	return newSnapshot(r.store, commit, entries)
}

// gitEntry returns nil for the mode of a path that does not exist.
func gitEntry(path, mode, id string) *entry {
	if mode == "000000" {
		return nil
	}
	return new(listed(path, mode, id))
}

func listed(path, mode, id string) entry {
	switch mode {
	case "100755":
		return entry{path: path, kind: executable, id: id}
	case "120000":
		return entry{path: path, kind: link, id: id}
	case "160000":
		return unreadableEntry(path, id, ErrSubmodule)
	}
	return entry{path: path, id: id}
}
