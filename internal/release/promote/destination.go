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

const imageSetsDir = "addonimagesets"

// tree is the files of one revision.
type tree interface {
	readFile(ctx context.Context, name string) ([]byte, error)
	readDir(ctx context.Context, folder string) ([]gitlab.Entry, error)
}

// remote is a commit on the server. Reading one commit throughout keeps a
// proposal consistent while the branch moves.
type remote struct {
	client *gitlab.Client
	commit string
}

func (r remote) readFile(ctx context.Context, name string) ([]byte, error) {
	return r.client.ReadFile(ctx, r.commit, name)
}

func (r remote) readDir(ctx context.Context, folder string) ([]gitlab.Entry, error) {
	return r.client.ReadDir(ctx, r.commit, folder)
}

// destination is the addons that a promotion may change.
type destination struct {
	tree
	addonsDir string
	folders   map[string][]gitlab.Entry
}

func newDestination(files tree, addonsDir string) destination {
	return destination{files, path.Clean(addonsDir), map[string][]gitlab.Entry{}}
}

// consumer is an addon, in one environment, that an index feeds.
type consumer struct {
	id, folder string
	// path and file are those of its addon.yaml.
	path string
	file []byte
	// usesImageSets is decided by the presence of addonImageSetVersion.
	usesImageSets bool
	indexImage    string
	imageSetsDir  string
}

// list returns a folder's entries. It refuses to look through a symbolic link:
// GitLab does not follow them, and what they share is not one addon's to change.
func (d *destination) list(ctx context.Context, folder string) ([]gitlab.Entry, error) {
	if entries, ok := d.folders[folder]; ok {
		return entries, nil
	}
	if folder != "." {
		if exists, err := d.exists(ctx, folder); !exists {
			return nil, err
		}
	}
	entries, err := d.readDir(ctx, folder)
	if err == nil {
		d.folders[folder] = entries
	}
	return entries, err
}

func (d *destination) exists(ctx context.Context, name string) (bool, error) {
	entries, err := d.list(ctx, path.Dir(name))
	i := slices.IndexFunc(entries, func(e gitlab.Entry) bool { return e.Name == path.Base(name) })
	if i >= 0 && entries[i].IsLink {
		return false, unfit("%s is a symbolic link, which a promotion does not follow; replace it with a copy", name)
	}
	return i >= 0, err
}

// unfitError is a fault in the destination that concerns one addon only.
type unfitError struct{ error }

func unfit(format string, args ...any) error { return unfitError{fmt.Errorf(format, args...)} }

// find looks for an addon by its id, which is usually its folder's name.
func (d *destination) find(ctx context.Context, id, environment string) (consumer, error) {
	entries, err := d.list(ctx, d.addonsDir)
	if err != nil {
		return consumer{}, err
	}
	var folders []string
	for _, entry := range entries {
		if entry.Name == id {
			folders = slices.Insert(folders, 0, id)
		} else if entry.IsFolder {
			folders = append(folders, entry.Name)
		}
	}
	for _, folder := range folders {
		c, err := d.read(ctx, folder, environment)
		if errors.As(err, new(unfitError)) && folder != id {
			continue
		}
		if err != nil || c.id == id {
			return c, err
		}
	}
	return consumer{}, unfit("no addon in %s of the destination has this id and environment; add its addon.yaml, or take it out of config.yaml", d.addonsDir)
}

// read returns a consumer without an id if the folder lacks the environment.
func (d *destination) read(ctx context.Context, folder, environment string) (consumer, error) {
	c := consumer{
		folder:       folder,
		path:         path.Join(d.addonsDir, folder, "metadata", environment, "addon.yaml"),
		imageSetsDir: path.Join(d.addonsDir, folder, imageSetsDir, environment),
	}
	exists, err := d.exists(ctx, c.path)
	if !exists {
		return c, err
	}
	if c.file, err = d.readFile(ctx, c.path); err != nil {
		return c, err
	}
	root, findings := yamlfile.ParseOne(c.path, c.file)
	if root == nil {
		return c, unfit("%s", findings[0])
	}
	c.id, c.indexImage = text(root, "id"), text(root, indexImageKey)
	c.usesImageSets = yamlfile.Get(root, "addonImageSetVersion") != nil
	return c, nil
}

// released looks for the imageset of a version, and returns its path and index.
// An imageset's version is that of its name field, whatever the file is called;
// a file that is named for the version counts too, so as not to be overwritten.
func (d *destination) released(ctx context.Context, c consumer, version string) (file, indexImage string, err error) {
	entries, err := d.list(ctx, c.imageSetsDir)
	if err != nil {
		return "", "", err
	}
	// The newest are the likeliest.
	for _, entry := range slices.Backward(entries) {
		if entry.IsFolder {
			continue
		}
		file = path.Join(c.imageSetsDir, entry.Name)
		content, err := d.readFile(ctx, file)
		if err != nil {
			return "", "", err
		}
		root, _ := yamlfile.ParseOne(file, content)
		if strings.HasSuffix(text(root, "name"), ".v"+version) || strings.HasSuffix(entry.Name, ".v"+version+".yaml") {
			return file, text(root, indexImageKey), nil
		}
	}
	return "", "", nil
}

func text(mapping *yaml.Node, key string) string {
	if value := yamlfile.Get(mapping, key); value != nil {
		return value.Value
	}
	return ""
}
