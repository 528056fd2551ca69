package indeximage

import (
	"archive/tar"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"scoper/internal/client/oci"
)

// Limits on what an index image unpacks to.
const (
	maxImageBytes   = 8 << 30
	maxCatalogBytes = 2 << 30
	maxCatalogFiles = 100_000
)

// unpackCatalog copies the image's regular files at or under catalogPath into dir.
// It makes no links, so nothing can be written or read outside dir.
func unpackCatalog(ref name.Reference, image v1.Image, catalogPath, dir string) error {
	flattened := mutate.Extract(image)
	defer flattened.Close()
	archive := tar.NewReader(flattened)

	var imageBytes, catalogBytes, catalogFiles int64
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return oci.Explain(ref, err)
		}

		// The size is capped, so that a huge one cannot overflow the sum.
		imageBytes += min(header.Size, maxImageBytes+1)
		if imageBytes > maxImageBytes {
			return oci.Unusable(ref, "it unpacks past the limit of %d GiB", maxImageBytes>>30)
		}

		file := path.Join("/", header.Name)
		if header.Typeflag != tar.TypeReg || !isAtOrUnder(file, catalogPath) {
			continue
		}

		catalogBytes += header.Size
		catalogFiles++
		if catalogBytes > maxCatalogBytes || catalogFiles > maxCatalogFiles {
			return oci.Unusable(ref, "its catalog is past the limit of %d GiB or %d files",
				maxCatalogBytes>>30, maxCatalogFiles)
		}
		if err := writeFile(filepath.Join(dir, filepath.FromSlash(file)), archive); err != nil {
			return oci.Explain(ref, err)
		}
	}

	// A layer that fails its checksum is reported after the archive's end.
	if _, err := io.Copy(io.Discard, flattened); err != nil {
		return oci.Explain(ref, err)
	}
	if catalogFiles == 0 {
		return oci.Unusable(ref, "its label names the catalog %s, which is not there", catalogPath)
	}
	return nil
}

// isAtOrUnder reports whether file is root itself, or is inside it.
func isAtOrUnder(file, root string) bool {
	return strings.HasPrefix(file+"/", strings.TrimSuffix(root, "/")+"/")
}

// writeFile creates a file, and its folders, with what content holds.
func writeFile(file string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}

	out, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}
