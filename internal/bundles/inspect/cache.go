package inspect

import (
	"slices"

	"github.com/operator-framework/api/pkg/encoding"
	"go.yaml.in/yaml/v3"

	"scoper/internal/bundles"
	"scoper/internal/finding"
)

// document is the result of firstDocument. Bundles share it, so nobody may change its nodes.
type document struct {
	root     *yaml.Node
	findings finding.List
}

// loadManifest parses a file, or reuses the result for an equal file of the same
// operator. Most CRDs go unchanged through many releases.
func (r *reader) loadManifest(file bundles.File) (manifest, error) {
	m, err := r.cache.manifests.Get(file.ID, func() (manifest, error) {
		r.cache.parses.Add(1)
		return parseManifest(file, r.spool)
	})

	// No two releases share a CSV, and it is too large to keep.
	if m.csv != nil {
		r.cache.manifests.Forget(file.ID)
	}

	m.path = file.Path
	m.findings = movedTo(file.Path, m.findings)
	return m, err
}

// loadDocument is firstDocument for a file of metadata/, and reuses results as
// loadManifest does.
func (r *reader) loadDocument(file bundles.File) (*yaml.Node, finding.List) {
	parsed, _ := r.cache.documents.Get(file.ID, func() (document, error) {
		r.cache.parses.Add(1)
		root, findings := firstDocument(file)
		return document{root: root, findings: findings}, nil
	})
	return parsed.root, movedTo(file.Path, parsed.findings)
}

// compressedSize returns how much room a file takes in the ConfigMap into which OLM
// unpacks a bundle, and reuses results as loadManifest does.
func (r *reader) compressedSize(file bundles.File) (int64, error) {
	return r.cache.compressedSizes.Get(file.ID, func() (int64, error) {
		compressed, err := encoding.GzipBase64Encode(file.Data)
		return int64(len(compressed)), err
	})
}

// movedTo returns a copy of cached findings, which have the path of the first of
// the equal files, for the file at path.
func movedTo(path string, findings finding.List) finding.List {
	moved := slices.Clone(findings)
	for i := range moved {
		moved[i].Path = path
	}
	return moved
}
