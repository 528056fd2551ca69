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

	"scoper/internal/testutil/bundlestest"
)

// foldersNamed lists the folders of one name below root.
func foldersNamed(t testing.TB, root, name string) []string {
	var found []string
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == name {
			found = append(found, path)
		}
		return err
	}))
	return found
}

func rendered(t testing.TB, args ...string) *declcfg.DeclarativeConfig {
	config, err := declcfg.LoadReader(bytes.NewReader(opm(t, append([]string{"render"}, args...)...)))
	require.NoError(t, err)
	return config
}

func assertSameEntry(t testing.TB, want, got declcfg.Bundle) {
	encode := func(b declcfg.Bundle) string {
		related := slices.DeleteFunc(slices.Clone(b.RelatedImages), func(i declcfg.RelatedImage) bool { return i.Image == b.Image })
		slices.SortFunc(related, func(a, b declcfg.RelatedImage) int { return strings.Compare(a.Image+a.Name, b.Image+b.Name) })
		data, err := json.Marshal([]any{b.Package, b.Properties, related})
		require.NoError(t, err)
		return string(data)
	}
	// A diff would be megabytes of base64.
	assert.True(t, encode(want) == encode(got), "the entry of %s differs from that of opm render", want.Name)
}

// referee builds all of a repository. opm must accept each catalog, and render
// each bundle as the catalog has it. It returns the catalogs' number and the
// folders of the bundles that are in none.
func referee(t *testing.T, root string, args ...string) (catalogs int, absent []string) {
	out := t.TempDir()
	execute(t, root, []int{0, 1}, setting(t, "SCOPER_BIN"), append([]string{"run", "--all", "--offline", "--out", out}, args...)...)
	built := map[string]declcfg.Bundle{}
	for _, dir := range foldersNamed(t, out, "catalog") {
		opm(t, "validate", dir)
		config, err := declcfg.LoadFS(t.Context(), os.DirFS(dir))
		require.NoError(t, err)
		for _, bundle := range config.Bundles {
			built[bundle.Name] = bundle
		}
		catalogs++
	}
	for _, manifests := range foldersNamed(t, root, "manifests") {
		want := rendered(t, filepath.Dir(manifests)).Bundles[0]
		if got, ok := built[want.Name]; ok {
			assertSameEntry(t, want, got)
		} else {
			absent = append(absent, filepath.Dir(manifests))
		}
	}
	return catalogs, absent
}

func TestOpmAgreesOnTheExamples(t *testing.T) {
	examples, err := filepath.Glob("../../testdata/repos/*/addons")
	require.NoError(t, err)
	total := 0
	for _, addons := range examples {
		root := t.TempDir()
		require.NoError(t, os.CopyFS(root, os.DirFS(filepath.Dir(addons))))
		catalogs, absent := referee(t, root)
		assert.Empty(t, absent)
		total += catalogs
	}
	assert.Positive(t, total)
}

func TestOpmAgreesOnEverySortOfProperty(t *testing.T) {
	const dir = "addons/oak/main/1.0.0/"
	root := t.TempDir()
	bundlestest.In("addons/oak/main", bundlestest.Bundle{Package: "oak", Version: "1.0.0", Fields: []string{"x", "y", "on"}}).With(bundlestest.Files{
		dir + "metadata/properties.yaml": `properties:
  - {type: olm.maxOpenShiftVersion, value: 4.10}
  - {type: olm.label, value: {label: "<a & b>"}}
  - {type: olm.package, value: {packageName: other, version: 9.0.0}}`,
		dir + "metadata/dependencies.yaml": `dependencies:
  - {type: olm.package, value: {packageName: elm, version: ">=1.0.0 <2.0.0"}}
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Wheel}}
  - {type: olm.label, value: {label: tested}}
  - {type: olm.constraint, value: {cel: {rule: 'properties.exists(p, p.type == "x")'}}}`,
	}).Edit(t, dir+"manifests/csv.yaml", "    alm-examples", `    olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": 4.1}, {"type": "tier", "value": {"b": 1, "a": 2}}]'
    alm-examples`).Edit(t, dir+"manifests/csv.yaml", "    owned:", `    required: [{name: gears.example.com, kind: Gear, version: v2}]
    owned:`).Edit(t, dir+"manifests/csv.yaml", "  minKube", `  apiservicedefinitions:
    owned: [{group: metrics.example.com, version: v1, kind: Usage, name: usages}]
  relatedImages: [{name: operand, image: images.example/operand:1}]
  minKube`).Write(t, root)

	catalogs, absent := referee(t, root)
	assert.Equal(t, 1, catalogs)
	assert.Empty(t, absent)
}

func TestOpmAgreesOnConnectors(t *testing.T) {
	catalogs, absent := referee(t, connectors(t))
	assert.Equal(t, 1, catalogs)
	assert.Empty(t, absent)
}

func TestOpmAgreesOnCommunityOperators(t *testing.T) {
	root := t.TempDir()
	execute(t, root, []int{0}, "tar", "-xzf", realData(t, "operators.tar.gz"))
	// As published, its 2.4.0 skips 2.3.0 and replaces nothing, which strands all that is older.
	kaoto := filepath.Join(root, "operators/kaoto-operator")
	require.NoError(t, os.WriteFile(filepath.Join(kaoto, "ci.yaml"), []byte("updateGraph: semver-skippatch\n"), 0o644))

	catalogs, absent := referee(t, root, "--addons-dir", "operators")
	assert.Equal(t, 12, catalogs)
	assert.Empty(t, absent)
}

// BenchmarkConnectors sets scoper's whole index build beside opm's rendering of the same bundles.
func BenchmarkConnectors(b *testing.B) {
	root := connectors(b)
	render := []string{"render"}
	for _, manifests := range foldersNamed(b, root, "manifests") {
		render = append(render, filepath.Dir(manifests))
	}
	b.Run("scoper", func(b *testing.B) {
		for b.Loop() {
			scoper(b, root, "run", "index/connectors-operator", "--offline", "--out", b.TempDir())
		}
	})
	b.Run("opm", func(b *testing.B) {
		for b.Loop() {
			opm(b, render...)
		}
	})
}
