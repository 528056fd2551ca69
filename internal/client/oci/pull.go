package oci

import (
	"context"
	"errors"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// Limits on an image that scoper pulls.
const (
	maxLayers        = 128
	maxDownloadBytes = 2 << 30
)

// Pull returns an image that is within the limits, for linux/amd64 if there is a
// choice. Only the manifest is downloaded at once. The rest is downloaded when it
// is read, so ctx must last until then, and errors from reading should go through
// Explain. An error of Pull is an ErrUnusable, or else has a StatusOf.
func (c *Client) Pull(ctx context.Context, ref name.Reference) (v1.Image, error) {
	var descriptor *remote.Descriptor
	err := c.read(ref.Context(), func(puller *remote.Puller) error {
		var err error
		descriptor, err = puller.Get(ctx, ref)
		return err
	})
	if err != nil {
		return nil, Explain(ref, err)
	}
	image, err := descriptor.Image()
	if err != nil {
		return nil, Explain(ref, err)
	}
	manifest, err := image.Manifest()
	if err != nil {
		return nil, Explain(ref, err)
	}

	if manifest.Config.Digest == (v1.Hash{}) {
		return nil, Explain(ref, errors.New("the answer is no manifest of an image"))
	}
	if len(manifest.Layers) > maxLayers || downloadSize(manifest) > maxDownloadBytes {
		return nil, Unusable(ref, "it is past the limit of %d layers or %d GiB",
			maxLayers, maxDownloadBytes>>30)
	}
	return image, nil
}

// downloadSize adds up the sizes that a manifest declares. Each is capped just
// above the limit, so that a huge one cannot overflow the sum.
func downloadSize(manifest *v1.Manifest) int64 {
	const tooLarge = maxDownloadBytes + 1

	size := min(manifest.Config.Size, tooLarge)
	for _, layer := range manifest.Layers {
		layerSize := max(layer.Size, 0)
		size += min(layerSize, tooLarge)
	}
	return size
}
