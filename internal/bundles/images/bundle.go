package images

import (
	"context"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
)

// Bundle validates a bundle, and builds and saves its image. Its index publishes that, unless
// the job PublishesBundle.
func (j *Job) Bundle(ctx context.Context, source bundles.Bundle) error {
	bundle, err := j.Library.Read(ctx, source.Source, "")
	if err != nil {
		return err
	}

	j.reportOf(j.standingAlone(source), j.checkBundle(ctx, bundle))
	if bundle.Unusable != nil {
		return nil
	}

	image, err := j.buildBundleImage(member{source: source, bundle: bundle})
	if err != nil {
		return err
	}

	return j.saveAndPublish(ctx, image, j.Apply && j.PublishesBundle && !j.Findings.Failed())
}

// buildBundleImage returns an image of its own, whose content the operator's other targets share.
func (j *Job) buildBundleImage(m member) (*builtImage, error) {
	type imageKey struct{ bundle *inspect.Bundle }

	image, err := inspect.Derive(j.Library, m.bundle.Operator(), imageKey{m.bundle}, func() (*builtImage, error) {
		return buildImage("bundle", m.source.Image(), oci.Recipe{Layer: m.bundle.Layer, Labels: m.bundle.Annotations.All})
	})
	if err != nil {
		return nil, err
	}

	return &builtImage{Image: image.Image, content: image.content, folder: m.bundle.Folder}, nil
}

func (j *Job) buildBundleImages(members []member) ([]*builtImage, error) {
	images := make([]*builtImage, len(members))

	for i, m := range members {
		image, err := j.buildBundleImage(m)
		if err != nil {
			return nil, err
		}
		images[i] = image
	}

	return images, nil
}

// pinnedByFolder returns bundles' images, each pinned to the digest that it has in the
// registry, or will have.
func pinnedByFolder(images []*builtImage) map[string]string {
	pinned := map[string]string{}
	for _, image := range images {
		pinned[image.folder] = image.pinnedReference()
	}

	return pinned
}
