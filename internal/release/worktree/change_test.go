package worktree_test

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/release/worktree"
	"scoper/internal/snapshot"
	"scoper/internal/testutil/bundlestest"
)

// newTree returns a folder with an addon, and a change that touches it in every way.
func newTree(t *testing.T) (*os.Root, worktree.Change) {
	root, err := os.OpenRoot(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { root.Close() })

	for _, name := range []string{"oak/VERSION", "oak/1.0.0/a/csv", "oak/1.0.0/ignored", "shared/crd"} {
		require.NoError(t, root.MkdirAll(path.Dir(name), 0o755))
		require.NoError(t, root.WriteFile(name, []byte("old"), 0o600))
	}
	require.NoError(t, root.Symlink("../../shared", "oak/1.0.0/link"))

	seenByGit := bundlestest.Files{"oak/1.0.0/a/csv": "old", "oak/1.0.0/link/crd": "old"}.Snapshot(t)
	return root, worktree.Change{
		Folder:  "oak",
		Created: []worktree.File{{Path: "oak/1.1.0/a/csv", Content: []byte("new")}},
		Edited:  []worktree.Edit{{Path: "oak/VERSION", Before: []byte("old"), After: []byte("new")}},
		Removed: []snapshot.Folder{seenByGit.Folder("oak/1.0.0", nil)},
	}
}

// contents returns every path below root, with the content of each file.
func contents(t *testing.T, root *os.Root) map[string]string {
	all := map[string]string{}
	err := fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := root.ReadFile(name)
		all[name] = string(content)
		return err
	})
	require.NoError(t, err)
	return all
}

func TestApplyKeepsWhatGitCouldNotRestore(t *testing.T) {
	root, change := newTree(t)

	require.NoError(t, change.Apply(root))

	assert.Equal(t, map[string]string{
		".": "", "oak": "", "oak/1.0.0": "", "oak/1.1.0": "", "oak/1.1.0/a": "", "shared": "",
		"oak/1.0.0/ignored": "old",
		"oak/1.1.0/a/csv":   "new",
		"oak/VERSION":       "new",
		"shared/crd":        "old",
	}, contents(t, root))

	info, err := root.Stat("oak/VERSION")
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
}

func TestAFailureUndoesEveryStep(t *testing.T) {
	failures := map[string]func(*worktree.Change){
		"exists, and is never overwritten": func(c *worktree.Change) {
			c.Created = append(c.Created, worktree.File{Path: "oak/1.0.0/ignored"})
		},
		"is a symbolic link": func(c *worktree.Change) {
			c.Edited = append(c.Edited, worktree.Edit{Path: "oak/1.0.0/link/crd", Before: []byte("old")})
		},
		"has changed since it was read": func(c *worktree.Change) {
			c.Edited = append(c.Edited, worktree.Edit{Path: "oak/1.0.0/a/csv", Before: []byte("other")})
		},
		"no such file": func(c *worktree.Change) {
			c.Removed = append(c.Removed, snapshot.Folder{Path: "oak/gone"})
		},
	}

	for want, spoil := range failures {
		root, change := newTree(t)
		before := contents(t, root)
		spoil(&change)

		err := change.Apply(root)

		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "nothing was changed")
		assert.Equal(t, before, contents(t, root), want)
	}
}
