package promote

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/client/gitlab"
	"scoper/internal/format/yamlfile"
)

// imageSetsFolder is the folder of an addon that holds its imagesets, by environment.
const imageSetsFolder = "addonimagesets"

// destination is the addons that a promotion may change.
type destination struct {
	files     tree
	addonsDir string
	// listings caches the entries of the folders that have been listed.
	listings map[string][]gitlab.Entry
}

func newDestination(files tree, addonsDir string) *destination {
	return &destination{
		files:     files,
		addonsDir: path.Clean(addonsDir),
		listings:  map[string][]gitlab.Entry{},
	}
}

// consumer is an addon of the destination, in one environment, that uses the index.
type consumer struct {
	id string
	// folder is the name of the addon's folder, which may differ from its id.
	folder       string
	imageSetsDir string

	// metadataPath is the path of its addon.yaml, and metadata is the content.
	metadataPath string
	metadata     []byte
	// usesImageSets says that the addon.yaml has the key addonImageSetVersion.
	usesImageSets bool
	// indexImage is the value in the addon.yaml, if there is one.
	indexImage string
}

// imageSet is an imageset file of the destination.
type imageSet struct {
	path       string
	indexImage string
}

// addonError is a problem in the destination that concerns one addon only. It
// does not keep the release from the others.
type addonError struct {
	error
}

func addonErrorf(format string, args ...any) error {
	return addonError{error: fmt.Errorf(format, args...)}
}

// findAddon returns the addon that has an id in an environment. It is an
// addonError if there is none.
func (d *destination) findAddon(ctx context.Context, id, environment string) (consumer, error) {
	folders, err := d.candidateFolders(ctx, id)
	if err != nil {
		return consumer{}, err
	}

	for _, folder := range folders {
		addon, err := d.readAddon(ctx, folder, environment)
		// A broken folder of another name is probably another addon's problem.
		brokenAddon := errors.As(err, new(addonError))
		if brokenAddon && folder != id {
			continue
		}
		if err != nil {
			return consumer{}, err
		}
		if addon.id == id {
			return addon, nil
		}
	}
	return consumer{}, addonErrorf("no addon in %s of the destination has this id and environment; "+
		"add its addon.yaml, or take it out of config.yaml", d.addonsDir)
}

// candidateFolders returns the names of all the addons' folders. The one that is
// named like the id comes first, since it is usually the right one.
func (d *destination) candidateFolders(ctx context.Context, id string) ([]string, error) {
	entries, err := d.list(ctx, d.addonsDir)
	if err != nil {
		return nil, err
	}

	var folders []string
	for _, entry := range entries {
		if entry.Name == id {
			folders = slices.Insert(folders, 0, id)
		} else if entry.IsFolder {
			folders = append(folders, entry.Name)
		}
	}
	return folders, nil
}

// readAddon reads the addon.yaml that a folder has for an environment. If there
// is none, the result has no id.
func (d *destination) readAddon(ctx context.Context, folder, environment string) (consumer, error) {
	addon := consumer{
		folder:       folder,
		imageSetsDir: path.Join(d.addonsDir, folder, imageSetsFolder, environment),
		metadataPath: path.Join(d.addonsDir, folder, "metadata", environment, "addon.yaml"),
	}

	entry, err := d.find(ctx, addon.metadataPath)
	if err != nil {
		return consumer{}, err
	}
	if entry.Name == "" || entry.IsFolder {
		return addon, nil
	}

	addon.metadata, err = d.files.readFile(ctx, addon.metadataPath)
	if err != nil {
		return consumer{}, err
	}
	root, findings := yamlfile.ParseOne(addon.metadataPath, addon.metadata)
	if root == nil {
		return consumer{}, addonErrorf("%s", findings[0])
	}

	addon.id = scalarAt(root, "id")
	addon.indexImage = scalarAt(root, indexImageKey)
	addon.usesImageSets = yamlfile.Get(root, pinKey) != nil
	return addon, nil
}

// findImageSet returns an addon's imageset of a version, or a zero one if it has none.
// An imageset's version is that of its name field, whatever the file is called.
// A file that is named for the version counts too, so that it is not overwritten.
func (d *destination) findImageSet(
	ctx context.Context, addon consumer, version string,
) (imageSet, error) {
	entries, err := d.list(ctx, addon.imageSetsDir)
	if err != nil {
		return imageSet{}, err
	}

	// Each file costs a request, and the newest are the likeliest to match.
	for _, entry := range slices.Backward(entries) {
		if entry.IsFolder {
			continue
		}

		file := path.Join(addon.imageSetsDir, entry.Name)
		content, err := d.files.readFile(ctx, file)
		if err != nil {
			return imageSet{}, err
		}
		root, _ := yamlfile.ParseOne(file, content) // a broken file can still match by its name

		nameFieldMatches := strings.HasSuffix(scalarAt(root, "name"), ".v"+version)
		fileNameMatches := strings.HasSuffix(entry.Name, ".v"+version+".yaml")
		if nameFieldMatches || fileNameMatches {
			return imageSet{path: file, indexImage: scalarAt(root, indexImageKey)}, nil
		}
	}
	return imageSet{}, nil
}

// list returns a folder's entries, or none if there is no such folder. It is an
// addonError if the folder, or one above it, is a symbolic link.
func (d *destination) list(ctx context.Context, folder string) ([]gitlab.Entry, error) {
	if entries, ok := d.listings[folder]; ok {
		return entries, nil
	}

	// This lists the parent in turn, and so checks every folder up to the root.
	if folder != "." {
		entry, err := d.find(ctx, folder)
		if err != nil {
			return nil, err
		}
		if !entry.IsFolder {
			return nil, nil
		}
	}

	entries, err := d.files.readDir(ctx, folder)
	if err != nil {
		return nil, err
	}
	d.listings[folder] = entries
	return entries, nil
}

// find returns the entry of a file or folder, or a zero one if there is none. A
// symbolic link anywhere in the path is an addonError: GitLab does not follow links,
// and what they share is not one addon's to change.
func (d *destination) find(ctx context.Context, name string) (gitlab.Entry, error) {
	entries, err := d.list(ctx, path.Dir(name))
	if err != nil {
		return gitlab.Entry{}, err
	}

	for _, entry := range entries {
		if entry.Name != path.Base(name) {
			continue
		}
		if entry.IsLink {
			return gitlab.Entry{}, addonErrorf("%s is a symbolic link, which a promotion does not follow; "+
				"replace it with a copy", name)
		}
		return entry, nil
	}
	return gitlab.Entry{}, nil
}

// scalarAt returns the value of a key as text, or "" if the mapping lacks the key
// or is nil.
func scalarAt(mapping *yaml.Node, key string) string {
	value := yamlfile.Get(mapping, key)
	if value == nil {
		return ""
	}
	return value.Value
}
