package inspect

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/testutil/bundlestest"
)

func TestEqualFilesAreParsedOnce(t *testing.T) {
	const releases = 20
	const mentionsCSV = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: ClusterServiceVersion}}"

	files := bundlestest.Files{}
	for i := range releases {
		version := fmt.Sprintf("1.%d.0", i)
		bundle := bundlestest.Bundle{Package: "oak", Version: version, Fields: []string{"size"}}
		files = files.With(bundlestest.In("a/main", bundle))
		files[fmt.Sprintf("a/main/%s/manifests/copy%d.yaml", version, i)] = mentionsCSV
	}
	distinct := map[string]bool{}
	for _, text := range files {
		distinct[text] = true
	}
	require.Equal(t, releases+3, len(distinct), "each CSV, and one CRD, ConfigMap and annotations.yaml")

	library, all := readAddon(t, files)

	assert.EqualValues(t, len(distinct), library.cacheOf("a/main").parses.Load())
	for _, bundle := range all {
		assert.Empty(t, bundle.Findings)
		assert.Len(t, bundle.Objects, 3)
	}
}

func TestACopyOfMetadataHasItsOwnFindings(t *testing.T) {
	files := bundlestest.In("a/main",
		bundlestest.Bundle{Package: "oak", Version: "1.0.0"},
		bundlestest.Bundle{Package: "oak", Version: "2.0.0"},
	).With(bundlestest.Files{
		"a/main/1.0.0/metadata/x.yaml": "{a: 1, a: 2}",
		"a/main/2.0.0/metadata/x.yaml": "{a: 1, a: 2}",
	})

	_, all := readAddon(t, files)

	for _, bundle := range all {
		require.Len(t, bundle.Findings, 1)
		assert.Equal(t, bundle.Folder+"/metadata/x.yaml", bundle.Findings[0].Path)
	}
}

// readAddon reads every bundle of the addon a, and returns the library that did it too.
func readAddon(t *testing.T, files bundlestest.Files) (*Library, []*Bundle) {
	snap := files.Snapshot(t)
	sources := bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), "", "").BundleSources()

	library := new(Library)
	all, err := library.ReadAll(t.Context(), sources, "")
	require.NoError(t, err)
	return library, all
}
