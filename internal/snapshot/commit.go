package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// These are the modes that git gives to paths, other than that of a regular file.
const (
	gitModeMissing    = "000000"
	gitModeExecutable = "100755"
	gitModeLink       = "120000"
	gitModeSubmodule  = "160000"

	gitModeLength = len(gitModeMissing)
)

// Commit lists a commit, given by its full id. Only the first commit that is
// asked for costs a full listing: the others are derived from it and a diff.
func (r *Repository) Commit(ctx context.Context, id string) (*Snapshot, error) {
	r.firstOnce.Do(func() {
		r.firstCommit = id
		r.listFirst = sync.OnceValues(func() (*Snapshot, error) { return r.ListInFull(ctx, id) })
	})
	if id == r.firstCommit {
		return r.listFirst()
	}

	if derived, err := r.deriveFromFirst(ctx, id); err == nil {
		return derived, nil
	}
	// The problem may be with the first commit alone, as in a partial clone.
	return r.ListInFull(ctx, id)
}

// deriveFromFirst lists a commit by applying a diff to the listing of the first commit.
func (r *Repository) deriveFromFirst(ctx context.Context, id string) (*Snapshot, error) {
	edits, err := r.diff(ctx, r.firstCommit, id)
	if err != nil {
		return nil, err
	}

	// The files that differ are about to be read, and the first listing may still
	// be in progress, so this is the time to start a reader.
	r.store.warmUp()

	first, err := r.listFirst()
	if err != nil {
		return nil, err
	}
	return newSnapshot(r.store, id, applyEdits(first.entries, edits))
}

// diff returns the edits that turn the listing of one commit into that of another.
func (r *Repository) diff(ctx context.Context, from, to string) (editSet, error) {
	cmd := r.command(ctx, "diff-tree", "-r", "-z", "--raw",
		"--no-renames", "--no-abbrev", "--ignore-submodules=none", from, to)
	// diff-tree would read all of git's index, and has no use for it. Naming a
	// file that does not exist saves that time.
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.shallowFile+".no-index")
	out, err := commandOutput(ctx, cmd)
	if err != nil {
		return nil, err
	}

	// Each change is two records: ":<old mode> <new mode> <old id> <new id> <status>" and the path.
	edits := editSet{}
	records := strings.Split(out, "\x00")
	for i := 0; i+1 < len(records); i += 2 {
		fields := strings.Fields(records[i])
		newMode := fields[1]
		newID := fields[3]
		path := records[i+1]
		edits[path] = gitEdit(path, newMode, newID)
	}
	return edits, nil
}

// ListInFull gives the same snapshot as Commit, without relying on the listing of
// another commit.
func (r *Repository) ListInFull(ctx context.Context, commit string) (*Snapshot, error) {
	out, err := outputViaFile(ctx, r.command(ctx, "ls-tree", "-r", "-z", "--full-tree", commit))
	if err != nil {
		return nil, err
	}

	// Each record is "<mode> <type> <id>", a tab and the path. git sorts them by path.
	entries := make([]entry, 0, strings.Count(out, "\x00"))
	for record := range strings.SplitSeq(out, "\x00") {
		header, path, ok := strings.Cut(record, "\t")
		if !ok {
			continue
		}
		mode := header[:gitModeLength]
		id := header[strings.LastIndexByte(header, ' ')+1:]
		entries = append(entries, gitEntry(path, mode, id))
	}
	return newSnapshot(r.store, commit, entries)
}

// outputViaFile runs a command that lists a commit, and collects its output in a
// temporary file. Through a pipe, git would wake this process for every 4 KB.
func outputViaFile(ctx context.Context, cmd *exec.Cmd) (string, error) {
	file, err := os.CreateTemp("", "scoper-listing-")
	if err != nil {
		return "", fmt.Errorf("listing a commit needs a temporary file; set TMPDIR: %w", err)
	}
	defer file.Close()

	// The file stays usable while it is open, and nothing is left behind after a crash.
	removeErr := os.Remove(file.Name())
	runErr := runCommand(ctx, cmd, file)
	if err := errors.Join(removeErr, runErr); err != nil {
		return "", err
	}

	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.Grow(int(size))
	if _, err := io.Copy(&out, io.NewSectionReader(file, 0, size)); err != nil {
		return "", err
	}
	return out.String(), nil
}

// gitEdit returns a path's value in an editSet: its entry, or nil if the mode
// says that the path does not exist.
func gitEdit(path, mode, id string) *entry {
	if mode == gitModeMissing {
		return nil
	}
	return new(gitEntry(path, mode, id))
}

// gitEntry returns the entry of a path that git lists with the given mode and object id.
func gitEntry(path, mode, id string) entry {
	switch mode {
	case gitModeExecutable:
		return entry{path: path, kind: kindExecutable, id: id}
	case gitModeLink:
		return entry{path: path, kind: kindLink, id: id}
	case gitModeSubmodule:
		return unreadableEntry(path, id, ErrSubmodule)
	default:
		return entry{path: path, kind: kindRegular, id: id}
	}
}
