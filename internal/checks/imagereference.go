package checks

import (
	"errors"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:    "image-reference",
		Summary: "Every image is a valid reference; a test harness or index without a registry warns",
		check:   checkImageReferences,
	})
}

func checkImageReferences(c *checker) {
	checkImageWithRegistry(c, c.Addon.File, "testHarness", c.metadata.TestHarness)
	checkImageWithRegistry(c, c.Addon.File, indexImageField, c.metadata.IndexImage)
	if c.Addon.HasFlatBundles {
		checkQuayRepo(c)
	}

	for _, file := range c.valuesFiles() {
		for i, source := range file.AdditionalCatalogSources {
			checkImage(c, file.File, itemField("additionalCatalogSources", i, "image"), source.Image)
		}
		if file.imageset != nil {
			checkImagesetImages(c, file.imageset)
		}
	}
}

// checkQuayRepo checks that quayRepo is a repository, to which a tag can be added.
func checkQuayRepo(c *checker) {
	const field = "quayRepo"
	if c.skipIfInvalid(c.Addon.File, field) {
		return
	}

	repository := c.metadata.QuayRepo
	_, err := name.NewRepository(repository)
	if err != nil || hasScheme(repository) {
		c.report(c.Addon.Origin, field,
			"quayRepo is %s, which is not a repository; write registry/path in lower case, with no tag",
			yamlfile.Quote(repository))
	}
}

// checkImagesetImages checks the images that only an imageset has.
func checkImagesetImages(c *checker, imageset *addon.Imageset) {
	checkImageWithRegistry(c, imageset.File, indexImageField, imageset.IndexImage)
	checkImage(c, imageset.File, "packageImage", imageset.PackageImage)
	for i, image := range imageset.RelatedImages {
		checkImage(c, imageset.File, yamlfile.Item("relatedImages", i), image)
	}
}

// checkImage checks that the text of a field is an image reference, and returns
// that. It returns nil if the field is not set or not valid.
func checkImage(c *checker, file addon.File, field, text string) name.Reference {
	if c.skipIfInvalid(file, field) {
		return nil
	}
	if text == "" {
		return nil
	}

	ref, err := parseImage(text)
	if err != nil {
		c.report(file.Origin, field,
			"%s is %s, which is not an image reference; "+
				"write registry/path:tag or registry/path@sha256:<64 hex digits>, with the path in lower case",
			field, yamlfile.Quote(text))
		return nil
	}
	return ref
}

// checkImageWithRegistry is checkImage, and also warns if the reference names no registry.
func checkImageWithRegistry(c *checker, file addon.File, field, text string) {
	ref := checkImage(c, file, field, text)
	if ref == nil {
		return
	}

	isOnDockerHub := ref.Context().RegistryStr() == name.DefaultRegistry
	namesDockerHub := strings.Contains(text, "docker.io/")
	if isOnDockerHub && !namesDockerHub {
		c.warn(file.Origin, field,
			"%s %s names no registry, and so stands for an image on Docker Hub; begin it with the registry",
			field, text)
	}
}

// parseImage is name.ParseReference, except that it refuses every URL.
func parseImage(text string) (name.Reference, error) {
	if hasScheme(text) {
		return nil, errors.New("an image reference has no scheme")
	}
	return name.ParseReference(text)
}

func hasScheme(text string) bool { return strings.Contains(text, "://") }
