package bundles

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"scoper/internal/finding"
)

// File is one file of a bundle.
type File struct {
	// Path is the file's path in the repository, where its author finds it.
	Path string
	Data []byte
	// ID is equal only for files with equal Data. Only Source.Read sets it.
	ID string
}

// identifiedFile returns a file with an ID. objectID is git's, or "" if git has none.
func identifiedFile(name string, data []byte, objectID string) File {
	file := File{Path: name, Data: data, ID: objectID}
	if objectID == "" {
		file.ID = fmt.Sprintf("sha256:%x", sha256.Sum256(data))
	}
	return file
}

// Ignored reports whether a file in a bundle's folder is for people alone, and
// so is neither an input nor part of an image.
func Ignored(file string) bool {
	name := strings.ToUpper(path.Base(file))
	if name == "OWNERS" || name == "OWNERS_ALIASES" {
		return true
	}

	extension := path.Ext(name)
	switch extension {
	case ".YAML", ".YML", ".JSON", ".J2":
		// Even readme.yaml could be a manifest.
		return false
	default:
		return strings.TrimSuffix(name, extension) == "README"
	}
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".")
}

// listFiles returns the paths of the files directly in dir, apart from hidden
// and ignored ones. A folder that does not exist has no files and no problem.
func listFiles(fsys fs.FS, dir string) ([]string, finding.List) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, finding.List{Unreadable(dir, err)}
	}

	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && !isHidden(name) && !Ignored(name) {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths, nil
}

// readFile returns a file, or the problems that kept it from being read. It
// expands a template, unless expand is nil.
func readFile(fsys fs.FS, name string, expand Expand) (File, finding.List) {
	if expand != nil && isTemplate(name) {
		return expandFile(name, expand)
	}

	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return File{}, finding.List{Unreadable(name, err)}
	}
	return File{Path: name, Data: data}, nil
}
