package checks

import (
	"errors"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/addon"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "image-reference", judge: imageReferences,
		Summary: "Every image is a valid reference; a test harness or index without a registry warns"})
}

func parseImage(text string) (name.Reference, error) {
	if strings.Contains(text, "://") {
		return nil, errors.New("an image reference has no scheme")
	}
	return name.ParseReference(text)
}

func imageReferences(a *audit) {
	qualifiedImage(a, a.Addon.File, "testHarness", a.meta.TestHarness)
	qualifiedImage(a, a.Addon.File, indexField, a.meta.IndexImage)
	if a.Addon.Legacy && a.has("quayRepo") {
		if _, err := name.NewRepository(a.meta.QuayRepo); err != nil || strings.Contains(a.meta.QuayRepo, "://") {
			a.fault(a.Addon.Origin, "quayRepo", "quayRepo is %s, which is not a repository; write registry/path in lower case, with no tag", yamlfile.Quote(a.meta.QuayRepo))
		}
	}
	for _, l := range a.layers() {
		for i, source := range l.AdditionalCatalogSources {
			validImage(a, l.File, item("additionalCatalogSources", i, "image"), source.Image)
		}
		if set := l.imageset; set != nil {
			qualifiedImage(a, l.File, indexField, set.IndexImage)
			validImage(a, l.File, "packageImage", set.PackageImage)
			for i, image := range set.RelatedImages {
				validImage(a, l.File, yamlfile.Item("relatedImages", i), image)
			}
		}
	}
}

// validImage returns nil for a field that is faulty or not set.
func validImage(a *audit, file addon.File, field, text string) name.Reference {
	if !a.sound(file, field) || text == "" {
		return nil
	}
	image, err := parseImage(text)
	if err != nil {
		a.fault(file.Origin, field, "%s is %s, which is not an image reference; write registry/path:tag or registry/path@sha256:<64 hex digits>, with the path in lower case",
			field, yamlfile.Quote(text))
		return nil
	}
	return image
}

func qualifiedImage(a *audit, file addon.File, field, text string) {
	image := validImage(a, file, field, text)
	if image != nil && image.Context().RegistryStr() == name.DefaultRegistry && !strings.Contains(text, "docker.io/") {
		a.warn(file.Origin, field, "%s %s names no registry, and so stands for an image on Docker Hub; begin it with the registry", field, text)
	}
}
