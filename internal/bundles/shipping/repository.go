package shipping

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"scoper/internal/format/versions"
	"scoper/internal/snapshot"
)

// CatalogsDir lies beside the addons directory, and holds the committed catalogs.
const CatalogsDir = "catalogs"

// Repository is what all the operators of one revision share.
type Repository struct {
	files     *snapshot.Snapshot
	addonsDir string
	// Dir is the path of catalogs/.
	Dir string
	// Versions are those that an operator without templates ships to, oldest first.
	Versions []versions.OpenShift
	// committed lists the versions that have a committed catalog, by operator, oldest first.
	committed map[string][]versions.OpenShift
	// isObscured says that a folder cannot be listed, and so may hide any operator's catalog.
	isObscured bool
}

// Open lists catalogs/, and reads no file. configured is openshiftVersions; if that is nil,
// the folders in catalogs/ take its place.
func Open(files *snapshot.Snapshot, addonsDir string, configured []versions.OpenShift) *Repository {
	r := &Repository{
		files:     files,
		addonsDir: addonsDir,
		Dir:       path.Join(path.Dir(addonsDir), CatalogsDir),
		committed: map[string][]versions.OpenShift{},
	}

	var found []versions.OpenShift
	for _, name := range r.subfolders(r.Dir) {
		version, err := versions.ParseOpenShift(name)
		if err == nil && name == version.String() {
			found = append(found, version)
		}
	}
	found = sortedVersions(found)

	for _, version := range found {
		for _, operator := range r.subfolders(path.Join(r.Dir, version.String())) {
			r.committed[operator] = append(r.committed[operator], version)
		}
	}

	r.Versions = found
	if configured != nil {
		r.Versions = sortedVersions(configured)
	}

	return r
}

// subfolders lists the names in dir that are not hidden and may be folders, as a link may.
func (r *Repository) subfolders(dir string) []string {
	entries, err := r.files.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.isObscured = true
	}

	var names []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}

	return names
}

// sortedVersions returns each version once, oldest first.
func sortedVersions(all []versions.OpenShift) []versions.OpenShift {
	return slices.Compact(slices.SortedFunc(slices.Values(all), versions.OpenShift.Compare))
}

// CommittedOperators names the operators that have a committed catalog, in order.
func (r *Repository) CommittedOperators() []string { return slices.Sorted(maps.Keys(r.committed)) }

// committedFolder has no files if the operator has no committed catalog for the version.
func (r *Repository) committedFolder(operator string, version versions.OpenShift) snapshot.Folder {
	return r.files.Folder(path.Join(r.Dir, version.String(), operator), nil)
}

// CommittedFiles lists the paths of the files in an operator's committed catalogs.
func (r *Repository) CommittedFiles(operator string) []string {
	var paths []string
	for _, version := range r.committed[operator] {
		folder := r.committedFolder(operator, version)
		for _, file := range folder.Files {
			paths = append(paths, path.Join(folder.Path, file.Name))
		}
	}

	return paths
}

// AnyMayDiffer reports whether the catalogs of any operator may differ between two revisions,
// and not only those of ChangedOperators.
func AnyMayDiffer(base, head *Repository) bool {
	return base.isObscured || head.isObscured || !slices.Equal(base.Versions, head.Versions)
}

// ChangedOperators names the operators whose committed catalogs differ between two revisions.
func ChangedOperators(base, head *Repository) []string {
	either := slices.Concat(base.CommittedOperators(), head.CommittedOperators())
	slices.Sort(either)

	return slices.DeleteFunc(slices.Compact(either), func(operator string) bool {
		isSame := func(before, after versions.OpenShift) bool {
			return before == after &&
				slices.Equal(base.committedFolder(operator, before).Files, head.committedFolder(operator, after).Files)
		}

		return slices.EqualFunc(base.committed[operator], head.committed[operator], isSame)
	})
}

// FirstFileOf returns a file in the folder of a version, or "" if it has none. By that a
// plan explains what the folder brings about.
func (r *Repository) FirstFileOf(version versions.OpenShift) string {
	first := ""
	_ = fs.WalkDir(r.files, path.Join(r.Dir, version.String()), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		first = name

		return fs.SkipAll
	})

	return first
}
