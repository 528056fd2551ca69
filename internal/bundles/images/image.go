package images

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"scoper/internal/client/oci"
)

// State says how far an image has got.
type State string

// The states of an image.
const (
	// Unpublishable is an index without its base image, which OLM cannot run.
	Unpublishable State = "not-publishable"
	// Built is an image that this job has not published.
	Built State = "built"
	// Pushed means that this job uploaded the image.
	Pushed State = "pushed"
	// AlreadyPublished means that the registry had the tag already.
	AlreadyPublished State = "already-published"
)

// Image describes one image of a target.
type Image struct {
	// Role is bundle, package or index.
	Role string `json:"role"`
	// Reference is <repository>:<tag>, with a tag that comes from the content.
	Reference string `json:"reference"`
	// Digest is that of the built image, and the registry's once it is published.
	Digest string `json:"digest"`
	State  State  `json:"state"`
	// Reason says why an image is Unpublishable.
	Reason string `json:"reason,omitempty"`
}

// String says what has become of the image.
func (i Image) String() string {
	switch i.State {
	case Unpublishable:
		return fmt.Sprintf("built %s; not publishable: %s", i.Reference, i.Reason)
	case AlreadyPublished:
		return i.Reference + " is already published"
	default:
		return fmt.Sprintf("%s %s", i.State, i.Reference)
	}
}

// pinnedReference returns <repository>@<digest>.
func (i Image) pinnedReference() string {
	repository := i.Reference[:strings.LastIndex(i.Reference, ":")]
	return repository + "@" + i.Digest
}

func (i Image) tag() string {
	return i.Reference[strings.LastIndex(i.Reference, ":")+1:]
}

// builtImage is an Image together with its content.
type builtImage struct {
	Image
	content v1.Image
	// folder is set for the image of a bundle.
	folder string
}

// buildImage builds an image in the state Built. It saves and publishes nothing.
func buildImage(role, reference string, recipe oci.Recipe) (*builtImage, error) {
	content, err := recipe.Image()
	if err != nil {
		return nil, err
	}
	digest, err := content.Digest()
	if err != nil {
		return nil, err
	}

	image := Image{
		Role:      role,
		Reference: reference,
		Digest:    digest.String(),
		State:     Built,
	}
	return &builtImage{Image: image, content: content}, nil
}

// save writes an image as an OCI layout, to dir within the job's output folder.
func (j *Job) save(image *builtImage, dir string) error {
	return oci.WriteLayout(filepath.Join(j.Dir, dir), image.tag(), image.content)
}

// publish pushes an image unless the registry has its tag, and updates the image's
// State and Digest.
func (j *Job) publish(ctx context.Context, image *builtImage) error {
	tag, err := name.NewTag(image.Reference, name.StrictValidation)
	if err != nil {
		return fmt.Errorf("cannot publish the %s image: %w", image.Role, err)
	}

	digest, uploaded, err := j.Registry.Publish(ctx, tag, image.content)
	if err != nil {
		return err
	}

	image.Digest = digest
	if uploaded {
		image.State = Pushed
	} else {
		image.State = AlreadyPublished
	}
	return nil
}

// saveAndPublish saves the target's own image and, if publishing, publishes it. The
// image joins the outcome even if that fails, in the state that it has reached.
func (j *Job) saveAndPublish(ctx context.Context, image *builtImage, publishing bool) error {
	err := j.save(image, imageDir)
	if err == nil && publishing {
		err = j.publish(ctx, image)
	}

	j.Images = append(j.Images, image.Image)
	return err
}
