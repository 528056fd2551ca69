package snapshot_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
	"scoper/internal/testutil/repotest"
)

const link = repotest.LinkTo

func commits(t *testing.T, revisions ...repotest.Files) []*snapshot.Snapshot {
	repo := repotest.New(t)
	ids, repository := repo.Commit(revisions...), repo.Open()
	var all []*snapshot.Snapshot
	for _, id := range ids {
		s, err := repository.Commit(t.Context(), id)
		require.NoError(t, err)
		all = append(all, s)
	}
	return all
}

func names(f snapshot.Folder) []string {
	var all []string
	for _, file := range f.Files {
		all = append(all, file.Name)
	}
	return all
}

func TestIsAFileSystem(t *testing.T) {
	// "-" and "." sort before "/", and "0" directly after it.
	s := commits(t, repotest.Files{"a/b": "1", "a-b": "2", "a.b/c": "3", "a0": "4", "größe/x y": "5"})[0]
	require.NoError(t, fstest.TestFS(s, "a/b", "a-b", "a.b/c", "a0", "größe/x y"))
	require.NoError(t, fstest.TestFS(s.Folder("a", nil), "b"))
}

func TestLinks(t *testing.T) {
	s := commits(t, repotest.Files{
		"real/file": "text", "d/file": link + "../real/file", "d/dir": link + "../real/", "d/chain": link + "dir/../d/file",
		"d/up": link + "../../x", "d/absolute": link + "/etc/hostname", "d/git": link + "../.git/config", "d/loop": link + "loop",
	})[0]
	for _, name := range []string{"d/file", "d/dir/file", "d/chain"} {
		data, err := s.ReadFile(name)
		require.NoError(t, err, name)
		assert.Equal(t, "text", string(data), name)
	}
	for name, want := range map[string]string{
		"d/up": "leaves the repository", "d/absolute": "leaves the repository", "d/loop": "limit of 40 links",
		"d/git": "points to .git/config, which is not in the repository", "d/git/below": "points to .git/config",
	} {
		_, err := s.ReadFile(name)
		require.ErrorContains(t, err, want, name)
		assert.NotErrorIs(t, err, fs.ErrNotExist, name)
	}
	_, err := s.ReadFile("d/dir/absent")
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.NoError(t, s.Err())
}

func TestAliasesFollowEveryLink(t *testing.T) {
	s := commits(t, repotest.Files{
		"common/x/file": "", "common/y": link + "x", "a/one": link + "../common/y/file", "b/dir": link + "../a", "c/gone": link + "../old", "c/self": link + ".",
	})[0]
	for changed, want := range map[string][]string{
		"common/x/file": {"common/x/file", "common/y/file", "a/one", "b/dir/one"},
		"common/y":      {"common/y", "a/one", "b/dir/one"},
		"old":           {"old", "c/gone", "c/self/gone"},
		"README":        {"README"},
	} {
		aliases, ok := s.Aliases([]string{changed})
		require.True(t, ok)
		assert.ElementsMatch(t, want, slices.Collect(maps.Keys(aliases)), changed)
		assert.Equal(t, []string{changed}, aliases[want[len(want)-1]])
	}
}

func TestLinksThatMultiplyAreRefused(t *testing.T) {
	files := repotest.Files{"d30/file": "", "loop/up": link + ".."}
	for i := range 30 {
		files[fmt.Sprintf("d%d/a", i)], files[fmt.Sprintf("d%d/b", i)] = link+fmt.Sprint("../d", i+1), link+fmt.Sprint("../d", i+1)
	}
	s := commits(t, files)[0]
	assert.True(t, slices.ContainsFunc(s.Folder("d0", nil).Files, func(f snapshot.File) bool { return strings.Contains(f.Problem, "limit of") }))
	assert.Contains(t, s.Folder("loop", nil).Files[0].Problem, "remove the loop")
	_, ok := s.Aliases([]string{"d30/file"})
	assert.False(t, ok)
}

func TestGlob(t *testing.T) {
	s := commits(t, repotest.Files{"tools/lint/run": "", "tools/x.md": "", "a[1]/b.md": "", "via": link + "tools/lint", "top": ""})[0]
	assert.Equal(t, []string{"tools/lint/run", "tools/x.md"}, names(s.Glob("tools")))
	assert.Equal(t, []string{"a[1]/b.md", "tools/x.md", "top"}, names(s.Glob("**/*.md", "top", "tools/*.md")))
	assert.Equal(t, []string{"via/run"}, names(s.Glob("via/**")))
	assert.Equal(t, []string{"a[1]/b.md"}, names(s.Glob(`a\[1\]/*`)))
}

