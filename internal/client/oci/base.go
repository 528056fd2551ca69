package oci

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"scoper/internal/client/oci/spool"
)

// Base returns an image to build on. It is downloaded into store once in a run,
// however many images are built on it.
func (c *Client) Base(ctx context.Context, ref name.Reference, store *spool.Spool) (v1.Image, error) {
	return c.bases.Get(ref.Name(), func() (v1.Image, error) {
		ctx, cancel := context.WithTimeout(ctx, TransferTimeout)
		defer cancel()

		image, err := c.Pull(ctx, ref)
		if err != nil {
			return nil, err
		}
		if err := checkConfig(ref, image); err != nil {
			return nil, err
		}

		downloaded, err := downloadImage(ref, image, store)
		if err != nil {
			return nil, Explain(ref, err)
		}
		return downloaded, nil
	})
}

// checkConfig downloads an image's configuration, which the image then remembers. It
// requires a diff ID for each layer, or no node could unpack what is built on it.
func checkConfig(ref name.Reference, image v1.Image) error {
	config, err := image.ConfigFile()
	if err != nil {
		return Explain(ref, err)
	}
	manifest, err := image.Manifest()
	if err != nil {
		return Explain(ref, err)
	}

	if len(config.RootFS.DiffIDs) != len(manifest.Layers) {
		return Unusable(ref, "the diff_ids of its configuration (%d) do not match its layers (%d)",
			len(config.RootFS.DiffIDs), len(manifest.Layers))
	}
	return nil
}

// downloadImage returns a copy of a remote image whose layers can be read without the registry.
func downloadImage(ref name.Reference, image v1.Image, store *spool.Spool) (v1.Image, error) {
	layers, err := image.Layers()
	if err != nil {
		return nil, err
	}
	for i, layer := range layers {
		downloaded, err := downloadLayer(layer, store)
		if err != nil {
			return nil, err
		}
		// A registry that already holds the base mounts its layers, with no upload.
		layers[i] = &remote.MountableLayer{Layer: downloaded, Reference: ref}
	}
	return downloadedImage{Image: image, layers: layers}, nil
}

func downloadLayer(layer v1.Layer, store *spool.Spool) (v1.Layer, error) {
	content, err := layer.Compressed()
	if err != nil {
		return nil, err
	}
	defer content.Close()

	blob, err := store.Fill(func(out io.Writer) error {
		_, err := io.Copy(out, content)
		return err
	})
	if err != nil {
		return nil, err
	}
	return downloadedLayer{Layer: layer, blob: blob}, nil
}

// downloadedLayer is a remote layer whose compressed bytes are read from a spool.
type downloadedLayer struct {
	v1.Layer
	blob spool.Blob
}

func (l downloadedLayer) Compressed() (io.ReadCloser, error) {
	return io.NopCloser(l.blob.Reader()), nil
}

// downloadedImage is a remote image that hands out downloaded layers.
type downloadedImage struct {
	v1.Image
	layers []v1.Layer
}

func (d downloadedImage) Layers() ([]v1.Layer, error) {
	return slices.Clone(d.layers), nil
}

func (d downloadedImage) LayerByDigest(digest v1.Hash) (v1.Layer, error) {
	return d.findLayer(digest, v1.Layer.Digest)
}

func (d downloadedImage) LayerByDiffID(diffID v1.Hash) (v1.Layer, error) {
	return d.findLayer(diffID, v1.Layer.DiffID)
}

// findLayer returns the layer for which hashOf gives want.
func (d downloadedImage) findLayer(want v1.Hash, hashOf func(v1.Layer) (v1.Hash, error)) (v1.Layer, error) {
	for _, layer := range d.layers {
		hash, err := hashOf(layer)
		if err != nil {
			return nil, err
		}
		if hash == want {
			return layer, nil
		}
	}
	return nil, fmt.Errorf("the base image has no layer %s", want)
}
