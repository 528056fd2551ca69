package bundles

import (
	"path"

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
			Source:     Source{Files: inputFiles(snap, dir)},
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
