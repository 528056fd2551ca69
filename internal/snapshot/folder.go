package snapshot

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Folder is a set of files that serves as an input: its JSON holds their names
// and object ids, and it reads those files and no others. It is an fs.FS whose
// root is Path.
type Folder struct {
	Path  string `json:"path"`
	Files []File `json:"files"` // sorted by name

	// view is a snapshot of just these files. It is nil in the zero Folder.
	view *Snapshot
}

// File is one file of a Folder. Links are already followed.
type File struct {
	// Name is relative to the folder.
	Name       string `json:"name"`
	ID         string `json:"id,omitempty"`
	Executable bool   `json:"executable,omitempty"`
	// Problem says why the file cannot be read, as for a broken link. Name is "."
	// when the problem is with the folder itself.
	Problem string `json:"problem,omitempty"`
}

// Folder returns the files below dir whose relative name keep accepts, or all of
// them if keep is nil. A folder that does not exist has no files.
func (s *Snapshot) Folder(dir string, keep func(name string) bool) Folder {
	c := collector{snapshot: s, keep: keep}
	c.collect(dir, ".", nil)
	return s.newFolder(dir, c.found)
}

// Glob returns the files that match any of the patterns, in which ** stands for
// any number of folders. A pattern that names a folder matches all below it. A
// submodule that may hold a match is returned as one file, whose id is its commit.
func (s *Snapshot) Glob(patterns ...string) Folder {
	c := collector{snapshot: s}
	for _, pattern := range patterns {
		// Only the part of the pattern before its first wildcard has to be searched.
		prefix, _ := doublestar.SplitPattern(pattern + "/**")
		c.keep = func(name string) bool { return Matches(pattern, name) }
		c.mayKeepBelow = func(dir string) bool { return mayMatchBelow(pattern, dir) }
		c.collect(prefix, prefix, nil)
	}
	return s.newFolder(".", c.found)
}

// Matches reports whether Glob would choose name for pattern.
func Matches(pattern, name string) bool {
	return doublestar.MatchUnvalidated(pattern, name) ||
		doublestar.MatchUnvalidated(pattern+"/**", name)
}

// mayMatchBelow reports whether a pattern could match a path below dir. Where that
// is hard to tell, it reports true.
func mayMatchBelow(pattern, dir string) bool {
	parts := strings.Split(pattern, "/")
	names := strings.Split(dir, "/")

	for i := range min(len(parts), len(names)) {
		// A part is not valid by itself if a slash stands within braces.
		spansFolders := strings.Contains(parts[i], "**") || !doublestar.ValidatePattern(parts[i])
		if spansFolders {
			return true
		}
		if !doublestar.MatchUnvalidated(parts[i], names[i]) {
			return false
		}
	}
	return true
}

// newFolder makes a Folder of entries whose paths are relative to dir. They may
// come in any order and more than once. The Folder takes over the slice.
func (s *Snapshot) newFolder(dir string, entries []entry) Folder {
	sortEntries(entries)
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path })

	files := make([]File, len(entries))
	for i, e := range entries {
		files[i] = File{
			Name:       e.path,
			ID:         s.objectID(e),
			Executable: e.kind == kindExecutable,
		}
		if e.kind == kindUnreadable {
			files[i].Problem = e.outsideGit.problem.Error()
		}
	}

	view := &Snapshot{entries: entries, store: s.store, readErr: s.readErr}
	return Folder{Path: dir, Files: files, view: view}
}

func (f Folder) viewOrEmpty() *Snapshot {
	if f.view == nil {
		return Empty()
	}
	return f.view
}

// Open implements fs.FS.
func (f Folder) Open(name string) (fs.File, error) {
	return f.viewOrEmpty().Open(name)
}

// ReadFile implements fs.ReadFileFS.
func (f Folder) ReadFile(name string) ([]byte, error) {
	return f.viewOrEmpty().ReadFile(name)
}

// ReadDir implements fs.ReadDirFS.
func (f Folder) ReadDir(name string) ([]fs.DirEntry, error) {
	return f.viewOrEmpty().ReadDir(name)
}

// Stat implements fs.StatFS.
func (f Folder) Stat(name string) (fs.FileInfo, error) {
	return f.viewOrEmpty().Stat(name)
}
