package addon

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"scoper/internal/format/yamlfile"
	"scoper/internal/memo"
	"scoper/internal/snapshot"
)

// Repository reads the addons of one revision, each once and only when asked.
// It is safe for concurrent use; what it returns is shared and must not be changed.
type Repository struct {
	files *snapshot.Snapshot
	dir   string

	twin         *Repository
	same         func(folder string) bool
	environments memo.Map[string, []string]
	addons       memo.Map[[2]string, *Addon]
	feeds        memo.Map[string, *Feed]
}

// NewRepository returns the addons below dir.
func NewRepository(files *snapshot.Snapshot, dir string) *Repository {
	return &Repository{files: files, dir: dir}
}

// Borrow makes r take from twin the folders that are the same in both. Call it first.
func (r *Repository) Borrow(twin *Repository, same func(folder string) bool) {
	r.twin, r.same = twin, same
}

// Path joins an addon's folder and the names below it to a path from the root.
func (r *Repository) Path(folder string, below ...string) string {
	return path.Join(r.dir, folder, path.Join(below...))
}

// FolderOf returns the addon folder that holds or is the given path, or "".
func (r *Repository) FolderOf(name string) string {
	if name == r.dir || !snapshot.Within(name, r.dir) {
		return ""
	}
	folder, _, _ := strings.Cut(strings.TrimPrefix(name, r.dir+"/"), "/")
	if isHidden(folder) {
		return ""
	}
	return folder
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// Folders lists the addon folders, with what may be one but cannot be read.
func (r *Repository) Folders() []string {
	folders, _ := r.subfolders(r.dir)
	return folders
}

func (r *Repository) subfolders(dir string) ([]string, error) {
	entries, err := r.files.ReadDir(dir)
	var names []string
	for _, e := range entries {
		if !e.Type().IsRegular() && !isHidden(e.Name()) {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// Environments lists those in which a folder has an addon.yaml, or something
// that was meant as one. It reads no file.
func (r *Repository) Environments(folder string) []string {
	if r.twin != nil && r.same(folder) {
		return r.twin.Environments(folder)
	}
	environments, _ := r.environments.Get(folder, func() ([]string, error) { return r.listEnvironments(folder), nil })
	return environments
}

func (r *Repository) listEnvironments(folder string) []string {
	names, _ := r.subfolders(r.Path(folder, "metadata"))
	var environments []string
	for _, name := range names {
		if r.metadataPath(folder, name) != "" {
			environments = append(environments, name)
		}
	}
	return environments
}

// Obstacle returns what hides a folder's environments, such as a broken link, or nil.
func (r *Repository) Obstacle(folder string) *File {
	for _, dir := range []string{r.Path(folder), r.Path(folder, "metadata")} {
		if _, err := r.files.Stat(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return new(unreadable(dir, err))
		}
	}
	return nil
}

// metadataPath also finds a misspelt addon.yaml, which must not pass for a removed addon.
func (r *Repository) metadataPath(folder, environment string) string {
	dir := r.Path(folder, "metadata", environment)
	if _, err := r.files.Stat(dir + "/" + metadataFile); !errors.Is(err, fs.ErrNotExist) {
		return dir + "/" + metadataFile
	}
	entries, _ := r.files.ReadDir(dir)
	for _, e := range entries {
		if strings.EqualFold(e.Name(), metadataFile) || strings.EqualFold(e.Name(), "addon.yml") {
			return dir + "/" + e.Name()
		}
	}
	return ""
}

// MayMention reports, without parsing, whether a folder could have or require
// one of the ids in one of the environments.
func (r *Repository) MayMention(folder string, environments, ids []string) bool {
	var paths []string
	for _, environment := range r.Environments(folder) {
		if !slices.Contains(environments, environment) {
			continue
		}
		paths = append(paths, r.metadataPath(folder, environment))
		dir := r.Path(folder, imagesetsDir, environment)
		entries, _ := r.files.ReadDir(dir)
		for _, e := range entries {
			paths = append(paths, dir+"/"+e.Name())
		}
	}
	return slices.Contains(ids, folder) || r.files.AnyFile(paths, func(content []byte) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return yamlfile.MayContain(content, id) })
	})
}

// Load returns a folder's addon in one of its Environments.
func (r *Repository) Load(folder, environment string) *Addon {
	if r.twin != nil && r.same(folder) {
		return r.twin.Load(folder, environment)
	}
	a, _ := r.addons.Get([2]string{folder, environment}, func() (*Addon, error) { return r.load(folder, environment), nil })
	return a
}
