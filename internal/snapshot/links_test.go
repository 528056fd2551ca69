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

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
	"scoper/internal/testutil/repotest"
)

func TestLinks(t *testing.T) {
	s := snapshotOf(t, repotest.Files{
		"real/file":  "text",
		"d/file":     linkTo + "../real/file",
		"d/dir":      linkTo + "../real/",
		"d/chain":    linkTo + "dir/../d/file",
		"d/up":       linkTo + "../../x",
		"d/absolute": linkTo + "/etc/hostname",
		"d/git":      linkTo + "../.git/config",
		"d/loop":     linkTo + "loop",
	})

	for _, name := range []string{"d/file", "d/dir/file", "d/chain"} {
		data, err := s.ReadFile(name)
		require.NoError(t, err, name)
		assert.Equal(t, "text", string(data), name)
	}

	broken := []struct {
		name    string
		wantErr string
	}{
		{name: "d/up", wantErr: "leaves the repository"},
		{name: "d/absolute", wantErr: "leaves the repository"},
		{name: "d/loop", wantErr: "limit of 40 links"},
		{name: "d/git", wantErr: "points to .git/config, which is not in the repository"},
		{name: "d/git/below", wantErr: "points to .git/config"},
	}
	for _, test := range broken {
		_, err := s.ReadFile(test.name)
		require.ErrorContains(t, err, test.wantErr, test.name)
		assert.NotErrorIs(t, err, fs.ErrNotExist, test.name)
	}

	_, err := s.ReadFile("d/dir/absent")
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.NoError(t, s.Err())
}

func TestAliasesFollowEveryLink(t *testing.T) {
	s := snapshotOf(t, repotest.Files{
		"common/x/file": "",
		"common/y":      linkTo + "x",
		"a/one":         linkTo + "../common/y/file",
		"b/dir":         linkTo + "../a",
		"c/gone":        linkTo + "../old",
		"c/self":        linkTo + ".",
	})
	tests := []struct {
		changed string
		want    []string
	}{
		{changed: "common/x/file", want: []string{"common/x/file", "common/y/file", "a/one", "b/dir/one"}},
		{changed: "common/y", want: []string{"common/y", "a/one", "b/dir/one"}},
		{changed: "old", want: []string{"old", "c/gone", "c/self/gone"}},
		{changed: "README", want: []string{"README"}},
	}

	for _, test := range tests {
		aliases, ok := s.Aliases([]string{test.changed})

		require.True(t, ok)
		assert.ElementsMatch(t, test.want, slices.Collect(maps.Keys(aliases)), test.changed)
		farthest := test.want[len(test.want)-1]
		assert.Equal(t, []string{test.changed}, aliases[farthest])
	}
}

func TestLinksThatMultiplyAreRefused(t *testing.T) {
	// Each folder links twice to the next, so d0 reaches the file by 2^30 paths.
	files := repotest.Files{"d30/file": "", "loop/up": linkTo + ".."}
	for i := range 30 {
		toNext := linkTo + fmt.Sprintf("../d%d", i+1)
		files[fmt.Sprintf("d%d/a", i)] = toNext
		files[fmt.Sprintf("d%d/b", i)] = toNext
	}
	s := snapshotOf(t, files)

	reportsLimit := func(file snapshot.File) bool { return strings.Contains(file.Problem, "limit of") }
	assert.True(t, slices.ContainsFunc(s.Folder("d0", nil).Files, reportsLimit))
	assert.Contains(t, s.Folder("loop", nil).Files[0].Problem, "remove the loop")

	_, ok := s.Aliases([]string{"d30/file"})
	assert.False(t, ok)
}

// FuzzLinks checks that no link leads out of the repository, and that Aliases
// knows every path under which a Folder holds a file.
func FuzzLinks(f *testing.F) {
	f.Add("../b", "a/../../x", "a/l/file")
	f.Add(".", "/", "b/l/l/l")

	dir := f.TempDir()
	f.Setenv("GIT_CEILING_DIRECTORIES", dir)
	require.NoError(f, os.WriteFile(filepath.Join(dir, "x"), []byte("outside"), 0o644))

	f.Fuzz(func(t *testing.T, targetInA, targetInB, name string) {
		root, err := os.MkdirTemp(dir, "")
		require.NoError(t, err)
		defer os.RemoveAll(root)

		require.NoError(t, os.Mkdir(root+"/a", 0o755))
		require.NoError(t, os.Mkdir(root+"/b", 0o755))
		require.NoError(t, os.WriteFile(root+"/b/file", []byte("inside"), 0o644))
		err = errors.Join(os.Symlink(targetInA, root+"/a/l"), os.Symlink(targetInB, root+"/b/l"))
		if err != nil {
			t.Skip("not a link that can exist")
		}

		repository, err := snapshot.Open(t.Context(), root)
		require.NoError(t, err)
		defer repository.Close()
		tree, err := repository.WorkingTree(t.Context())
		require.NoError(t, err)

		if data, err := tree.ReadFile(name); err == nil {
			require.Equal(t, "inside", string(data))
		}

		aliases, _ := tree.Aliases([]string{"b/file"})
		for _, file := range tree.Folder("a", nil).Files {
			if file.Problem == "" {
				require.Contains(t, aliases, "a/"+file.Name, "a change to the file would not touch the folder")
			}
		}
	})
}
