package bump

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"scoper/internal/client/oci"
	"scoper/internal/format/yamledit"
)

// imagePattern matches a word that may be an image, and captures its repository, tag and digest.
var imagePattern = regexp.MustCompile(`^((?:[\w.-]+(?::[0-9]+)?)?(?:/[\w.-]+)*)(?::(\w[\w.-]*))?(?:@(sha256:[0-9a-f]+))?$`)

// imageWord matches the words of a value, such as the two in --image=quay.io/example/cedar:v1.
var imageWord = regexp.MustCompile(`[\w.:/@-]+`)

// image is a reference with a tag, a digest or both.
type image struct {
	text       string
	repository string
	tag        string
	digest     string
}

// parseImage reports false for a word of a value that is no image.
func parseImage(word string, value yamledit.Value) (image, bool) {
	match := imagePattern.FindStringSubmatch(word)
	if match == nil {
		return image{}, false
	}

	found := image{text: word, repository: match[1], tag: match[2], digest: match[3]}
	// Without a registry, only its field tells an image from text such as host:8080.
	isImageField := value.Key() == "image" || value.Key() == "containerImage"
	return found, found.tag+found.digest != "" && (isImageField || strings.Contains(found.repository, "/"))
}

func findImages(value yamledit.Value) []image {
	if !strings.Contains(value.Text, ":") {
		return nil
	}

	var images []image
	for _, word := range imageWord.FindAllString(value.Text, -1) {
		if found, ok := parseImage(word, value); ok {
			images = append(images, found)
		}
	}
	return images
}

// shippedValues lists the values of a file that may give an image to a cluster. That
// leaves out CRDs and descriptions, whose images are examples.
func shippedValues(f *file) []yamledit.Value {
	if f.yaml == nil || f.yaml.Get("kind") == "" || f.isKind(crdKind) || f.isKind("Configuration") {
		return nil
	}

	return slices.DeleteFunc(f.yaml.Values(), func(value yamledit.Value) bool {
		return value.Key() == "description" || strings.HasSuffix(value.Key(), "examples")
	})
}

// isLongText reports whether a value has several lines. Such a one is never edited.
func isLongText(value yamledit.Value) bool {
	return strings.Contains(strings.TrimSpace(value.Text), "\n")
}

func imagesIn(files []*file) []image {
	var images []image
	for _, file := range files {
		for _, value := range slices.DeleteFunc(shippedValues(file), isLongText) {
			images = append(images, findImages(value)...)
		}
	}
	return images
}

// operatorImages returns the images that are surely the operator's: that of the
// annotation containerImage, and those that are named after it. Failing these, it is
// that of the CSV's first container that is no proxy.
func (d *draft) operatorImages() []image {
	stem := strings.TrimRight(strings.TrimSuffix(nameStem(d.old), "v"), ".-")
	stem = strings.TrimSuffix(stem, "-operator")

	var sure, containers []image
	for _, value := range d.csv.Values() {
		for _, found := range findImages(value) {
			if value.Key() == "containerImage" || strings.Contains(found.repository, stem) {
				sure = append(sure, found)
			}

			isContainer := value.Key() == "image" && slices.Contains(value.Path, "containers")
			if isContainer && !strings.HasSuffix(found.repository, "-proxy") {
				containers = append(containers, found)
			}
		}
	}

	if len(sure) > 0 {
		return sure
	}
	return containers[:min(1, len(containers))]
}

// ownImages returns a test for the images that are released with the operator, as
// opposed to those whose tag is its version by chance.
func (d *draft) ownImages() func(image) bool {
	operators := d.operatorImages()

	return func(candidate image) bool {
		// The release before shows best whether an image follows the version.
		for _, older := range d.olderImages {
			if older.repository == candidate.repository && mentionsVersion(older.tag, asTag(d.older.Version)) {
				return true
			}
		}
		if slices.Contains(d.olderImages, candidate) {
			return false
		}

		return slices.ContainsFunc(operators, func(own image) bool {
			return path.Dir(own.repository) == path.Dir(candidate.repository)
		})
	}
}

// withMovedImages returns a value's text with the new version in the tags of the
// operator's own images. One with a digest stays whole, since a new tag would not
// change what is pulled.
func (d *draft) withMovedImages(value yamledit.Value, isOwn func(image) bool) string {
	return imageWord.ReplaceAllStringFunc(value.Text, func(word string) string {
		found, isImage := parseImage(word, value)
		if !isImage || found.digest != "" || !isOwn(found) {
			return word
		}
		return found.repository + ":" + replaceVersion(found.tag, asTag(d.old.Version), asTag(d.version))
	})
}

// newImages lists the images of the draft that the old bundle does not name.
func (d *draft) newImages() []string {
	var names []string
	for _, found := range imagesIn(d.files) {
		if slices.Contains(d.oldImages, found) {
			continue
		}

		if strings.HasPrefix(found.text, "/") {
			d.notes = append(d.notes, fmt.Sprintf("A template gives the registry of …%s, so it is not looked up.", found.text))
			continue
		}
		names = append(names, found.text)
	}
	return names
}

// LookUp asks the registries for images, and returns the answer for each that was not found.
func LookUp(ctx context.Context, registries *oci.Client, images []string) []oci.Answer {
	var failures []oci.Answer
	for _, image := range images {
		reference, err := name.ParseReference(image)
		if err != nil {
			failures = append(failures, oci.Answer{Status: oci.NotFound, Err: fmt.Errorf("%q is not the name of an image", image)})
			continue
		}

		if answer := registries.Lookup(ctx, reference); answer.Status != oci.Found {
			failures = append(failures, answer)
		}
	}
	return failures
}
