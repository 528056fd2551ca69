package inspect_test

import (
	"encoding/json"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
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

const (
	dir         = "a/main/1.1.0/"
	csv         = dir + "manifests/csv.yaml"
	widgets     = dir + "manifests/widgets.yaml"
	extra       = dir + "manifests/extra.yaml"
	annotations = dir + "metadata/annotations.yaml"
	needs       = dir + "metadata/dependencies.yaml"
	configMap   = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: extra\n"
)

func valid() Files {
	return bundlestest.In("a/main", Bundle{Package: "oak", Version: "1.1.0", Replaces: "1.0.0", SkipRange: ">=1.0.0 <1.1.0", Fields: []string{"size"}})
}

func readAll(t *testing.T, files Files) []*inspect.Bundle {
	snap := files.Snapshot(t)
	read, err := new(inspect.Library).ReadAll(t.Context(), bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), "", "").Folders(), "")
	require.NoError(t, err)
	return read
}

func TestAValidBundleHasNoFindings(t *testing.T) {
	bundle := readAll(t, valid().With(Files{
		extra: configMap, dir + "manifests/README.md": "Hello", dir + "manifests/.keep": "", dir + "tests/config.yaml": "a: [",
		needs: "dependencies:\n  - {type: olm.constraint, value: {package: {packageName: elm, versionRange: '>=1.0.0'}}}\n",
	}))[0]
	assert.Empty(t, bundle.Findings)
	assert.Len(t, bundle.Objects, 3)
}

