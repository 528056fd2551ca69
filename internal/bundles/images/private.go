package images

import (
	"context"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/bundles"
	"scoper/internal/format/words"
	"scoper/internal/format/yamlfile"
)

// Puller is an addon whose clusters pull an index without a pull secret.
type Puller struct {
	// Name says which addon and environment it is.
	Name string
	// Origin is the file in which it would get one.
	Origin yamlfile.Origin
}

// WarnIfPrivate warns if the job has published images that need a login, and some addon
// has none. Quay makes a new repository private, and a push to it succeeds.
//
// pullers is called only if such an image is found.
func (j *Job) WarnIfPrivate(ctx context.Context, pullers func() []Puller) {
	private := j.privateRepositories(ctx)
	if len(private) == 0 {
		return
	}

	found := pullers()
	if len(found) == 0 {
		return
	}

	var names []string
	for _, puller := range found {
		names = append(names, puller.Name)
	}

	j.report(found[0].Origin.Warnf(bundles.RulePrivate, "pullSecretName",
		"%s cannot be pulled anonymously, and no pull secret is set for %s, so clusters cannot install this; "+
			"make each repository public, or set pullSecretName",
		words.Join(private, "and"), strings.Join(names, ", ")))
}

// privateRepositories asks about one published image of each repository.
func (j *Job) privateRepositories(ctx context.Context) []string {
	var asked, private []string

	// The index is the last image, and is named first.
	for _, image := range slices.Backward(j.Images) {
		tag, err := name.NewTag(image.Reference)
		isPublished := image.State == Pushed || image.State == AlreadyPublished
		if err != nil || !isPublished || slices.Contains(asked, tag.Repository.Name()) {
			continue
		}
		asked = append(asked, tag.Repository.Name())

		if j.Registry.IsPrivate(ctx, tag) {
			private = append(private, tag.Repository.Name())
		}
	}

	return private
}
