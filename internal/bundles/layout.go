package bundles

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"scoper/internal/format/yamlfile"
)

// Names with a meaning inside an addon's folder.
const (
	MainDir     = "main"
	FlatDir     = "bundles"
	PackageDir  = "package"
	CIFile      = "ci.yaml"
	VersionFile = "VERSION"
)

// The two folders of a registry+v1 bundle.
const (
	ManifestsDir = "manifests"
	MetadataDir  = "metadata"
)

// Layout is where one addon keeps its bundles. An addon may have both
// registry+v1 and flat bundles. Paths are those of the file system that
// Discover was given, in name order.
type Layout struct {
	// Operators hold the registry+v1 bundles, which share the addon's index.
	Operators []Operator
	// Flat lists the folders bundles/<version>.
	Flat []string
	// Problems are the folders that could not be listed, and may hide bundles.
	Problems yamlfile.Problems
}

// Operator is a folder that holds one folder for each version of an operator.
type Operator struct {
	// Name is MainDir, a dependency's folder, or "" for the versions that an
	// operator catalog keeps directly in the addon's folder.
	Name string
	// Bundles lists the version folders.
	Bundles []string
}

// Bundles lists the version folders of every operator.
func (l Layout) Bundles() []string {
	var all []string
	for _, operator := range l.Operators {
		all = append(all, operator.Bundles...)
	}
	return all
}

// IsOperatorCatalog reports whether the folder is laid out as an operator of an OLM monorepo
// is, with its versions directly inside. It may have none yet.
func (l Layout) IsOperatorCatalog() bool {
	isMain := func(o Operator) bool { return o.Name == MainDir }
	if len(l.Flat) > 0 || slices.ContainsFunc(l.Operators, isMain) {
		return false
	}
	return len(l.Operators) == 0 || l.Operators[0].Name == ""
}

// Main lists the version folders of main/.
func (l Layout) Main() []string {
	for _, operator := range l.Operators {
		if operator.Name == MainDir {
			return operator.Bundles
		}
	}
	return nil
}

// Newest returns the folder with the greatest version, or "" if there is none.
func (o Operator) Newest() string {
	newest := ""
	for _, dir := range o.Bundles {
		if newest == "" || CompareVersions(path.Base(dir), path.Base(newest)) > 0 {
			newest = dir
		}
	}
	return newest
}

// Discover lists the bundles in the folder of an addon, which need not exist.
// It reads no file. A folder that looks meant as a bundle counts as one, so
// that its problems are reported rather than ignored.
func Discover(fsys fs.FS, addonDir string) Layout {
	lister := folderLister{fsys: fsys}
	neverBundles := []string{MetadataDir, "addonimagesets", PackageDir}

	var layout Layout
	var topLevelBundles []string
	for _, dir := range lister.subfolders(addonDir, neverBundles...) {
		name := path.Base(dir)
		switch {
		case name == FlatDir:
			layout.Flat = lister.subfolders(dir)
		case name == MainDir:
			// Every folder in main/ counts as a bundle, whatever it holds.
			versions := lister.subfolders(dir)
			layout.Operators = append(layout.Operators, Operator{Name: name, Bundles: versions})
		case lister.looksLikeBundle(dir):
			topLevelBundles = append(topLevelBundles, dir)
		default:
			if versions := lister.bundlesIn(dir); len(versions) > 0 {
				layout.Operators = append(layout.Operators, Operator{Name: name, Bundles: versions})
			}
		}
	}

	if len(topLevelBundles) > 0 {
		layout.Operators = slices.Insert(layout.Operators, 0, Operator{Bundles: topLevelBundles})
	}
	layout.Problems = lister.problems
	return layout
}

// folderLister lists folders, and collects a problem for each that it cannot read.
type folderLister struct {
	fsys     fs.FS
	problems yamlfile.Problems
}

// bundlesIn returns the folders in dir that look like bundles.
func (l *folderLister) bundlesIn(dir string) []string {
	return slices.DeleteFunc(l.subfolders(dir), func(folder string) bool {
		return !l.looksLikeBundle(folder)
	})
}

// looksLikeBundle reports whether dir is named as a version, or holds manifests/.
func (l *folderLister) looksLikeBundle(dir string) bool {
	if isVersion(path.Base(dir)) {
		return true
	}

	info, err := fs.Stat(l.fsys, path.Join(dir, ManifestsDir))
	return err == nil && info.IsDir()
}

// subfolders returns the paths of the folders in dir, and of the links to
// folders. It leaves out hidden and ignored names, and those in except.
func (l *folderLister) subfolders(dir string, except ...string) []string {
	entries, err := fs.ReadDir(l.fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.problems = append(l.problems, Unreadable(dir, err))
	}

	var folders []string
	for _, entry := range entries {
		name := entry.Name()
		if isHidden(name) || Ignored(name) || slices.Contains(except, name) {
			continue
		}
		if l.isFolder(dir, entry) {
			folders = append(folders, path.Join(dir, name))
		}
	}
	return folders
}

// isFolder reports whether an entry of parent is a folder or a link to one. A
// broken link and a submodule are problems, since either may hide bundles.
func (l *folderLister) isFolder(parent string, entry fs.DirEntry) bool {
	if entry.IsDir() {
		return true
	}
	if entry.Type().IsRegular() {
		return false
	}

	link := path.Join(parent, entry.Name())
	info, err := fs.Stat(l.fsys, link)
	if err == nil && info.Mode()&fs.ModeIrregular != 0 {
		// This is a submodule. Reading it gives the error that says so.
		_, err = fs.ReadFile(l.fsys, link)
	}
	if err != nil {
		l.problems = append(l.problems, Unreadable(link, err))
		return false
	}
	return info.IsDir()
}
