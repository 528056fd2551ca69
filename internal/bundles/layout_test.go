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

// listOnly fails a test that opens a file.
type listOnly struct {
	fstest.MapFS
	t *testing.T
}

func (l listOnly) Open(name string) (fs.File, error) {
	l.t.Errorf("opened %s", name)
	return l.MapFS.Open(name)
}

func (l listOnly) ReadFile(name string) ([]byte, error) {
	l.t.Errorf("read %s", name)
	return l.MapFS.ReadFile(name)
}

func TestDiscoverMixedShapes(t *testing.T) {
	files := fstest.MapFS{}
	for _, name := range []string{
		"main/config.yaml", "main/1.0.0/manifests/csv.yaml", "main/next/csv.yaml",
		"helper/0.3.0/metadata/annotations.yaml", "helper/notes/todo.md",
		"2.0.0/manifests/csv.yaml", "nightly/manifests/csv.yaml", "ci.yaml",
		"bundles/0.1.0/csv.yaml", "bundles/OWNERS",
		"metadata/1.0.0/manifests/x", "addonimagesets/1.0.0/x", "package/1.0.0/manifests/x",
		"docs/images/logo.png", ".cache/1.0.0/manifests/x",
	} {
		files["a/"+name] = &fstest.MapFile{}
	}
	assert.Equal(t, bundles.Layout{
		Operators: []bundles.Operator{
			{Bundles: []string{"a/2.0.0", "a/nightly"}},
			{Name: "helper", Bundles: []string{"a/helper/0.3.0"}},
			{Name: "main", Bundles: []string{"a/main/1.0.0", "a/main/next"}},
		},
		Legacy: []string{"a/bundles/0.1.0"},
	}, bundles.Discover(listOnly{files, t}, "a"))
	assert.Zero(t, bundles.Discover(files, "absent"))
}

func TestDiscoverFollowsLinksAndReportsBadOnes(t *testing.T) {
	root := t.TempDir()
	bundlestest.In("shared/helper", oak("1.0.0", "")).With(bundlestest.In("a/main", oak("1.0.0", ""))).Write(t, root)
	require.NoError(t, os.Symlink("../shared/helper", filepath.Join(root, "a/helper")))
	require.NoError(t, os.Symlink("../../outside", filepath.Join(root, "a/escape")))

	layout := bundles.Discover(bundlestest.Open(t, root), "a")
	assert.Equal(t, []string{"a/helper/1.0.0", "a/main/1.0.0"}, layout.Bundles())
	require.Len(t, layout.Problems, 1)
	assert.Equal(t, "a/escape", layout.Problems[0].Path)
}

func oak(version, replaces string) bundlestest.Bundle {
	return bundlestest.Bundle{Package: "oak", Version: version, Replaces: replaces}
}
