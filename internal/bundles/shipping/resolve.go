package shipping

import (
	"bytes"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/bundles"
	"scoper/internal/format/versions"
	"scoper/internal/snapshot"
)

// resolve finds the bundle of an image in the repository: in a folder if it can, else in a
// committed catalog that has it in the form that the version needs.
func (o *Operator) resolve(image string, version versions.OpenShift) bundles.TemplateImage {
	if folder := o.folderOf(image); folder != "" {
		return bundles.TemplateImage{Image: image, Folder: folder}
	}

	candidates := slices.Concat([]versions.OpenShift{version}, o.committedVersions())
	for _, candidate := range candidates {
		if bundles.EmbedsManifests(candidate) != bundles.EmbedsManifests(version) {
			continue
		}
		if entry, found := o.entryOf(image, candidate); found {
			return bundles.TemplateImage{Image: image, Entry: entry.object}
		}
	}

	return bundles.TemplateImage{Image: image}
}

// folderOf returns the folder that an image was built from, or "". A digest cannot be
// computed again, so it is known only by the name that a committed catalog gives it.
func (o *Operator) folderOf(image string) string {
	repositoryAndTag, _, isPinned := strings.Cut(image, "@")

	if isPinned {
		if name := o.committedName(image); name != "" {
			return o.folderNamed(name)
		}
	}

	if folder := o.folderTagged(repositoryAndTag); folder != "" {
		return folder
	}

	return o.folderNamed(o.committedName(image))
}

// folderTagged returns the folder whose name is the image's tag, or whose image scoper names so.
func (o *Operator) folderTagged(image string) string {
	_, tag, hasTag := strings.Cut(path.Base(image), ":")
	if !hasTag {
		return ""
	}

	for _, bundle := range o.index().Bundles {
		// A tag cannot hold a +.
		name := strings.ReplaceAll(path.Base(bundle.Folder()), "+", "_")
		if tag == name || isImageOf(bundle, image) {
			return bundle.Folder()
		}
	}

	return ""
}

// isImageOf looks at the repository first, which saves hashing the bundle for its tag.
func isImageOf(bundle bundles.Bundle, image string) bool {
	return strings.HasPrefix(image, bundle.Repository+":") && image == bundle.Image()
}

// committedName returns the name of the bundle that a committed catalog has for an image, or "".
func (o *Operator) committedName(image string) string {
	// The newer catalogs embed no manifests, and are by far the quicker to read.
	for _, version := range slices.Backward(o.committedVersions()) {
		if entry, found := o.entryOf(image, version); found {
			return entry.name
		}
	}

	return ""
}

// folderNamed returns the folder of the bundle whose CSV has a name, or "".
func (o *Operator) folderNamed(name string) string {
	if name == "" {
		return ""
	}

	// Nearly always the folder is named after the version, which saves reading the other CSVs.
	isLikely := func(folder string) bool { return strings.HasSuffix(name, path.Base(folder)) }

	for _, bundle := range slices.Concat(o.bundlesWhere(isLikely), o.index().Bundles) {
		if o.csvName(bundle) == name {
			return bundle.Folder()
		}
	}

	return ""
}

func (o *Operator) csvName(bundle bundles.Bundle) string {
	name, _ := o.csvNames.Get(bundle.Folder(), func() (string, error) { return bundle.CSVName(), nil })

	return name
}

// committedEntry is an olm.bundle object of a committed catalog.
type committedEntry struct {
	name   string
	object json.RawMessage
}

// entryOf returns the bundle that a committed catalog has for an image. It parses only a
// catalog that mentions the image, since one may have many megabytes.
func (o *Operator) entryOf(image string, version versions.OpenShift) (committedEntry, bool) {
	folder := o.repository.committedFolder(o.name, version)

	mentionsImage := func(file snapshot.File) bool { return slices.Contains(o.imagesIn(folder, file), image) }
	if !slices.ContainsFunc(folder.Files, mentionsImage) {
		return committedEntry{}, false
	}

	entry, found := o.entriesOf(version)[image]

	return entry, found
}

// imagesIn returns those images of the operator's templates whose text a file holds.
func (o *Operator) imagesIn(folder snapshot.Folder, file snapshot.File) []string {
	images, _ := o.mentions.Get(file.ID, func() ([]string, error) {
		data, err := folder.ReadFile(file.Name)

		return slices.DeleteFunc(o.listedImages(), func(image string) bool { return !bytes.Contains(data, []byte(image)) }), err
	})

	return images
}

// entriesOf returns the bundles of a committed catalog by image, as far as it can be read.
// That catalog's own target reports the rest.
func (o *Operator) entriesOf(version versions.OpenShift) map[string]committedEntry {
	entries, _ := o.entries.Get(version, func() (map[string]committedEntry, error) {
		entries := map[string]committedEntry{}

		collect := func(_ string, object *declcfg.Meta, err error) error {
			var bundle struct{ Image string }
			if err == nil && object.Schema == declcfg.SchemaBundle && json.Unmarshal(object.Blob, &bundle) == nil {
				entries[bundle.Image] = committedEntry{name: object.Name, object: object.Blob}
			}

			return nil
		}

		folder := o.repository.committedFolder(o.name, version)
		err := declcfg.WalkMetasFS(context.Background(), folder, collect, declcfg.WithConcurrency(1))

		return entries, err
	})

	return entries
}
