//go:build e2e

package images

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/operator-framework/operator-registry/alpha/action/migrations"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// validateEveryCatalog has scoper build all that the operators at root ship, and opm validate
// each catalog. It returns the folder of results, and the number of catalogs.
func validateEveryCatalog(t *testing.T, root string) (string, int) {
	out := t.TempDir()
	scoper(t, root, "run", "--all", "--offline", "--addons-dir", "operators", "--gate", "none", "--out", out)

	ofVersions, err := filepath.Glob(filepath.Join(out, "catalog/*/*/catalog"))
	require.NoError(t, err)
	ofIndexes, err := filepath.Glob(filepath.Join(out, "index/*/catalog"))
	require.NoError(t, err)

	for _, dir := range append(ofVersions, ofIndexes...) {
		opm(t, "validate", dir)
	}

	return out, len(ofVersions) + len(ofIndexes)
}

func TestOpmAgreesOnTheExampleMonorepo(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, os.DirFS("../../testdata/repos/operators")))

	out, catalogs := validateEveryCatalog(t, root)
	assert.Equal(t, 10, catalogs)

	for _, version := range []string{"v4.16", "v4.17", "v4.18"} {
		opm(t, "validate", filepath.Join(root, "catalogs", version))
	}

	// opm's migration passes over a bundle without an image, as one from a folder is.
	want := opmRender(t, filepath.Join(root, "operators/maple/1.0.0"))
	want.Bundles[0].Image = "images.example/maple-bundle:1.0.0"
	toMetadata, err := migrations.NewMigrations("bundle-object-to-csv-metadata")
	require.NoError(t, err)
	require.NoError(t, toMetadata.Migrate(want))

	got := loadCatalog(t, filepath.Join(out, "catalog/maple/v4.18/catalog"))
	assert.JSONEq(t, comparableJSON(t, want.Bundles[0]), comparableJSON(t, got.Bundles[0]))
}

// Red Hat's pipeline rendered the committed catalogs from the same templates and bundles.
func TestTheRealCatalogsAreThoseThatShipped(t *testing.T) {
	root := t.TempDir()
	mustRun(t, root, "tar", "-xzf", realDataPath(t, "catalogs.tar.gz"))

	out, catalogs := validateEveryCatalog(t, root)
	assert.Equal(t, 61, catalogs)

	committed, err := filepath.Glob(filepath.Join(root, "catalogs/*/*"))
	require.NoError(t, err)
	require.Len(t, committed, 27)

	for _, dir := range committed {
		operator := filepath.Base(dir)
		version := filepath.Base(filepath.Dir(dir))

		shipped := loadCatalog(t, dir)
		built := loadCatalog(t, filepath.Join(out, "catalog", operator, version, "catalog"))

		assert.Equal(t, shipped.Channels, built.Channels, dir)
		require.Len(t, built.Bundles, len(shipped.Bundles), dir)
	}

	// Only one operator's files change, whose package an older opm left without a description.
	git(t, root, "init", "--quiet")
	git(t, root, "add", ".")
	scoper(t, root, "catalog", "--offline", "--addons-dir", "operators")
	changed := mustRun(t, root, "git", "diff", "--name-only", "--", ".", ":!*/kubevirt-wol/*")
	assert.Empty(t, string(changed))
}

func loadCatalog(t *testing.T, dir string) *declcfg.DeclarativeConfig {
	catalog, err := declcfg.LoadFS(t.Context(), os.DirFS(dir))
	require.NoError(t, err)

	return catalog
}
