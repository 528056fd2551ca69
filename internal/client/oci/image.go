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

// Recipe describes an image that adds one layer to a base.
type Recipe struct {
	// Base is nil for an image from scratch.
	Base   v1.Image
	Layer  Layer
	Labels map[string]string
	// If Entrypoint is set, it and Args replace those of the base.
	Entrypoint []string
	Args       []string
}

// Image assembles the image. Equal recipes give equal digests.
func (r Recipe) Image() (v1.Image, error) {
	base := r.Base
	if base == nil {
		base = emptyOCIImage()
	}

	layer, err := r.layerFor(base)
	if err != nil {
		return nil, err
	}
	image, err := mutate.Append(base, mutate.Addendum{
		Layer:   layer,
		History: v1.History{CreatedBy: "scoper"},
	})
	if err != nil {
		return nil, err
	}

	inherited, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return mutate.ConfigFile(image, r.configFile(inherited))
}

// emptyOCIImage returns an image without layers that has OCI media types, not Docker's.
func emptyOCIImage() v1.Image {
	image := mutate.MediaType(empty.Image, types.OCIManifestSchema1)
	return mutate.ConfigMediaType(image, types.OCIConfigJSON)
}

// layerFor returns the recipe's layer with a Docker or an OCI media type, whichever
// the base has. Registries refuse an image that mixes the two.
func (r Recipe) layerFor(base v1.Image) (v1.Layer, error) {
	baseType, err := base.MediaType()
	if err != nil {
		return nil, err
	}

	layerType := types.OCILayer
	if baseType == types.DockerManifestSchema2 {
		layerType = types.DockerLayer
	}
	return partial.CompressedToLayer(compressedLayer{Layer: r.Layer, mediaType: layerType})
}

// configFile returns a copy of the inherited configuration, with the recipe's settings.
func (r Recipe) configFile(inherited *v1.ConfigFile) *v1.ConfigFile {
	file := inherited.DeepCopy()
	if r.Base == nil {
		file.OS = "linux"
		file.Architecture = "amd64"
	}

	if file.Config.Labels == nil {
		file.Config.Labels = map[string]string{}
	}
	// opm looks for a database first, and the base may be an old index that has one.
	delete(file.Config.Labels, DatabaseLabel)
	maps.Copy(file.Config.Labels, r.Labels)

	if r.Entrypoint != nil {
		file.Config.Entrypoint = r.Entrypoint
		file.Config.Cmd = r.Args
	}
	return file
}

// compressedLayer adapts a Layer to go-containerregistry's partial.CompressedLayer.
type compressedLayer struct {
	Layer
	mediaType types.MediaType
}

func (l compressedLayer) Digest() (v1.Hash, error) { return l.digest, nil }

func (l compressedLayer) DiffID() (v1.Hash, error) { return l.diffID, nil }

func (l compressedLayer) Size() (int64, error) { return l.blob.Size(), nil }

func (l compressedLayer) MediaType() (types.MediaType, error) { return l.mediaType, nil }

func (l compressedLayer) Compressed() (io.ReadCloser, error) {
	return io.NopCloser(l.blob.Reader()), nil
}

// WriteLayout creates in dir an OCI layout that holds image under tag.
func WriteLayout(dir, tag string, image v1.Image) error {
	// The library would create these as executable. It keeps the mode of a file that exists.
	for _, file := range []string{"oci-layout", "index.json"} {
		if err := layout.Path(dir).WriteFile(file, nil, 0o666); err != nil {
			return err
		}
	}

	out, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}

	if err := writeLayers(out, image); err != nil {
		return err
	}

	annotations := map[string]string{"org.opencontainers.image.ref.name": tag}
	return out.AppendImage(image, layout.WithAnnotations(annotations))
}

// writeLayers writes layers with the modes that the umask allows. AppendImage keeps
// those, where its own would be readable by their owner alone.
func writeLayers(out layout.Path, image v1.Image) error {
	layers, err := image.Layers()
	if err != nil {
		return err
	}

	for _, layer := range layers {
		digest, err := layer.Digest()
		if err != nil {
			return err
		}
		content, err := layer.Compressed()
		if err != nil {
			return err
		}
		if err := out.WriteBlob(digest, content); err != nil {
			return err
		}
	}
	return nil
}
