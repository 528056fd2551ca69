//go:build e2e

package images

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/bundlestest"
)

func TestOpmAgreesOnTheExamples(t *testing.T) {
	addonsDirs, err := filepath.Glob("../../testdata/repos/*/addons")
	require.NoError(t, err)

	catalogs := 0
	for _, addonsDir := range addonsDirs {
		root := t.TempDir()
		require.NoError(t, os.CopyFS(root, os.DirFS(filepath.Dir(addonsDir))))

		result := compareWithOpm(t, root)

		assert.Empty(t, result.missingBundles)
		catalogs += result.catalogs
	}
	assert.Positive(t, catalogs)
}

func TestOpmAgreesOnEverySortOfProperty(t *testing.T) {
	const (
		bundleDir = "addons/oak/main/1.0.0/"
		csv       = bundleDir + "manifests/csv.yaml"

		properties = `properties:
  - {type: olm.maxOpenShiftVersion, value: 4.10}
  - {type: olm.label, value: {label: "<a & b>"}}
  - {type: olm.package, value: {packageName: other, version: 9.0.0}}`

		dependencies = `dependencies:
  - {type: olm.package, value: {packageName: elm, version: ">=1.0.0 <2.0.0"}}
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Wheel}}
  - {type: olm.label, value: {label: tested}}
  - {type: olm.constraint, value: {cel: {rule: 'properties.exists(p, p.type == "x")'}}}`

		// These are lines to add to the CSV.
		annotation = `    olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": 4.1}, ` +
			`{"type": "tier", "value": {"b": 1, "a": 2}}]'` + "\n"
		requiredCRD = "    required: [{name: gears.example.com, kind: Gear, version: v2}]\n"
		apiService  = "  apiservicedefinitions:\n" +
			"    owned: [{group: metrics.example.com, version: v1, kind: Usage, name: usages}]\n"
		relatedImage = "  relatedImages: [{name: operand, image: images.example/operand:1}]\n"
	)

	files := bundlestest.In("addons/oak/main", bundlestest.Bundle{
		Package: "oak",
		Version: "1.0.0",
		Fields:  []string{"x", "y", "on"},
	})
	files = files.With(bundlestest.Files{
		bundleDir + "metadata/properties.yaml":   properties,
		bundleDir + "metadata/dependencies.yaml": dependencies,
	})
	files = files.Edit(t, csv, "    alm-examples", annotation+"    alm-examples")
	files = files.Edit(t, csv, "    owned:", requiredCRD+"    owned:")
	files = files.Edit(t, csv, "  minKube", apiService+relatedImage+"  minKube")
	root := t.TempDir()
	files.Write(t, root)

	result := compareWithOpm(t, root)

	assert.Equal(t, 1, result.catalogs)
	assert.Empty(t, result.missingBundles)
}

func TestOpmAgreesOnConnectors(t *testing.T) {
	result := compareWithOpm(t, cloneConnectors(t))

	assert.Equal(t, 1, result.catalogs)
	assert.Empty(t, result.missingBundles)
}

func TestOpmAgreesOnCommunityOperators(t *testing.T) {
	root := t.TempDir()
	mustRun(t, root, "tar", "-xzf", realDataPath(t, "operators.tar.gz"))

	// As published, kaoto's 2.4.0 skips 2.3.0 and replaces nothing, which leaves every
	// older version out of the catalog.
	kaotoConfig := filepath.Join(root, "operators/kaoto-operator/ci.yaml")
	require.NoError(t, os.WriteFile(kaotoConfig, []byte("updateGraph: semver-skippatch\n"), 0o644))

	result := compareWithOpm(t, root, "--addons-dir", "operators")

	assert.Equal(t, 12, result.catalogs)
	assert.Empty(t, result.missingBundles)
}

// BenchmarkConnectors compares scoper's complete index build with opm's rendering of the
// same bundles.
func BenchmarkConnectors(b *testing.B) {
	root := cloneConnectors(b)
	renderArgs := append([]string{"render"}, bundleFolders(b, root)...)

	b.Run("scoper", func(b *testing.B) {
		for b.Loop() {
			scoper(b, root, "run", "index/connectors-operator", "--offline", "--out", b.TempDir())
		}
	})
	b.Run("opm", func(b *testing.B) {
		for b.Loop() {
			opm(b, renderArgs...)
		}
	})
}

// realDataPath returns the path of a copy of someone else's repository. Those copies are
// not part of this one, so it skips the test unless SCOPER_E2E_REAL_DATA names their folder.
func realDataPath(t testing.TB, name string) string {
	dir := os.Getenv("SCOPER_E2E_REAL_DATA")
	if dir == "" {
		t.Skip("SCOPER_E2E_REAL_DATA is not set")
	}
	return filepath.Join(dir, name)
}

// cloneConnectors clones the real repository of connectors-operator, and returns its folder.
func cloneConnectors(t testing.TB) string {
	dir := t.TempDir()
	git(t, dir, "clone", "--quiet", realDataPath(t, "connectors.bundle"), ".")
	return dir
}
