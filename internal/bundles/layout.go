// Package bundles finds the OLM bundles of an addon and reads what planning
// needs to know about them. It is cheap to call; the packages below it do the
// heavy work of validating bundles and building catalogs.
package bundles

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Names with a meaning inside an addon's folder.
const (
	MainDir     = "main"
	LegacyDir   = "bundles"
	PackageDir  = "package"
	CIFile      = "ci.yaml"
	VersionFile = "VERSION"
)

// The two folders of a registry+v1 bundle.
const (
	ManifestsDir = "manifests"
	MetadataDir  = "metadata"
)

// Layout is where one addon keeps its bundles. One folder may mix the shapes.
// Paths are those of the file system that Discover was given, in name order.
type Layout struct {
	// Operators hold the registry+v1 bundles, which share the addon's index.
	Operators []Operator
	// Legacy lists the folders bundles/<version>.
	Legacy []string
	// Problems are the folders that could not be listed, and may hide bundles.
	Problems yamlfile.Problems
}

// Operator is a folder of versions.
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

// Main lists the version folders of main/.
func (l Layout) Main() []string {
	for _, operator := range l.Operators {
		if operator.Name == MainDir {
			return operator.Bundles
		}
	}
	return nil
}

// Discover lists the bundles in the folder of an addon, which need not exist.
// It reads no file. A folder that looks meant as a bundle counts as one, so
// that its faults are reported rather than passed over.
func Discover(fsys fs.FS, addonDir string) Layout {
	d := discovery{fsys: fsys}
	var catalog []string
	for _, name := range d.folders(addonDir, MetadataDir, "addonimagesets", PackageDir) {
		dir := path.Join(addonDir, name)
		switch name {
		case LegacyDir:
			d.Legacy = joinAll(dir, d.folders(dir))
		case MainDir:
			d.Operators = append(d.Operators, Operator{name, joinAll(dir, d.folders(dir))})
		default:
			if d.isBundle(dir) {
				catalog = append(catalog, dir)
			} else if versions := d.versions(dir); len(versions) > 0 {
				d.Operators = append(d.Operators, Operator{name, versions})
			}
		}
	}
	if len(catalog) > 0 {
		d.Operators = slices.Insert(d.Operators, 0, Operator{Bundles: catalog})
	}
	return d.Layout
}

type discovery struct {
	Layout
	fsys fs.FS
}

func (d *discovery) versions(operatorDir string) []string {
	folders := joinAll(operatorDir, d.folders(operatorDir))
	return slices.DeleteFunc(folders, func(dir string) bool { return !d.isBundle(dir) })
}

func (d *discovery) isBundle(dir string) bool {
	if isVersion(path.Base(dir)) {
		return true
	}
	info, err := fs.Stat(d.fsys, path.Join(dir, ManifestsDir))
	return err == nil && info.IsDir()
}

// folders names the visible folders in dir, and the links to folders.
func (d *discovery) folders(dir string, except ...string) []string {
	entries, err := fs.ReadDir(d.fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.Problems = append(d.Problems, Unreadable(dir, err))
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && !Ignored(name) && !slices.Contains(except, name) && d.isFolder(dir, entry) {
			names = append(names, name)
		}
	}
	return names
}

func (d *discovery) isFolder(parent string, entry fs.DirEntry) bool {
	if entry.IsDir() || entry.Type().IsRegular() {
		return entry.IsDir()
	}
	link := path.Join(parent, entry.Name())
	info, err := fs.Stat(d.fsys, link)
	if err == nil && info.Mode()&fs.ModeIrregular != 0 {
		_, err = fs.ReadFile(d.fsys, link) // a submodule, as the error will say
	}
	if err != nil {
		d.Problems = append(d.Problems, Unreadable(link, err))
	}
	return err == nil && info.IsDir()
}

func joinAll(dir string, names []string) []string {
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	return names
}

// Ignored reports whether a file in a bundle's folder is for people alone, and
// so is neither an input nor part of an image.
func Ignored(file string) bool {
	switch name := strings.ToUpper(path.Base(file)); name {
	case "OWNERS", "OWNERS_ALIASES":
		return true
	default:
		// readme.yaml could be a manifest.
		return strings.TrimSuffix(name, path.Ext(name)) == "README" && !slices.Contains([]string{".YAML", ".YML", ".JSON", ".J2"}, path.Ext(name))
	}
}

// Unreadable is the finding for a file or folder that the file system refused.
func Unreadable(file string, err error) finding.Finding {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return finding.Errorf(RuleLayout, file, 1, "cannot be read: %v", err)
}
