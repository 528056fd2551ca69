package addon

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"scoper/internal/format/yamlfile"
	"scoper/internal/memo"
	"scoper/internal/snapshot"
)

// These names have a meaning inside an addon's folder.
const (
	metadataDir    = "metadata"
	metadataFile   = "addon.yaml"
	imagesetsDir   = "addonimagesets"
	flatBundlesDir = "bundles"
)

// Repository reads the addons of one revision, each once and only when asked.
// It is safe for concurrent use. What it returns is shared and must not be changed.
type Repository struct {
	ctx   context.Context
	files *snapshot.Snapshot
	dir   string // the folder that holds the addon folders

	// lender, if it is set, answers for the folders that unchanged accepts. See ReuseUnchanged.
	lender    *Repository
	unchanged func(folder string) bool

	environments memo.Map[string, []string] // by folder
	addons       memo.Map[addonKey, *Addon]
	feeds        memo.Map[string, *Feed] // by folder

	iconSummaries memo.Map[string, iconSummary] // by the fingerprint of the text as written
	iconTexts     memo.Map[string, string]      // by abbreviation
}

type addonKey struct{ folder, environment string }

// NewRepository returns the addons below dir. Once ctx ends, an addon loads as unreadable.
func NewRepository(ctx context.Context, files *snapshot.Snapshot, dir string) *Repository {
	return &Repository{ctx: ctx, files: files, dir: dir}
}

// ReuseUnchanged makes r take from the Repository of another revision the folders that
// are unchanged between the two, so that those are loaded only once. Call it
// before any other method.
func (r *Repository) ReuseUnchanged(lender *Repository, unchanged func(folder string) bool) {
	r.lender = lender
	r.unchanged = unchanged
}

func (r *Repository) isBorrowed(folder string) bool {
	return r.lender != nil && r.unchanged(folder)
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

	relative := strings.TrimPrefix(name, r.dir+"/")
	folder, _, _ := strings.Cut(relative, "/")
	if isHidden(folder) {
		return ""
	}
	return folder
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".")
}

// Folders lists the addon folders, including what may be one but cannot be read.
func (r *Repository) Folders() []string {
	return r.subfolders(r.dir)
}

// subfolders lists the names in dir that are not hidden and may be folders, which
// includes broken links and submodules. It returns nil if dir cannot be listed.
func (r *Repository) subfolders(dir string) []string {
	entries, _ := r.files.ReadDir(dir)

	var names []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !isHidden(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Environments lists the environments in which a folder has an addon.yaml, or
// something that was meant as one. It reads no file.
func (r *Repository) Environments(folder string) []string {
	if r.isBorrowed(folder) {
		return r.lender.Environments(folder)
	}

	environments, _ := r.environments.Get(folder, func() ([]string, error) {
		return r.listEnvironments(folder), nil
	})
	return environments
}

func (r *Repository) listEnvironments(folder string) []string {
	var environments []string
	for _, name := range r.subfolders(r.Path(folder, metadataDir)) {
		if r.metadataPath(folder, name) != "" {
			environments = append(environments, name)
		}
	}
	return environments
}

// Obstacle returns what keeps a folder's environments from being listed, such as
// a broken link, or nil if nothing does.
func (r *Repository) Obstacle(folder string) *File {
	for _, dir := range []string{r.Path(folder), r.Path(folder, metadataDir)} {
		_, err := r.files.Stat(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return new(unreadableFile(dir, err))
		}
	}
	return nil
}

// metadataPath returns the path of a folder's addon.yaml in an environment, or ""
// if there is none. It also finds a misspelled one, which must not be mistaken
// for a removed addon.
func (r *Repository) metadataPath(folder, environment string) string {
	dir := r.Path(folder, metadataDir, environment)
	if r.mayExist(dir + "/" + metadataFile) {
		return dir + "/" + metadataFile
	}

	entries, _ := r.files.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if strings.EqualFold(name, metadataFile) || strings.EqualFold(name, "addon.yml") {
			return dir + "/" + name
		}
	}
	return ""
}

// MayMention returns, without parsing, those of the folders that could have or require
// one of the ids in one of the environments. The folders must be in order.
func (r *Repository) MayMention(folders, environments, ids []string) []string {
	var paths []string
	for _, folder := range folders {
		paths = append(paths, r.metadataAndImagesets(folder, environments)...)
	}
	found := r.foldersMentioning(paths, ids)

	// An addon whose id cannot be read goes by its folder's name.
	for _, id := range ids {
		if _, isFolder := slices.BinarySearch(folders, id); isFolder {
			found = append(found, id)
		}
	}
	return found
}

// MetadataMayMention returns, without parsing, those of the folders whose addon.yaml in
// an environment could hold one of the words.
func (r *Repository) MetadataMayMention(folders []string, environment string, words []string) []string {
	var paths []string
	for _, folder := range folders {
		if slices.Contains(r.Environments(folder), environment) {
			paths = append(paths, r.metadataPath(folder, environment))
		}
	}

	return r.foldersMentioning(paths, words)
}

// foldersMentioning returns the folder of each file that could hold one of the words.
func (r *Repository) foldersMentioning(paths, words []string) []string {
	var found []string
	for _, name := range r.files.FilesWhere(paths, yamlfile.NewSearch(words).MayMatch) {
		found = append(found, r.FolderOf(name))
	}
	return found
}

// metadataAndImagesets lists the paths of a folder's addon.yaml and imagesets in
// those of the environments that it has.
func (r *Repository) metadataAndImagesets(folder string, environments []string) []string {
	var paths []string
	for _, environment := range r.Environments(folder) {
		if !slices.Contains(environments, environment) {
			continue
		}
		paths = append(paths, r.metadataPath(folder, environment))

		dir := r.Path(folder, imagesetsDir, environment)
		entries, _ := r.files.ReadDir(dir)
		for _, entry := range entries {
			paths = append(paths, dir+"/"+entry.Name())
		}
	}
	return paths
}

// Load returns a folder's addon in one of its Environments.
func (r *Repository) Load(folder, environment string) *Addon {
	if r.isBorrowed(folder) {
		return r.lender.Load(folder, environment)
	}

	key := addonKey{folder: folder, environment: environment}
	a, _ := r.addons.Get(key, func() (*Addon, error) {
		return r.load(folder, environment), nil
	})
	return a
}