func TestFindings(t *testing.T) {
	edit := func(name, old, replacement string) Files { return valid().Edit(t, name, old, replacement) }
	add := func(name, text string) Files { return valid().With(Files{name: text}) }
	for _, c := range []struct {
		files    Files
		want     string // a pattern for the only finding
		unusable bool
	}{
		{valid().Without(csv), `manifests:1: no ClusterServiceVersion is here.*\[bundle-layout`, true},
		{edit(csv, "kind: C", "kind: [C"), `csv.yaml:\d+: not valid YAML`, true},
		{valid().Without(annotations), `annotations.yaml:1: the bundle has no annotations`, true},
		{add(dir+"manifests/second.yaml", valid()[csv]), `second.yaml:1: the bundle has a ClusterServiceVersion already, in csv.yaml`, false},
		{add(dir+"manifests/sub/x.yaml", configMap), `x.yaml:1: warning: OLM does not read subfolders`, false},
		{add(extra, configMap+"---\n"+configMap), `extra.yaml:6: warning: OLM reads only the first document.*\[bundle-yaml`, false},
		{add(extra, configMap+"kind: ConfigMap\n"), `extra.yaml:5: warning: duplicate key kind.*\[bundle-yaml`, false},
		{add(extra, "\xff\xfea\x00:\x00"), `extra.yaml:1: OLM reads only UTF-8`, false},
		{add(extra, "- a list"), `extra.yaml:1: the file is not a Kubernetes object`, false},
		{add(extra, configMap+"size: .inf"), `extra.yaml:1: the file holds a value that Kubernetes cannot`, false},
		{add(extra, strings.Replace(configMap, "ConfigMap", "Deployment", 1)), `extra.yaml:2: OLM does not install a Deployment`, false},
		{add(extra, configMap+"  labels: {version: 1.0}"), `extra.yaml:5: metadata.labels must be of type string, not number; quote it`, false},
		{add(extra, configMap+"  labels: {'a b': c}"), `extra.yaml:5: metadata.labels: Invalid value: "a b"`, false},
		{add(extra, configMap+"data: {noise: "+noise(1<<20)+"}"), `csv.yaml:1: maximum bundle compressed size`, false},
		{edit(annotations, "registry+v1", "helm"), `annotations.yaml:2: .*mediatype.v1 is "helm", and must be registry\+v1 \[bundle-annotations`, false},
		{edit(annotations, "v1: oak", "v1: ../Oak"), `annotations.yaml:5: .*package.v1 is "../Oak"`, true},
		{edit(annotations, "channels.v1: stable", "channels.v1: ','"), `annotations.yaml:6: .*one or more channels`, true},
		{edit(annotations, "default.v1: stable", "default.v1: ''"), `annotations.yaml:7: .*a channel, or left out`, false},
		{add(needs, "dependencies:\n  - type: olm.gvk\n      value: {}"), `dependencies.yaml:3: not valid YAML`, false},
		{add(needs, "dependencies:\n  - {type: olm.package, value: {packageName: elm, version: new}}"), `dependencies.yaml:2: dependencies\[0\] is not valid.*\[bundle-dependencies`, false},
		{add(needs, "dependencies:\n  - {type: olm.gvk}"), `dependencies.yaml:2: .*needs a type and a value`, false},
		{add(needs, "dependencies: {a: b}"), `dependencies.yaml:1: dependencies must be a list`, false},
		{valid().Without(widgets), `csv.yaml:13: the CSV owns widgets.example.com .* does not ship it.*\[owned-crds`, false},
		{add(extra, strings.ReplaceAll(bundlestest.CRD(), "idget", "heel")), `csv.yaml:12: the bundle ships the CRD for Wheel .* does not own`, false},
		{edit(widgets, "Namespaced", "Local"), `widgets.yaml:7: spec.scope: Unsupported value`, false},
		{edit(csv, "  displayName: The oak operator\n", ""), `csv.yaml:8: required field spec.displayName is missing`, false},
		{edit(csv, "supported: true", "supported: false"), `csv.yaml:17: none of InstallModeTypes are supported`, false},
		{edit(csv, "supported: true", "supported: sure"), `csv.yaml:17: spec.installModes.supported must be of type bool`, false},
		{edit(csv, "  minKubeVersion: 1.28.0\n", ""), `warning: spec.minKubeVersion is not set.*\[bundle-advice`, false},
		{edit(csv, "version: 1.1.0", "version: v1.1.0"), `csv.yaml:9: spec.version is "v1.1.0".*\[bundle-version`, true},
		{edit(csv, "name: oak.v1.1.0", "name: oak.v11.1.0"), `csv.yaml:4: the name oak.v11.1.0 does not end in the version`, false},
		{edit(csv, ">=1.0.0 <1.1.0", "1.x or so"), `csv.yaml:6: olm.skipRange is "1.x or so"`, false},
		{edit(csv, ">=1.0.0 <1.1.0", ">=0.1.0 <1.0.0"), `csv.yaml:6: warning: .* still on the previous version, 1.0.0`, false},
		{edit(csv, "oak:v1.1.0", "oak:v1.0.0-ubi"), `csv.yaml:38: warning: "images.example/oak:v1.0.0-ubi" is still on.*\[stale-version`, false},
		{edit(csv, "    alm-ex", "    containerImage: images.example/oak:1.0.0\n    alm-ex"), `csv.yaml:7: warning: .* still on`, false},
		{Files{"a/main/v1.1.0/manifests/csv.yaml": Bundle{Package: "oak", Version: "1.1.0"}.CSV(), "a/main/v1.1.0/metadata/a.yml": valid()[annotations]},
			`warning: spec.version is 1.1.0, but the folder is named v1.1.0.*\[bundle-folder`, false},
	} {
		t.Run(c.want, func(t *testing.T) {
			bundle := readAll(t, c.files)[0]
			require.Len(t, bundle.Findings, 1, "%s", bundle.Findings)
			assert.Regexp(t, c.want, bundle.Findings[0].String())
			assert.Equal(t, c.unusable, bundle.Unusable != nil)
		})
	}
}

// noise is text that does not compress below size.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return fmt.Sprintf("x%x", data)
}

func TestLongerVersionsAreNotStale(t *testing.T) {
	for _, tag := range []string{"v11.0.0", "v1.0.01", "3.1.0.0", "1.0.0.2"} {
		assert.Empty(t, readAll(t, valid().Edit(t, csv, "oak:v1.1.0", "oak:"+tag))[0].Findings, tag)
	}
}

