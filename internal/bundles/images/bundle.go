package images

import (
	"context"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
)

// Bundle validates a bundle, and builds and saves its image. It is the bundle's
// index that publishes the image.
func (j *Job) Bundle(ctx context.Context, source bundles.Bundle) error {
	bundle, err := j.Library.Read(ctx, source.Source, "")
	if err != nil {
		return err
	}

	gated := j.Gate == nil || j.Gate(source)
	j.reportGated(j.checkBundle(ctx, bundle), gated)
	if bundle.Unusable != nil {
		return nil
	}

	image, err := buildBundleImage(source, bundle)
	if err != nil {
		return err
	}
	j.Images = append(j.Images, image.Image)
	return j.save(image, imageDir)
}

func buildBundleImage(source bundles.Bundle, bundle *inspect.Bundle) (*builtImage, error) {
	recipe := oci.Recipe{Layer: bundle.Layer, Labels: bundle.Annotations.All}
	return buildImage("bundle", source.Image(), recipe)
}
