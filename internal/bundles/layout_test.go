package bundles_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/testutil/bundlestest"
)

// listOnlyFS is a file system that fails the test if a file is opened or read.
type listOnlyFS struct {
	fstest.MapFS
	t *testing.T
}

func (l listOnlyFS) Open(name string) (fs.File, error) {
	l.t.Errorf("opened %s", name)
	return l.MapFS.Open(name)
}

func (l listOnlyFS) ReadFile(name string) ([]byte, error) {
	l.t.Errorf("read %s", name)
	return l.MapFS.ReadFile(name)
}

func TestDiscoverMixedShapes(t *testing.T) {
	names := []string{
		// The main operator, in which every folder is a bundle.
		"main/config.yaml",
		"main/1.0.0/manifests/csv.yaml",
		"main/next/csv.yaml",
		// A dependency.
		"helper/0.3.0/metadata/annotations.yaml",
		"helper/notes/todo.md",
		// An operator catalog.
		"2.0.0/manifests/csv.yaml",
		"nightly/manifests/csv.yaml",
		"ci.yaml",
		// Flat bundles.
		"bundles/0.1.0/csv.yaml",
		"bundles/OWNERS",
		// Folders that hold no bundles.
		"metadata/1.0.0/manifests/x",
		"addonimagesets/1.0.0/x",
		"package/1.0.0/manifests/x",
		"docs/images/logo.png",
		".cache/1.0.0/manifests/x",
	}
	files := fstest.MapFS{}
	for _, name := range names {
		files["a/"+name] = &fstest.MapFile{}
	}

	layout := bundles.Discover(listOnlyFS{MapFS: files, t: t}, "a")

	want := bundles.Layout{
		Operators: []bundles.Operator{
			{Bundles: []string{"a/2.0.0", "a/nightly"}},
			{Name: "helper", Bundles: []string{"a/helper/0.3.0"}},
			{Name: "main", Bundles: []string{"a/main/1.0.0", "a/main/next"}},
		},
		Flat: []string{"a/bundles/0.1.0"},
	}
	assert.Equal(t, want, layout)
	assert.Zero(t, bundles.Discover(files, "absent"))
}

func TestDiscoverFollowsLinksAndReportsBadOnes(t *testing.T) {
	root := t.TempDir()
	bundlestest.In("shared/helper", oak("1.0.0", "")).Write(t, root)
	bundlestest.In("a/main", oak("1.0.0", "")).Write(t, root)
	require.NoError(t, os.Symlink("../shared/helper", filepath.Join(root, "a/helper")))
	require.NoError(t, os.Symlink("../../outside", filepath.Join(root, "a/escape")))

	layout := bundles.Discover(bundlestest.Open(t, root), "a")

	assert.Equal(t, []string{"a/helper/1.0.0", "a/main/1.0.0"}, layout.Bundles())
	require.Len(t, layout.Problems, 1)
	assert.Equal(t, "a/escape", layout.Problems[0].Path)
}
