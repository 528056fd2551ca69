package inspect_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/bundlestest"
)

func TestFindings(t *testing.T) {
	edit := func(name, old, replacement string) Files {
		return validBundle().Edit(t, name, old, replacement)
	}
	add := func(name, text string) Files {
		return validBundle().With(Files{name: text})
	}

	tests := []struct {
		files    Files
		want     string // a pattern for the only finding
		unusable bool
	}{
		// The layout.
		{
			files:    validBundle().Without(csvFile),
			want:     `manifests:1: no ClusterServiceVersion is here.*\[bundle-layout`,
			unusable: true,
		},
		{
			files:    edit(csvFile, "kind: C", "kind: [C"),
			want:     `csv.yaml:\d+: not valid YAML`,
			unusable: true,
		},
		{
			files:    validBundle().Without(annotationsFile),
			want:     `annotations.yaml:1: the bundle has no annotations`,
			unusable: true,
		},
		{
			files: add(bundleDir+"manifests/second.yaml", validBundle()[csvFile]),
			want:  `second.yaml:1: the bundle has a ClusterServiceVersion already, in csv.yaml`,
		},
		{
			files: add(bundleDir+"manifests/sub/x.yaml", configMap),
			want:  `x.yaml:1: warning: OLM does not read subfolders`,
		},

		// Manifests.
		{
			files: add(extraFile, configMap+"---\n"+configMap),
			want:  `extra.yaml:6: warning: OLM reads only the first document.*\[bundle-yaml`,
		},
		{
			files: add(extraFile, configMap+"kind: ConfigMap\n"),
			want:  `extra.yaml:5: warning: duplicate key kind.*\[bundle-yaml`,
		},
		{
			files: add(extraFile, "\xff\xfea\x00:\x00"),
			want:  `extra.yaml:1: OLM reads only UTF-8`,
		},
		{
			files: add(extraFile, "- a list"),
			want:  `extra.yaml:1: the file is not a Kubernetes object`,
		},
		{
			files: add(extraFile, configMap+"size: .inf"),
			want:  `extra.yaml:1: the file holds a value that Kubernetes cannot`,
		},
		{
			files: add(extraFile, strings.Replace(configMap, "ConfigMap", "Deployment", 1)),
			want:  `extra.yaml:2: OLM does not install a Deployment`,
		},
		{
			files: add(extraFile, configMap+"  labels: {version: 1.0}"),
			want:  `extra.yaml:5: metadata.labels must be of type string, not number; quote it`,
		},
		{
			files: add(extraFile, configMap+"  labels: {'a b': c}"),
			want:  `extra.yaml:5: metadata.labels: Invalid value: "a b"`,
		},
		{
			files: add(extraFile, configMap+"# "+randomText(1<<20)),
			want:  `csv.yaml:1: maximum bundle compressed size`,
		},

		// Annotations.
		{
			files: edit(annotationsFile, "registry+v1", "helm"),
			want:  `annotations.yaml:2: .*mediatype.v1 is "helm", and must be registry\+v1 \[bundle-annotations`,
		},
		{
			files:    edit(annotationsFile, "v1: oak", "v1: ../Oak"),
			want:     `annotations.yaml:5: .*package.v1 is "../Oak"`,
			unusable: true,
		},
		{
			files: edit(annotationsFile, "channels.v1: stable", "channels.v1: ','"),
			want:  `annotations.yaml:6: .*one or more channels`,
		},
		{
			files: edit(annotationsFile, "default.v1: stable", "default.v1: ''"),
			want:  `annotations.yaml:7: .*a channel, or left out`,
		},

		// Dependencies.
		{
			files: add(dependenciesFile, "dependencies:\n  - type: olm.gvk\n      value: {}"),
			want:  `dependencies.yaml:3: not valid YAML`,
		},
		{
			files: add(dependenciesFile,
				"dependencies:\n  - {type: olm.package, value: {packageName: elm, version: new}}"),
			want: `dependencies.yaml:2: dependencies\[0\] is not valid.*\[bundle-dependencies`,
		},
		{
			files: add(dependenciesFile, "dependencies:\n  - {type: olm.gvk}"),
			want:  `dependencies.yaml:2: .*needs a type and a value`,
		},
		{
			files: add(dependenciesFile, "dependencies: {a: b}"),
			want:  `dependencies.yaml:1: dependencies must be a list`,
		},

		// CRDs.
		{
			files: validBundle().Without(crdFile),
			want:  `csv.yaml:13: the CSV owns widgets.example.com .* does not ship it.*\[owned-crds`,
		},
		{
			files: add(extraFile, strings.ReplaceAll(bundlestest.CRD(), "idget", "heel")),
			want:  `csv.yaml:12: the bundle ships the CRD for Wheel .* does not own`,
		},
		{
			files: edit(crdFile, "Namespaced", "Local"),
			want:  `widgets.yaml:7: spec.scope: Unsupported value`,
		},

		// The CSV.
		{
			files: edit(csvFile, "  displayName: The oak operator\n", ""),
			want:  `csv.yaml:8: required field spec.displayName is missing`,
		},
		{
			files: edit(csvFile, "supported: true", "supported: false"),
			want:  `csv.yaml:17: none of InstallModeTypes are supported`,
		},
		{
			files: edit(csvFile, "supported: true", "supported: sure"),
			want:  `csv.yaml:17: spec.installModes.supported must be of type bool`,
		},
		{
			files: edit(csvFile, "  minKubeVersion: 1.28.0\n", ""),
			want:  `warning: spec.minKubeVersion is not set.*\[bundle-advice`,
		},
		{
			files: edit(csvFile, "  annotations:\n", "  formerAnnotations:\n"),
			want:  `warning: the CSV has no alm-examples.*add an example.*\[bundle-advice`,
		},
		{
			files: edit(csvFile, "  annotations:\n", "  annotations:\n    olm.examples: '[]'\n"),
			want:  `warning: the CSV has both alm-examples and olm.examples.*remove olm.examples`,
		},

		// Versions.
		{
			files:    edit(csvFile, "version: 1.1.0", "version: v1.1.0"),
			want:     `csv.yaml:9: spec.version is "v1.1.0".*\[bundle-version`,
			unusable: true,
		},
		{
			files: edit(csvFile, "name: oak.v1.1.0", "name: oak.v11.1.0"),
			want:  `csv.yaml:4: the name oak.v11.1.0 does not end in the version`,
		},
		{
			files: edit(csvFile, ">=1.0.0 <1.1.0", "1.x or so"),
			want:  `csv.yaml:6: olm.skipRange is "1.x or so"`,
		},
		{
			files: edit(csvFile, ">=1.0.0 <1.1.0", ">=0.1.0 <1.0.0"),
			want:  `csv.yaml:6: warning: .* still on the previous version, 1.0.0`,
		},
		{
			files: edit(csvFile, "oak:v1.1.0", "oak:v1.0.0-ubi"),
			want:  `csv.yaml:38: warning: "images.example/oak:v1.0.0-ubi" is still on.*\[stale-version`,
		},
		{
			files: edit(csvFile, "    alm-ex", "    containerImage: images.example/oak:1.0.0\n    alm-ex"),
			want:  `csv.yaml:7: warning: .* still on`,
		},
		{
			files: Files{
				"a/main/v1.1.0/manifests/csv.yaml": Bundle{Package: "oak", Version: "1.1.0"}.CSV(),
				"a/main/v1.1.0/metadata/a.yml":     validBundle()[annotationsFile],
			},
			want: `warning: spec.version is 1.1.0, but the folder is named v1.1.0.*\[bundle-folder`,
		},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			bundle := readOne(t, test.files)

			require.Len(t, bundle.Findings, 1, "%s", bundle.Findings)
			assert.Regexp(t, test.want, bundle.Findings[0].String())
			assert.Equal(t, test.unusable, bundle.Unusable != nil)
		})
	}
}

// randomText returns text that does not compress to fewer than size bytes.
func randomText(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return fmt.Sprintf("x%x", data)
}
