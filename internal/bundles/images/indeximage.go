package images

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"scoper/internal/client/oci"
)

// configsDir is where an index image holds its catalog.
const configsDir = "/configs"

// baseImage is the opm image that an index image is built on, or the reason for
// doing without.
type baseImage struct {
	image v1.Image
	// whyMissing is set if image is nil.
	whyMissing string
}

// loadBaseImage pulls the base image, unless none is configured or the job is
// offline. An index can be built without its base but not published, so a missing
// base is an error only when publishing.
func (j *Job) loadBaseImage(ctx context.Context, reference string, publishing bool) (baseImage, error) {
	var whyMissing string
	switch {
	case reference == "":
		whyMissing = "it has no base image; set indexBaseImage in .scoper.yaml to an opm image, pinned by digest"
	case j.Offline:
		whyMissing = "--offline leaves out its base image"
	default:
		return j.pullBaseImage(ctx, reference)
	}

	if publishing {
		return baseImage{}, fmt.Errorf("the index cannot be published: %s", whyMissing)
	}
	return baseImage{whyMissing: whyMissing}, nil
}

func (j *Job) pullBaseImage(ctx context.Context, reference string) (baseImage, error) {
	ref, err := name.ParseReference(reference)
	if err != nil {
		return baseImage{}, fmt.Errorf("indexBaseImage: %w", err)
	}

	image, err := j.Registry.Base(ctx, ref, &j.Library.Spool)
	if err != nil {
		return baseImage{}, fmt.Errorf("indexBaseImage: %w", err)
	}
	return baseImage{image: image}, nil
}

// buildIndexImage builds the image that serves a catalog. names are those of writeCatalog.
func (j *Job) buildIndexImage(reference string, base baseImage, names []string) (*builtImage, error) {
	files := oci.Files{}
	for _, name := range names {
		nameInLayer := strings.TrimPrefix(path.Join(configsDir, name), "/")
		files[nameInLayer] = oci.OnDisk(filepath.Join(j.Dir, catalogDir, name))
	}
	layer, err := oci.NewLayer(&j.Library.Spool, files)
	if err != nil {
		return nil, err
	}

	// opm builds its cache when it starts. A prebuilt one would differ from build to build.
	image, err := buildImage("index", reference, oci.Recipe{
		Base:       base.image,
		Layer:      layer,
		Labels:     map[string]string{oci.ConfigsLabel: configsDir},
		Entrypoint: []string{"/bin/opm"},
		Args:       []string{"serve", configsDir},
	})
	if err != nil {
		return nil, err
	}

	if base.image == nil {
		image.State = Unpublishable
		image.Reason = base.whyMissing
	}
	return image, nil
}
