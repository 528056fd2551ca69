package images

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
)

// maxPulledBytes limits what the image of a bundle unpacks to.
const maxPulledBytes = 256 << 20

// pullBundle reads a bundle from its image, once for all the catalogs of the operator in dir.
func (j *Job) pullBundle(ctx context.Context, dir, image string) (*inspect.Bundle, error) {
	type pulledKey struct{ image string }

	return inspect.Derive(j.Library, dir, pulledKey{image}, func() (*inspect.Bundle, error) {
		ref, err := name.ParseReference(image)
		if err != nil {
			return nil, fmt.Errorf("%q is not the name of an image", image)
		}

		files, err := j.pullFiles(ctx, ref)
		if err != nil {
			return nil, err
		}

		// The made-up folder lies in the operator's, so that it is forgotten with that.
		source := bundles.SourceOfFiles(path.Join(dir, url.PathEscape(image)), files)

		bundle, err := j.Library.Read(ctx, source, "")
		if err != nil {
			return nil, err
		}
		if bundle.Unusable != nil {
			return nil, oci.Unusable(ref, "it is no bundle that can be read: %s", bundle.Unusable.Message)
		}

		return bundle, nil
	})
}

// pullFiles returns the files in an image's manifests/ and metadata/, by path.
func (j *Job) pullFiles(ctx context.Context, ref name.Reference) (map[string]string, error) {
	ctx, cancel := context.WithTimeout(ctx, oci.TransferTimeout)
	defer cancel()

	image, err := j.Registry.Pull(ctx, ref)
	if err != nil {
		return nil, err
	}

	flattened := mutate.Extract(image)
	defer flattened.Close()

	limited := &io.LimitedReader{R: flattened, N: maxPulledBytes}
	files, err := bundleFilesOf(limited)

	switch {
	case limited.N == 0:
		return nil, oci.Unusable(ref, "it unpacks past the limit of %d MiB for a bundle", maxPulledBytes>>20)
	case err != nil:
		return nil, oci.Explain(ref, err)
	default:
		return files, nil
	}
}

func bundleFilesOf(flattened io.Reader) (map[string]string, error) {
	files := map[string]string{}
	archive := tar.NewReader(flattened)

	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// A layer that fails its checksum is reported after the archive's end.
			_, err := io.Copy(io.Discard, flattened)

			return files, err
		}
		if err != nil {
			return nil, err
		}

		file := strings.TrimPrefix(path.Join("/", header.Name), "/")
		isOfBundle := path.Dir(file) == bundles.ManifestsDir || path.Dir(file) == bundles.MetadataDir
		if header.Typeflag != tar.TypeReg || !isOfBundle {
			continue
		}

		data, err := io.ReadAll(archive)
		if err != nil {
			return nil, err
		}
		files[file] = string(data)
	}
}
