package snapshot

import (
	"context"
	"strings"
)

// uncheckedFiles are the files on disk that git status does not compare.
type uncheckedFiles struct {
	untracked  []string
	overlooked []overlookedFile
}

// overlookedFile is a tracked file that is marked assume-unchanged or skip-worktree.
type overlookedFile struct {
	path string
	// mayBeAbsent is set by skip-worktree, with which a sparse checkout leaves a file out.
	mayBeAbsent bool
}

func (r *Repository) listUnchecked(ctx context.Context) (uncheckedFiles, error) {
	out, err := outputViaFile(ctx, r.command(ctx, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard"))
	if err != nil {
		return uncheckedFiles{}, err
	}

	// Each record is a letter, a space and the path. A small letter means assume-unchanged.
	var files uncheckedFiles
	for record := range strings.SplitSeq(out, "\x00") {
		tag, path, _ := strings.Cut(record, " ")
		switch tag {
		case "?":
			files.untracked = append(files.untracked, path)
		case "h":
			files.overlooked = append(files.overlooked, overlookedFile{path: path})
		case "S", "s":
			files.overlooked = append(files.overlooked, overlookedFile{path: path, mayBeAbsent: true})
		}
	}
	return files, nil
}

// addUntracked adds untracked paths to edits.
func (r *Repository) addUntracked(edits editSet, paths []string) {
	for _, path := range paths {
		// git lists a folder, with a final slash, only if it is a repository of its own.
		if dir, isRepository := strings.CutSuffix(path, "/"); isRepository {
			edits[dir] = new(unreadableEntry(dir, "", ErrSubmodule))
		} else {
			edits[path] = r.diskEntry(path)
		}
	}
}

// addOverlooked adds to edits those of the files that differ on disk from what git holds.
// edits must hold the untracked files already.
func (r *Repository) addOverlooked(edits editSet, head *Snapshot, files []overlookedFile) {
	for _, file := range files {
		if edits.replacesFolderOf(file.path) {
			edits[file.path] = nil
			continue
		}

		inGit, isStaged := edits[file.path]
		if !isStaged {
			inGit = head.findEntry(file.path)
		}
		if inGit == nil {
			continue
		}
		if inGit.kind == kindUnreadable {
			r.addOverlookedSubmodule(edits, file.path)
			continue
		}

		onDisk := r.diskEntry(file.path)
		if onDisk == nil && file.mayBeAbsent {
			continue
		}
		if onDisk == nil || !r.isUnedited(*onDisk, *inGit) {
			edits[file.path] = onDisk
		}
	}
}

// addOverlookedSubmodule takes a submodule for edited if it is cloned, since git says nothing of it.
func (r *Repository) addOverlookedSubmodule(edits editSet, dir string) {
	if _, err := r.store.root.Lstat(dir + "/.git"); err == nil {
		edits[dir] = new(unreadableEntry(dir, "", ErrSubmodule))
	}
}

// isUnedited reports whether a file on disk is known to be what git holds.
func (r *Repository) isUnedited(onDisk, inGit entry) bool {
	if onDisk.kind != inGit.kind {
		return false
	}

	id, err := r.store.hash(onDisk)
	return err == nil && id == inGit.id
}
