package bundles

import (
	"path"
	"strings"

	"scoper/internal/snapshot"
)

// Bundle is a registry+v1 bundle, with the repository of its image.
type Bundle struct {
	Source
	Repository string `json:"repository"`
	// Operator is the Name of the Operator that holds the bundle.
	Operator string `json:"-"`
	// Newest marks the operator's folder with the greatest version. It is not an
	// input, so that a new release does not affect the one before.
	Newest bool `json:"-"`
}

// Load lists the files of the operator's bundles, and reads none. addon is the
// name of the addon's folder; registry may be empty.
func (o Operator) Load(snap *snapshot.Snapshot, addon, registry string) []Bundle {
	words := []string{addon, "bundle"}
	isDependency := o.Name != "" && o.Name != MainDir
	if isDependency {
		words = []string{addon, o.Name, "bundle"}
	}
	repository := repositoryName(registry, words...)
	newest := o.Newest()

	loaded := make([]Bundle, len(o.Bundles))
	for i, dir := range o.Bundles {
		loaded[i] = Bundle{
			Source:     Source{Files: snap.Folder(dir, isBundleInput)},
			Repository: repository,
			Operator:   o.Name,
			Newest:     dir == newest,
		}
	}
	return loaded
}

// Image names the bundle's image: <repository>:<folder>-<hash of its content>.
func (b Bundle) Image() string {
	version := path.Base(b.Folder())
	return b.Repository + ":" + b.contentHash().tag(version)
}

// isBundleInput reports whether a path in a bundle's folder reaches its image, or looks meant
// to, as one in a subfolder of manifests/ does. A Dockerfile or a test does not.
func isBundleInput(name string) bool {
	if Ignored(name) || isHidden(path.Base(name)) {
		return false
	}

	// Either folder is a path of its own if it is a broken link.
	top, _, _ := strings.Cut(name, "/")
	return top == ManifestsDir || name == MetadataDir || path.Dir(name) == MetadataDir
}

// CSVName returns the name of the bundle's CSV, or "" if that cannot be read.
func (b Bundle) CSVName() string { return b.readEdges().Metadata.Name }
