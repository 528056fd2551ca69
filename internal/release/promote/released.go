package promote

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/release/worktree"
)

const releasedHeader = "# Index images that this environment has had, one on a line, for policy.promoteFrom.\n"

// Remember adds to a change that an addon has had its indexImage. Its next release
// replaces that value, while imagesets and flat bundles stay and need no such note.
func Remember(change *worktree.Change, disk fs.FS, addons *addon.Repository, a *addon.Addon) error {
	image := a.IndexImage()
	if image == "" || a.Release != nil || slices.Contains(addons.Released(a.Folder, a.Environment), image) {
		return nil
	}

	name := addons.ReleasedPath(a.Folder, a.Environment)
	before, err := fs.ReadFile(disk, name)
	if errors.Is(err, fs.ErrNotExist) {
		change.Created = append(change.Created, worktree.File{Path: name, Content: []byte(releasedHeader + image + "\n")})
		return nil
	}
	if err != nil {
		return err
	}

	lineEnding := "\n"
	if bytes.Contains(before, []byte("\r\n")) {
		lineEnding = "\r\n"
	}
	added := image + lineEnding
	if len(before) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		added = lineEnding + added
	}

	after := slices.Concat(before, []byte(added))
	change.Edited = append(change.Edited, worktree.Edit{Path: name, Before: before, After: after})
	return nil
}
