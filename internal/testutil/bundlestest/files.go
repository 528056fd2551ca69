package bundlestest

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
)

// Files holds the text of a repository's files, by path.
type Files map[string]string

// With returns a copy of the files with more added. A file in more replaces one
// of the same name.
func (f Files) With(more Files) Files {
	joined := maps.Clone(f)
	maps.Copy(joined, more)
	return joined
}

// Edit returns a copy of the files with every old in the named file replaced. It
// fails the test if that file does not contain old.
func (f Files) Edit(t testing.TB, name, old, replacement string) Files {
	t.Helper()
	require.Contains(t, f[name], old)
	return f.With(Files{name: strings.ReplaceAll(f[name], old, replacement)})
}

// Without returns a copy of the files that lacks the named one.
func (f Files) Without(name string) Files {
	rest := maps.Clone(f)
	delete(rest, name)
	return rest
}

// Write stores the files below root.
func (f Files) Write(t testing.TB, root string) {
	t.Helper()
	for name, text := range f {
		file := filepath.Join(root, filepath.FromSlash(name))
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
		require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
	}
}

// Snapshot writes the files to a temporary folder, and returns a snapshot of it.
func (f Files) Snapshot(t testing.TB) *snapshot.Snapshot {
	t.Helper()
	root := t.TempDir()
	f.Write(t, root)
	return Open(t, root)
}

// Open returns a snapshot of the files below root, which lasts until the test ends.
func Open(t testing.TB, root string) *snapshot.Snapshot {
	t.Helper()

	repository, err := snapshot.Open(t.Context(), root)
	require.NoError(t, err)
	t.Cleanup(func() { repository.Close() })

	snap, err := repository.WorkingTree(t.Context())
	require.NoError(t, err)
	return snap
}
