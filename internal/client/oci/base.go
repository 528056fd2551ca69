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
		stored, err := download(ref, image, store)
		return stored, Explain(ref, err)
	})
}

func download(ref name.Reference, image v1.Image, store *spool.Spool) (v1.Image, error) {
	// The image remembers its configuration, so it needs the registry no more after this.
	if _, err := image.ConfigFile(); err != nil {
		return nil, err
	}
	layers, err := image.Layers()
	if err != nil {
		return nil, err
	}
	for i, layer := range layers {
		content, err := layer.Compressed()
		if err != nil {
			return nil, err
		}
		blob, err := store.Fill(func(out io.Writer) error {
			defer content.Close()
			_, err := io.Copy(out, content)
			return err
		})
		if err != nil {
			return nil, err
		}
		// A registry that holds the base already links its layers, with no upload.
		layers[i] = &remote.MountableLayer{Layer: storedLayer{layer, blob}, Reference: ref}
	}
	return storedImage{image, layers}, nil
}

type storedLayer struct {
	v1.Layer
	blob spool.Blob
}

func (l storedLayer) Compressed() (io.ReadCloser, error) { return io.NopCloser(l.blob.Reader()), nil }

type storedImage struct {
	v1.Image
	layers []v1.Layer
}

func (s storedImage) Layers() ([]v1.Layer, error) { return slices.Clone(s.layers), nil }

func (s storedImage) LayerByDigest(want v1.Hash) (v1.Layer, error) {
	return s.find(want, v1.Layer.Digest)
}
func (s storedImage) LayerByDiffID(want v1.Hash) (v1.Layer, error) {
	return s.find(want, v1.Layer.DiffID)
}

func (s storedImage) find(want v1.Hash, hashOf func(v1.Layer) (v1.Hash, error)) (v1.Layer, error) {
	for _, layer := range s.layers {
		if hash, err := hashOf(layer); err != nil || hash == want {
			return layer, err
		}
	}
	return nil, fmt.Errorf("the base image has no layer %s", want)
}
