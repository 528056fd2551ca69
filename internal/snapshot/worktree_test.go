package snapshot_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
	"scoper/internal/testutil/repotest"
)

func writeFile(t *testing.T, dir, name, text string) {
	fullPath := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(fullPath), 0o755))
	require.NoError(t, os.WriteFile(fullPath, []byte(text), 0o644))
}

func TestWorkingTreeIsWhatWouldBeCommitted(t *testing.T) {
	repo := repotest.New(t)
	ids := repo.Commit(repotest.Files{
		".gitignore":  "ignored\n",
		"edited":      "1",
		"gone":        "",
		"staged":      "1",
		"undone":      "1",
		"unstaged":    "1",
		"sparse/file": "kept",
		"dir":         "",
	})
	repo.Checkout()
	repo.Git("", "sparse-checkout", "set", "--skip-checks", "new", "dir")

	// These changes are in git's index.
	writeFile(t, repo.Dir, "staged", "2")
	writeFile(t, repo.Dir, "undone", "2")
	repo.Git("", "add", "staged", "undone")
	repo.Git("", "rm", "-q", "--cached", "unstaged")

	// These changes are only on disk.
	require.NoError(t, os.Remove(filepath.Join(repo.Dir, "gone")))
	require.NoError(t, os.Remove(filepath.Join(repo.Dir, "dir")))
	writeFile(t, repo.Dir, "undone", "1")
	writeFile(t, repo.Dir, "edited", "2")
	writeFile(t, repo.Dir, "new/a file", "3")
	writeFile(t, repo.Dir, "ignored", "")
	writeFile(t, repo.Dir, "dir/file", "")

	repository := repo.Open()
	tree, err := repository.WorkingTree(t.Context())
	require.NoError(t, err)
	base, err := repository.Commit(t.Context(), ids[0])
	require.NoError(t, err)

	assert.True(t, tree.Dirty)
	wantChanged := []string{"dir", "dir/file", "edited", "gone", "new/a file", "staged"}
	assert.Equal(t, wantChanged, snapshot.Changed(base, tree))

	wantContents := map[string]string{
		"sparse/file": "kept",
		"edited":      "2",
		"staged":      "2",
		"new/a file":  "3",
	}
	for name, want := range wantContents {
		data, err := tree.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, want, string(data))
	}
}

func TestAPlainFolderGivesTheIDsOfGit(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "file", "text")
	require.NoError(t, os.Symlink("file", filepath.Join(dir, "link")))
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	committed := snapshotOf(t, repotest.Files{"file": "text", "link": linkTo + "file"})

	repository, err := snapshot.Open(t.Context(), dir)
	require.NoError(t, err)
	defer repository.Close()
	tree, err := repository.WorkingTree(t.Context())
	require.NoError(t, err)

	assert.False(t, repository.IsGit)
	assert.Equal(t, committed.Folder(".", nil).Files, tree.Folder(".", nil).Files)
}
