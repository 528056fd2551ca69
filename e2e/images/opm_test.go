//go:build e2e

package images

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// comparison says how much of a repository compareWithOpm covered.
type comparison struct {
	// catalogs is the number of catalogs that scoper built.
	catalogs int
	// missingBundles are the folders of the bundles that are in no catalog.
	missingBundles []string
}

// compareWithOpm has scoper build every catalog of the repository at root. It fails the
// test unless opm accepts each catalog, and renders each bundle as the catalog has it.
func compareWithOpm(t *testing.T, root string, flags ...string) comparison {
	// Status 1 says that a target failed, which need not be one that builds a catalog.
	outDir := t.TempDir()
	args := append([]string{"run", "--all", "--offline", "--out", outDir}, flags...)
	run(t, root, []int{0, 1}, requireEnv(t, "SCOPER_BIN"), args...)

	catalogDirs := foldersNamed(t, outDir, "catalog")
	entries := map[string]declcfg.Bundle{}
	for _, dir := range catalogDirs {
		opm(t, "validate", dir)

		catalog, err := declcfg.LoadFS(t.Context(), os.DirFS(dir))
		require.NoError(t, err)
		for _, entry := range catalog.Bundles {
			entries[entry.Name] = entry
		}
	}

	var missing []string
	for _, dir := range bundleFolders(t, root) {
		want := opmRender(t, dir).Bundles[0]
		got, ok := entries[want.Name]
		if !ok {
			missing = append(missing, dir)
			continue
		}
		assertSameEntry(t, want, got)
	}
	return comparison{catalogs: len(catalogDirs), missingBundles: missing}
}

// opmRender runs `opm render`, and parses the catalog that it prints.
func opmRender(t testing.TB, args ...string) *declcfg.DeclarativeConfig {
	output := opm(t, append([]string{"render"}, args...)...)

	catalog, err := declcfg.LoadReader(bytes.NewReader(output))
	require.NoError(t, err)
	return catalog
}

// assertSameEntry checks that two catalog entries describe a bundle in the same way.
func assertSameEntry(t testing.TB, want, got declcfg.Bundle) {
	// assert.Equal would print a diff of megabytes of base64.
	same := comparableJSON(t, want) == comparableJSON(t, got)
	assert.True(t, same, "the entry of %s differs from that of opm render", want.Name)
}

// comparableJSON encodes an entry's package, properties and sorted related images. It
// leaves out the bundle's own image, which opm cannot know when it renders a folder.
func comparableJSON(t testing.TB, entry declcfg.Bundle) string {
	isOwnImage := func(related declcfg.RelatedImage) bool { return related.Image == entry.Image }
	related := slices.DeleteFunc(slices.Clone(entry.RelatedImages), isOwnImage)
	slices.SortFunc(related, func(a, b declcfg.RelatedImage) int {
		return strings.Compare(a.Image+a.Name, b.Image+b.Name)
	})

	data, err := json.Marshal([]any{entry.Package, entry.Properties, related})
	require.NoError(t, err)
	return string(data)
}

// bundleFolders lists the bundles below root: the folders that have a manifests folder.
func bundleFolders(t testing.TB, root string) []string {
	var folders []string
	for _, manifests := range foldersNamed(t, root, "manifests") {
		folders = append(folders, filepath.Dir(manifests))
	}
	return folders
}

// foldersNamed lists the folders of one name, at any depth below root.
func foldersNamed(t testing.TB, root, name string) []string {
	var folders []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && entry.Name() == name {
			folders = append(folders, path)
		}
		return nil
	})
	require.NoError(t, err)
	return folders
}
