package snapshot_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
	"scoper/internal/testutil/repotest"
)

const linkTo = repotest.LinkTo

// snapshotsOf commits the revisions to a new repository, and returns their snapshots.
func snapshotsOf(t *testing.T, revisions ...repotest.Files) []*snapshot.Snapshot {
	repo := repotest.New(t)
	ids := repo.Commit(revisions...)
	repository := repo.Open()

	var snapshots []*snapshot.Snapshot
	for _, id := range ids {
		s, err := repository.Commit(t.Context(), id)
		require.NoError(t, err)
		snapshots = append(snapshots, s)
	}
	return snapshots
}

// snapshotOf returns the snapshot of a commit that holds the files.
func snapshotOf(t *testing.T, files repotest.Files) *snapshot.Snapshot {
	return snapshotsOf(t, files)[0]
}

func fileNames(folder snapshot.Folder) []string {
	var names []string
	for _, file := range folder.Files {
		names = append(names, file.Name)
	}
	return names
}

func TestIsAFileSystem(t *testing.T) {
	// "-" and "." sort before "/", and "0" directly after it.
	s := snapshotOf(t, repotest.Files{
		"a/b":       "1",
		"a-b":       "2",
		"a.b/c":     "3",
		"a0":        "4",
		"größe/x y": "5",
	})

	require.NoError(t, fstest.TestFS(s, "a/b", "a-b", "a.b/c", "a0", "größe/x y"))
	require.NoError(t, fstest.TestFS(s.Folder("a", nil), "b"))
}

func TestGlob(t *testing.T) {
	s := snapshotOf(t, repotest.Files{
		"tools/lint/run": "",
		"tools/x.md":     "",
		"a[1]/b.md":      "",
		"via":            linkTo + "tools/lint",
		"top":            "",
	})
	tests := []struct {
		patterns []string
		want     []string
	}{
		{
			patterns: []string{"tools"},
			want:     []string{"tools/lint/run", "tools/x.md"},
		},
		{
			patterns: []string{"**/*.md", "top", "tools/*.md"},
			want:     []string{"a[1]/b.md", "tools/x.md", "top"},
		},
		{
			patterns: []string{"via/**"},
			want:     []string{"via/run"},
		},
		{
			patterns: []string{`a\[1\]/*`},
			want:     []string{"a[1]/b.md"},
		},
	}

	for _, test := range tests {
		assert.Equal(t, test.want, fileNames(s.Glob(test.patterns...)), test.patterns)
	}
}

func TestChanged(t *testing.T) {
	base := repotest.Files{"same": "", "edited": "1", "gone": "", "x": ""}
	head := repotest.Files{"same": "", "edited": "2", "new\nline": "", "x/y": ""}
	snapshots := snapshotsOf(t, base, head)

	changed := snapshot.Changed(snapshots[0], snapshots[1])

	assert.Equal(t, []string{"edited", "gone", "new\nline", "x", "x/y"}, changed)
}

func TestALargeFileIsRefusedAndTheNextIsRead(t *testing.T) {
	s := snapshotOf(t, repotest.Files{
		"large": strings.Repeat("x", snapshot.MaxFileSize+1),
		"small": "text",
	})
	isSmallFile := func(content []byte) bool { return string(content) == "text" }

	for range 5 {
		_, err := s.ReadFile("large")
		require.ErrorIs(t, err, snapshot.ErrTooLarge)

		assert.Equal(t, []string{"small"}, s.FilesWhere([]string{"large", "small"}, isSmallFile))

		data, err := s.ReadFile("small")
		require.NoError(t, err)
		assert.Equal(t, "text", string(data))
	}
	assert.NoError(t, s.Err())
}

func TestASubmoduleStandsForTheFilesThatItMayHold(t *testing.T) {
	base := repotest.Files{
		"vendor/tools": repotest.SubmoduleAt + strings.Repeat("a", 40),
		"vendor/other": "",
		"lint":         linkTo + "vendor/tools/lint",
	}
	head := base.With(repotest.Files{"vendor/tools": repotest.SubmoduleAt + strings.Repeat("b", 40)})
	snapshots := snapshotsOf(t, base, head)

	seesTheChange := func(pattern string) bool {
		return !slices.Equal(snapshots[0].Glob(pattern).Files, snapshots[1].Glob(pattern).Files)
	}

	for _, pattern := range []string{
		"vendor", "vendor/tools", "vendor/tools/lint/**", "vendor/tools/lint/run", "vendor/*/lint/run",
		"**/*.sh", "*/t*/run", "{vendor/tools,other}/run", "lint/*.sh", "l*/run",
	} {
		assert.True(t, seesTheChange(pattern), pattern)
	}
	for _, pattern := range []string{"vendor/other", "vendor/o*/run", "*.md", "docs/**", "vendor/toolshed/**"} {
		assert.False(t, seesTheChange(pattern), pattern)
	}
}

func TestAGitLFSPointerIsNotTakenForItsFile(t *testing.T) {
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("1", 64) + "\nsize 53\n"
	s := snapshotOf(t, repotest.Files{
		"pointer": pointer,
		"windows": strings.ReplaceAll(pointer, "\n", "\r\n"),
		"manual":  "A pointer looks like this:\n" + pointer,
		"notes":   "version 2\n",
	})

	for _, name := range []string{"pointer", "windows"} {
		_, err := s.Folder(".", nil).ReadFile(name)
		require.ErrorIs(t, err, snapshot.ErrLFSPointer, name)
	}
	for _, name := range []string{"manual", "notes"} {
		_, err := s.ReadFile(name)
		require.NoError(t, err, name)
	}
	assert.NoError(t, s.Err(), "the other files can still be trusted")
}