func TestChanged(t *testing.T) {
	s := commits(t, repotest.Files{"same": "", "edited": "1", "gone": "", "x": ""}, repotest.Files{"same": "", "edited": "2", "new\nline": "", "x/y": ""})
	assert.Equal(t, []string{"edited", "gone", "new\nline", "x", "x/y"}, snapshot.Changed(s[0], s[1]))
}

func TestWorkingTreeIsWhatWouldBeCommitted(t *testing.T) {
	repo := repotest.New(t)
	id := repo.Commit(repotest.Files{".gitignore": "ignored\n", "edited": "1", "gone": "", "staged": "1", "undone": "1", "unstaged": "1", "sparse/file": "kept", "dir": ""})[0]
	repo.Checkout()
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(repo.Dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(repo.Dir, name), []byte(text), 0o644))
	}
	repo.Git("", "sparse-checkout", "set", "--skip-checks", "new", "dir")
	write("staged", "2")
	write("undone", "2")
	repo.Git("", "add", "staged", "undone")
	repo.Git("", "rm", "-q", "--cached", "unstaged")
	require.NoError(t, errors.Join(os.Remove(filepath.Join(repo.Dir, "gone")), os.Remove(filepath.Join(repo.Dir, "dir"))))
	for name, text := range map[string]string{"undone": "1", "edited": "2", "new/a file": "3", "ignored": "", "dir/file": ""} {
		write(name, text)
	}
	repository := repo.Open()
	tree, err := repository.WorkingTree(t.Context())
	require.NoError(t, err)
	base, err := repository.Commit(t.Context(), id)
	require.NoError(t, err)

	assert.True(t, tree.Dirty)
	assert.Equal(t, []string{"dir", "dir/file", "edited", "gone", "new/a file", "staged"}, snapshot.Changed(base, tree))
	for name, want := range map[string]string{"sparse/file": "kept", "edited": "2", "staged": "2", "new/a file": "3"} {
		data, err := tree.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, want, string(data))
	}
}

func TestAPlainFolderGivesTheIDsOfGit(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, errors.Join(os.WriteFile(filepath.Join(dir, "file"), []byte("text"), 0o644), os.Symlink("file", filepath.Join(dir, "link"))))
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	repository, err := snapshot.Open(t.Context(), dir)
	require.NoError(t, err)
	defer repository.Close()
	tree, err := repository.WorkingTree(t.Context())
	require.NoError(t, err)
	assert.False(t, repository.IsGit)
	assert.Equal(t, commits(t, repotest.Files{"file": "text", "link": link + "file"})[0].Folder(".", nil).Files, tree.Folder(".", nil).Files)
}

func TestALargeFileIsRefusedAndTheNextIsRead(t *testing.T) {
	s := commits(t, repotest.Files{"large": strings.Repeat("x", snapshot.MaxFileSize+1), "small": "text"})[0]
	for range 5 {
		_, err := s.ReadFile("large")
		require.ErrorIs(t, err, snapshot.ErrTooLarge)
		assert.True(t, s.AnyFile([]string{"large", "small"}, func(content []byte) bool { return string(content) == "text" }))
		data, err := s.ReadFile("small")
		require.NoError(t, err)
		assert.Equal(t, "text", string(data))
	}
	assert.NoError(t, s.Err())
}

func FuzzLinks(f *testing.F) {
	f.Add("../b", "a/../../x", "a/l/file")
	f.Add(".", "/", "b/l/l/l")
	dir := f.TempDir()
	f.Setenv("GIT_CEILING_DIRECTORIES", dir)
	require.NoError(f, os.WriteFile(filepath.Join(dir, "x"), []byte("outside"), 0o644))
	f.Fuzz(func(t *testing.T, first, second, name string) {
		root, err := os.MkdirTemp(dir, "")
		require.NoError(t, err)
		defer os.RemoveAll(root)
		require.NoError(t, errors.Join(os.Mkdir(root+"/a", 0o755), os.Mkdir(root+"/b", 0o755), os.WriteFile(root+"/b/file", []byte("inside"), 0o644)))
		if errors.Join(os.Symlink(first, root+"/a/l"), os.Symlink(second, root+"/b/l")) != nil {
			t.Skip("not a link that can exist")
		}
		repository, err := snapshot.Open(t.Context(), root)
		require.NoError(t, err)
		defer repository.Close()
		tree, err := repository.WorkingTree(t.Context())
		require.NoError(t, err)
		aliases, _ := tree.Aliases([]string{"b/file"})
		if data, err := tree.ReadFile(name); err == nil {
			require.Equal(t, "inside", string(data))
		}
		for _, file := range tree.Folder("a", nil).Files {
			if file.Problem == "" {
				require.Contains(t, aliases, "a/"+file.Name, "a change to the file would not touch the folder")
			}
		}
	})
}
