// Package bundlestest writes small, valid bundles for tests to spoil.
package bundlestest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/snapshot"
)

// Files is a repository's text, by path.
type Files map[string]string

// Bundle describes a bundle. Versions stand for the package's CSV names.
type Bundle struct {
	Package, Version string
	Replaces         string
	Skips            []string
	SkipRange        string
	// Channels defaults to stable. The first is the default channel.
	Channels string
	// Fields, if any, are those of the spec of the CRD that the bundle owns.
	Fields []string
}

// CSV is the text of the bundle's ClusterServiceVersion.
func (b Bundle) CSV() string {
	annotations, spec := "", ""
	if b.SkipRange != "" {
		annotations = fmt.Sprintf("    olm.skipRange: %q\n", b.SkipRange)
	}
	if b.Replaces != "" {
		spec += fmt.Sprintf("  replaces: %s.v%s\n", b.Package, b.Replaces)
	}
	if b.Skips != nil {
		spec += fmt.Sprintf("  skips: [%s.v%s]\n", b.Package, strings.Join(b.Skips, ", "+b.Package+".v"))
	}
	examples := "[]"
	if b.Fields != nil {
		spec += "  customresourcedefinitions:\n    owned:\n      - {name: widgets.example.com, kind: Widget, version: v1}\n"
		examples = `[{"apiVersion": "example.com/v1", "kind": "Widget"}]`
	}
	return strings.NewReplacer("PACKAGE", b.Package, "VERSION", b.Version, "ANNOTATIONS", annotations, "EXAMPLES", examples, "SPEC", spec).Replace(csv)
}

const csv = `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: PACKAGE.vVERSION
  annotations:
ANNOTATIONS    alm-examples: 'EXAMPLES'
spec:
  version: VERSION
SPEC  displayName: The PACKAGE operator
  description: Looks after widgets.
  minKubeVersion: 1.28.0
  installModes:
    - type: OwnNamespace
      supported: true
    - type: AllNamespaces
      supported: false
  install:
    strategy: deployment
    spec:
      deployments:
        - name: PACKAGE
          spec:
            selector:
              matchLabels:
                name: PACKAGE
            template:
              metadata:
                labels:
                  name: PACKAGE
              spec:
                containers:
                  - name: operator
                    image: images.example/PACKAGE:vVERSION
`

// CRD is the text of a CustomResourceDefinition whose spec has the given fields.
func CRD(fields ...string) string {
	var properties []string
	for _, field := range fields {
		properties = append(properties, field+": {type: string}")
	}
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {%s}
`, strings.Join(properties, ", "))
}

// In returns registry+v1 bundles, each in the folder dir/<version>.
func In(dir string, bundles ...Bundle) Files {
	files := Files{}
	for _, b := range bundles {
		if b.Channels == "" {
			b.Channels = "stable"
		}
		first, _, _ := strings.Cut(b.Channels, ",")
		annotations := "annotations:\n"
		for _, pair := range [][2]string{
			{"mediatype", "registry+v1"}, {"manifests", "manifests/"}, {"metadata", "metadata/"},
			{"package", b.Package}, {"channels", b.Channels}, {"channel.default", first},
		} {
			annotations += fmt.Sprintf("  operators.operatorframework.io.bundle.%s.v1: %s\n", pair[0], pair[1])
		}
		folder := dir + "/" + b.Version
		files[folder+"/metadata/annotations.yaml"], files[folder+"/manifests/csv.yaml"] = annotations, b.CSV()
		if b.Fields != nil {
			files[folder+"/manifests/widgets.yaml"] = CRD(b.Fields...)
		}
	}
	return files
}

// With returns the files and more, which take precedence.
func (f Files) With(more Files) Files {
	joined := maps.Clone(f)
	maps.Copy(joined, more)
	return joined
}

// Edit returns the files with old replaced in one of them.
func (f Files) Edit(t testing.TB, name, old, replacement string) Files {
	t.Helper()
	require.Contains(t, f[name], old)
	return f.With(Files{name: strings.ReplaceAll(f[name], old, replacement)})
}

// Without returns the files but one.
func (f Files) Without(name string) Files {
	rest := maps.Clone(f)
	delete(rest, name)
	return rest
}

// Write stores the files below root.
func (f Files) Write(t testing.TB, root string) {
	t.Helper()
	for name, text := range f {
		file := filepath.Join(root, filepath.FromSlash(name))
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
		require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
	}
}

// Snapshot returns the files as a folder on disk.
func (f Files) Snapshot(t testing.TB) *snapshot.Snapshot {
	t.Helper()
	root := t.TempDir()
	f.Write(t, root)
	return Open(t, root)
}

// Open returns the files below root.
func Open(t testing.TB, root string) *snapshot.Snapshot {
	t.Helper()
	repository, err := snapshot.Open(t.Context(), root)
	require.NoError(t, err)
	t.Cleanup(func() { repository.Close() })
	snap, err := repository.WorkingTree(t.Context())
	require.NoError(t, err)
	return snap
}
