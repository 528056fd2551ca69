package inspect

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/testutil/bundlestest"
)

func TestAPanicFailsOnlyItsOwnBundle(t *testing.T) {
	const poison = "kind: Poison\n"

	snap := bundlestest.In("a/main",
		bundlestest.Bundle{Package: "oak", Version: "1.0.0"},
		bundlestest.Bundle{Package: "oak", Version: "1.1.0", Replaces: "1.0.0"},
	).With(bundlestest.Files{"a/main/1.0.0/manifests/poison.yaml": poison}).Snapshot(t)
	sources := bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), "", "").BundleSources()

	files, _ := sources[0].Read()
	isPoison := func(file bundles.File) bool { return string(file.Data) == poison }
	poisonID := files[slices.IndexFunc(files, isPoison)].ID

	// No manifest is known to make a library panic. The cache repeats this panic for whoever parses the file.
	library := new(Library)
	require.Panics(t, func() {
		_, _ = library.cacheOf(operatorFolder(sources[0])).manifests.Get(poisonID, func() (manifest, error) {
			panic("index out of range")
		})
	})

	all, err := library.ReadAll(t.Context(), sources, "")

	require.NoError(t, err)
	require.NotNil(t, all[0].Unusable)
	assert.Contains(t, all[0].Unusable.Message, "a fault in scoper: index out of range")
	assert.True(t, all[0].Findings.Failed())
	assert.Empty(t, all[1].Findings.Errors())
}
