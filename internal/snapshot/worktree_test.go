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

// changesInWorkingTree returns the paths in which the working tree differs from its commit.
func changesInWorkingTree(t *testing.T, repo *repotest.Repo) (paths []string, dirty bool) {
	repository := repo.Open()
	tree, err := repository.WorkingTree(t.Context())
	require.NoError(t, err)
	base, err := repository.Commit(t.Context(), tree.Commit)
	require.NoError(t, err)

	return snapshot.Changed(base, tree), tree.Dirty
}

func TestEditsThatGitOverlooksCount(t *testing.T) {
	repo := repotest.New(t)
	repo.Commit(repotest.Files{
		"assumed": "1", "assumed-same": "1", "assumed-gone": "1",
		"skipped": "1", "skipped-same": "1", "skipped-gone": "1",
		"both": "1", "moved/file": "1", "other/file": "1",
	})
	repo.Checkout()
	repo.Git("", "update-index", "--assume-unchanged", "assumed", "assumed-same", "assumed-gone", "both", "moved/file")
	repo.Git("", "update-index", "--skip-worktree", "skipped", "skipped-same", "skipped-gone", "both")

	// This is what a sparse checkout does, and no edit.
	require.NoError(t, os.Remove(filepath.Join(repo.Dir, "skipped-gone")))

	_, dirty := changesInWorkingTree(t, repo)
	assert.False(t, dirty)

	for _, name := range []string{"assumed", "skipped", "both"} {
		writeFile(t, repo.Dir, name, "2")
	}
	require.NoError(t, os.Remove(filepath.Join(repo.Dir, "assumed-gone")))
	require.NoError(t, os.RemoveAll(filepath.Join(repo.Dir, "moved")))
	require.NoError(t, os.Symlink("other", filepath.Join(repo.Dir, "moved")))

	changed, dirty := changesInWorkingTree(t, repo)
	assert.True(t, dirty)
	assert.Equal(t, []string{"assumed", "assumed-gone", "both", "moved", "moved/file", "skipped"}, changed)
}

func TestWorkInsideASubmoduleCounts(t *testing.T) {
	tools := repotest.New(t)
	commits := tools.Commit(repotest.Files{"run": "1"}, repotest.Files{"run": "2"})
	repo := repotest.New(t)
	repo.Commit(repotest.Files{"tools": repotest.SubmoduleAt + commits[1]})
	repo.Checkout()

	changed, _ := changesInWorkingTree(t, repo)
	assert.Empty(t, changed, "it is not cloned")

	repo.Git("", "clone", "-q", tools.Dir, "tools")
	changed, _ = changesInWorkingTree(t, repo)
	assert.Empty(t, changed, "it is at its commit")

	repo.Git("", "-C", "tools", "checkout", "-q", commits[0])
	changed, _ = changesInWorkingTree(t, repo)
	assert.Equal(t, []string{"tools"}, changed, "it is at another commit")

	repo.Git("", "-C", "tools", "checkout", "-q", commits[1])
	writeFile(t, repo.Dir, "tools/run", "3")
	changed, _ = changesInWorkingTree(t, repo)
	assert.Equal(t, []string{"tools"}, changed, "it has an edit")

	repo.Git("", "update-index", "--assume-unchanged", "tools")
	changed, _ = changesInWorkingTree(t, repo)
	assert.Equal(t, []string{"tools"}, changed, "git is told to overlook it")
}
