package ocitest

import (
	"archive/tar"
	"errors"
	"io"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
	"scoper/internal/client/oci/spool"
)

// Image builds an image on top of base, or from scratch if that is nil. The
// files map each path to its text.
func Image(t testing.TB, base v1.Image, labels, files map[string]string) v1.Image {
	contents := oci.Files{}
	for file, text := range files {
		contents[file] = oci.InMemory([]byte(text))
	}
	layer, err := oci.NewLayer(new(spool.Spool), contents)
	require.NoError(t, err)

	recipe := oci.Recipe{Base: base, Layer: layer, Labels: labels}
	image, err := recipe.Image()
	require.NoError(t, err)
	return image
}

// Files returns the text of each regular file of an image, by path.
func Files(t testing.TB, image v1.Image) map[string]string {
	flattened := mutate.Extract(image)
	defer flattened.Close()
	archive := tar.NewReader(flattened)

	files := map[string]string{}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		if header.Typeflag != tar.TypeReg {
			continue
		}

		data, err := io.ReadAll(archive)
		require.NoError(t, err)
		files[header.Name] = string(data)
	}
}
