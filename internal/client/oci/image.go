package oci

import (
	"io"
	"maps"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// The labels by which an index image says where its catalog is.
const (
	// ConfigsLabel names the folder of a file-based catalog.
	ConfigsLabel = "operators.operatorframework.io.index.configs.v1"
	// DatabaseLabel names the file of a SQLite catalog.
	DatabaseLabel = "operators.operatorframework.io.index.database.v1"
)

// typedLayer is a Layer as go-containerregistry wants it.
type typedLayer struct {
	Layer
	mediaType types.MediaType
}

func (l typedLayer) Digest() (v1.Hash, error)            { return l.digest, nil }
func (l typedLayer) DiffID() (v1.Hash, error)            { return l.diffID, nil }
func (l typedLayer) Size() (int64, error)                { return l.blob.Size(), nil }
func (l typedLayer) MediaType() (types.MediaType, error) { return l.mediaType, nil }
func (l typedLayer) Compressed() (io.ReadCloser, error)  { return io.NopCloser(l.blob.Reader()), nil }

// Recipe describes an image of one layer of ours.
type Recipe struct {
	// Base is nil for an image from scratch.
	Base   v1.Image
	Layer  Layer
	Labels map[string]string
	// Entrypoint and Args, if set, replace those of the base.
	Entrypoint, Args []string
}

// Image assembles the image. Equal recipes give equal digests.
func (r Recipe) Image() (v1.Image, error) {
	base := r.Base
	if base == nil {
		base = mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	}
	layer, err := r.layerFor(base)
	if err != nil {
		return nil, err
	}
	image, err := mutate.Append(base, mutate.Addendum{Layer: layer, History: v1.History{CreatedBy: "scoper"}})
	if err != nil {
		return nil, err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return mutate.ConfigFile(image, r.configure(file.DeepCopy()))
}

// layerFor matches the base's family of media types: registries refuse a mix.
func (r Recipe) layerFor(base v1.Image) (v1.Layer, error) {
	family, err := base.MediaType()
	if err != nil {
		return nil, err
	}
	if family == types.DockerManifestSchema2 {
		return partial.CompressedToLayer(typedLayer{r.Layer, types.DockerLayer})
	}
	return partial.CompressedToLayer(typedLayer{r.Layer, types.OCILayer})
}

func (r Recipe) configure(file *v1.ConfigFile) *v1.ConfigFile {
	if r.Base == nil {
		file.OS, file.Architecture = "linux", "amd64"
	}
	if file.Config.Labels == nil {
		file.Config.Labels = map[string]string{}
	}
	// opm looks for a database first, and the base may be an old index.
	delete(file.Config.Labels, DatabaseLabel)
	maps.Copy(file.Config.Labels, r.Labels)
	if r.Entrypoint != nil {
		file.Config.Entrypoint, file.Config.Cmd = r.Entrypoint, r.Args
	}
	return file
}

// WriteLayout creates in dir an OCI layout that holds image under tag.
func WriteLayout(dir, tag string, image v1.Image) error {
	out, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	return out.AppendImage(image, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": tag}))
}