func TestACopyOfAManifestHasItsOwnFindings(t *testing.T) {
	files := bundlestest.In("a/main", Bundle{Package: "oak", Version: "1.0.0"}, Bundle{Package: "oak", Version: "2.0.0"})
	for _, bundle := range readAll(t, files.With(Files{"a/main/1.0.0/manifests/x.yaml": "a: [", "a/main/2.0.0/manifests/x.yaml": "a: ["})) {
		require.Len(t, bundle.Findings, 1)
		assert.Equal(t, bundle.Folder+"/manifests/x.yaml", bundle.Findings[0].Path)
	}
}

func TestValuesAreReadAsKubernetesReadsThem(t *testing.T) {
	text := configMap + `x: &anchor {y: n, on: Off, 80: "no", 1.5: ~}
values: [1e3, 1.0, 0x1F, 017, 0o17, 089, 1_000, 12:30, 2024-01-02, 2024-01-02T03:04:05Z, !!str yes, !!binary aGk=, 1.10, -.5, "<&>", =, *anchor]
merged: {<<: *anchor, more: Y}
`
	want, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	got, err := readAll(t, valid().With(Files{extra: text}))[0].Objects[1].Bytes()
	require.NoError(t, err)
	assert.Equal(t, string(want), string(got))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	describe := func(files Files) string {
		bundle := readAll(t, files)[0]
		text, err := json.Marshal([]any{bundle.Properties, bundle.Annotations, bundle.Findings})
		require.NoError(t, err)
		for _, object := range bundle.Objects {
			data, err := object.Bytes()
			require.NoError(t, err)
			text = append(text, data...)
		}
		return string(text)
	}
	for title, save := range map[string]func(string) string{
		"CRLF and BOM": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"markers":      func(text string) string { return "# Licence\n---\n" + text + "---\n" },
		"JSON": func(text string) string {
			data, err := yaml.YAMLToJSON([]byte(text))
			require.NoError(t, err)
			return string(data)
		},
	} {
		saved := Files{}
		for name, text := range valid() {
			saved[name] = save(text)
		}
		assert.Equal(t, describe(valid()), describe(saved), title)
	}
}

// TestMisshapenValuesNeverPanic puts a value of another sort in place of each value of a bundle.
func TestMisshapenValuesNeverPanic(t *testing.T) {
	files := valid().With(Files{needs: "dependencies: [{type: olm.package, value: {packageName: elm, version: 1.0.0}}]"}).
		Edit(t, csv, "    owned:", "    required: [{name: gears.example.com, kind: Gear, version: v2}]\n    owned:").
		Edit(t, csv, "  minKube", "  apiservicedefinitions: {owned: [{name: usages}]}\n  icon: [{base64data: aGk=}]\n  minKube")
	spoiled, count := Files{}, 0
	for name, text := range files {
		var root yamlv3.Node
		require.NoError(t, yamlv3.Unmarshal([]byte(text), &root))
		for node := range values(&root) {
			for _, other := range []yamlv3.Node{{Kind: yamlv3.ScalarNode, Value: "null"}, {Kind: yamlv3.ScalarNode, Value: "7"}, {Kind: yamlv3.MappingNode}} {
				*node, other = other, *node
				data, err := yamlv3.Marshal(&root)
				require.NoError(t, err)
				*node, count = other, count+1
				for file, text := range files.With(Files{name: string(data)}) {
					spoiled[strings.Replace(file, "1.1.0", fmt.Sprint("1.1.", count), 1)] = text
				}
			}
		}
	}
	read := readAll(t, spoiled)
	assert.Len(t, read, count)
	for _, bundle := range read {
		assert.True(t, bundle.Unusable == nil || bundle.Findings.Failed())
	}
}

// values yields every node below n that is not a key.
func values(n *yamlv3.Node) iter.Seq[*yamlv3.Node] {
	var all []*yamlv3.Node
	for i, child := range n.Content {
		if n.Kind != yamlv3.MappingNode || i%2 == 1 {
			all = slices.AppendSeq(append(all, child), values(child))
		}
	}
	return slices.Values(all)
}
