package inspect_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/testutil/bundlestest"
)

type (
	Files  = bundlestest.Files
	Bundle = bundlestest.Bundle
)

// The paths in validBundle. It lacks the last two files, which tests add.
const (
	bundleDir        = "a/main/1.1.0/"
	csvFile          = bundleDir + "manifests/csv.yaml"
	crdFile          = bundleDir + "manifests/widgets.yaml"
	annotationsFile  = bundleDir + "metadata/annotations.yaml"
	extraFile        = bundleDir + "manifests/extra.yaml"
	dependenciesFile = bundleDir + "metadata/dependencies.yaml"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: extra\n"

func validBundle() Files {
	return bundlestest.In("a/main", Bundle{
		Package:   "oak",
		Version:   "1.1.0",
		Replaces:  "1.0.0",
		SkipRange: ">=1.0.0 <1.1.0",
		Fields:    []string{"size"},
	})
}

// readAll reads every bundle of the addon a, with a new Library.
func readAll(t *testing.T, files Files) []*inspect.Bundle {
	snap := files.Snapshot(t)
	index := bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), "", "")

	all, err := new(inspect.Library).ReadAll(t.Context(), index.BundleSources(), "")
	require.NoError(t, err)
	return all
}

// readOne reads the first bundle of the addon a.
func readOne(t *testing.T, files Files) *inspect.Bundle {
	return readAll(t, files)[0]
}

func TestAValidBundleHasNoFindings(t *testing.T) {
	const dependencies = `dependencies:
  - {type: olm.constraint, value: {package: {packageName: elm, versionRange: '>=1.0.0'}}}
`
	files := validBundle().With(Files{
		extraFile:                         configMap,
		dependenciesFile:                  dependencies,
		bundleDir + "manifests/README.md": "Hello",
		bundleDir + "manifests/.keep":     "",
		bundleDir + "tests/config.yaml":   "a: [",
	})

	bundle := readOne(t, files)

	assert.Empty(t, bundle.Findings)
	assert.Len(t, bundle.Objects, 3)
}

func TestLongerVersionsAreNotStale(t *testing.T) {
	for _, tag := range []string{"v11.0.0", "v1.0.01", "3.1.0.0", "1.0.0.2"} {
		files := validBundle().Edit(t, csvFile, "oak:v1.1.0", "oak:"+tag)

		assert.Empty(t, readOne(t, files).Findings, tag)
	}
}

func TestACopyOfAManifestHasItsOwnFindings(t *testing.T) {
	files := bundlestest.In("a/main",
		Bundle{Package: "oak", Version: "1.0.0"},
		Bundle{Package: "oak", Version: "2.0.0"},
	).With(Files{
		"a/main/1.0.0/manifests/x.yaml": "a: [",
		"a/main/2.0.0/manifests/x.yaml": "a: [",
	})

	for _, bundle := range readAll(t, files) {
		require.Len(t, bundle.Findings, 1)
		assert.Equal(t, bundle.Folder+"/manifests/x.yaml", bundle.Findings[0].Path)
	}
}

func TestValuesAreReadAsKubernetesReadsThem(t *testing.T) {
	text := configMap + `x: &anchor {y: n, on: Off, 80: "no", 1.5: ~}
values: [1e3, 1.0, 0x1F, 017, 0o17, 089, 1_000, 12:30, 2024-01-02, 2024-01-02T03:04:05Z,
  !!str yes, !!binary aGk=, 1.10, -.5, "<&>", =, *anchor]
merged: {<<: *anchor, more: Y}
`
	want, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)

	bundle := readOne(t, validBundle().With(Files{extraFile: text}))

	got, err := bundle.Objects[1].Bytes()
	require.NoError(t, err)
	assert.Equal(t, string(want), string(got))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	formats := map[string]func(string) string{
		"CRLF and BOM": func(text string) string {
			return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
		},
		"markers": func(text string) string {
			return "# Licence\n---\n" + text + "---\n"
		},
		"JSON": func(text string) string {
			data, err := yaml.YAMLToJSON([]byte(text))
			require.NoError(t, err)
			return string(data)
		},
	}
	want := dump(t, readOne(t, validBundle()))

	for format, convert := range formats {
		converted := Files{}
		for name, text := range validBundle() {
			converted[name] = convert(text)
		}

		assert.Equal(t, want, dump(t, readOne(t, converted)), format)
	}
}

// dump returns a bundle's properties, annotations, findings and objects as text.
func dump(t *testing.T, bundle *inspect.Bundle) string {
	text, err := json.Marshal([]any{bundle.Properties, bundle.Annotations, bundle.Findings})
	require.NoError(t, err)

	for _, object := range bundle.Objects {
		data, err := object.Bytes()
		require.NoError(t, err)
		text = append(text, data...)
	}
	return string(text)
}

func TestValuesOfTheWrongTypeNeverPanic(t *testing.T) {
	const dependencies = "dependencies: [{type: olm.package, value: {packageName: elm, version: 1.0.0}}]"
	files := validBundle().
		With(Files{dependenciesFile: dependencies}).
		Edit(t, csvFile, "    owned:",
			"    required: [{name: gears.example.com, kind: Gear, version: v2}]\n    owned:").
		Edit(t, csvFile, "  minKube",
			"  apiservicedefinitions: {owned: [{name: usages}]}\n  icon: [{base64data: aGk=}]\n  minKube")

	// Each variant of each file gets a copy of the bundle, in a folder of its own.
	brokenBundles := Files{}
	count := 0
	for name, text := range files {
		for _, variant := range withEachValueReplaced(t, text) {
			count++
			folder := fmt.Sprintf("1.1.%d", count)
			for file, content := range files.With(Files{name: variant}) {
				brokenBundles[strings.Replace(file, "1.1.0", folder, 1)] = content
			}
		}
	}

	all := readAll(t, brokenBundles)

	assert.Len(t, all, count)
	for _, bundle := range all {
		if bundle.Unusable != nil {
			assert.True(t, bundle.Findings.Failed())
		}
	}
}

// withEachValueReplaced returns three variants of a YAML document for each of its
// values: with null, a number and an empty mapping in that value's place.
func withEachValueReplaced(t *testing.T, text string) []string {
	replacements := []yamlv3.Node{
		{Kind: yamlv3.ScalarNode, Value: "null"},
		{Kind: yamlv3.ScalarNode, Value: "7"},
		{Kind: yamlv3.MappingNode},
	}
	var root yamlv3.Node
	require.NoError(t, yamlv3.Unmarshal([]byte(text), &root))

	var variants []string
	for _, node := range valuesBelow(&root) {
		original := *node
		for _, replacement := range replacements {
			*node = replacement
			data, err := yamlv3.Marshal(&root)
			require.NoError(t, err)
			variants = append(variants, string(data))
		}
		*node = original
	}
	return variants
}

// valuesBelow lists every node below parent that is not a key.
func valuesBelow(parent *yamlv3.Node) []*yamlv3.Node {
	var values []*yamlv3.Node
	for i, child := range parent.Content {
		isKey := parent.Kind == yamlv3.MappingNode && i%2 == 0
		if !isKey {
			values = append(values, child)
			values = append(values, valuesBelow(child)...)
		}
	}
	return values
}
