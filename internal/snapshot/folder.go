package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MaxFolderPaths bounds the paths that one Folder reaches through links.
const MaxFolderPaths = 100_000

// Folder is a set of files that travels as an input: its JSON holds their names
// and object ids, and it reads those files and no others. It is an fs.FS whose
// root is Path.
type Folder struct {
	Path  string `json:"path"`
	Files []File `json:"files"` // sorted by name

	view *Snapshot
}

// File is one file of a Folder. Links are already followed.
type File struct {
	// Name is relative to the folder.
	Name       string `json:"name"`
	ID         string `json:"id,omitempty"`
	Executable bool   `json:"executable,omitempty"`
	// Problem says why the file cannot be read, as for a broken link. Its Name
	// is "." when the folder itself is at fault.
	Problem string `json:"problem,omitempty"`
}

// Folder returns the files below dir whose relative name keep accepts, or all of
// them if keep is nil. A folder that does not exist has no files.
func (s *Snapshot) Folder(dir string, keep func(name string) bool) Folder {
	c := collector{snapshot: s, keep: keep}
	c.visit(dir, ".", nil)
	return s.folderOf(dir, c.found)
}

// Glob returns the files that match any of the patterns, in which ** stands for
// any number of folders. A pattern that names a folder matches all below it.
func (s *Snapshot) Glob(patterns ...string) Folder {
	c := collector{snapshot: s}
	for _, pattern := range patterns {
		start, _ := doublestar.SplitPattern(pattern + "/**")
		c.keep = func(name string) bool { return Matches(pattern, name) }
		c.visit(start, start, nil)
	}
	return s.folderOf(".", c.found)
}

// Matches reports whether Glob would choose name for pattern.
func Matches(pattern, name string) bool {
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}

func (s *Snapshot) folderOf(dir string, entries []entry) Folder {
	sortEntries(entries)
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path })
	f := Folder{Path: dir, Files: make([]File, len(entries)), view: &Snapshot{entries: entries, store: s.store, lost: s.lost}}
	for i, e := range entries {
		f.Files[i] = File{Name: e.path, ID: s.id(e), Executable: e.kind == executable}
		if e.kind == unreadable {
			f.Files[i].Problem = e.unusual.problem.Error()
		}
	}
	return f
}

type collector struct {
	snapshot *Snapshot
	keep     func(name string) bool
	found    []entry
	linked   int // paths met behind links
}

// visit collects what is at path under the given name. entered holds the links
// that led here.
func (c *collector) visit(at, name string, entered []string) {
	end, err := c.snapshot.follow(at)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return
	case err != nil:
		c.add(unreadableEntry(name, c.idAt(at), err))
		return
	case end.file != nil:
		c.add(entry{name, end.file.kind, end.file.id, end.file.unusual})
		return
	case slices.ContainsFunc(entered, func(link string) bool { return Within(link, end.resolved) }):
		c.add(unreadableEntry(name, "", fmt.Errorf("%w %s leads to a folder that holds it; remove the loop", ErrBadLink, at)))
		return
	}
	for _, e := range c.snapshot.under(end.resolved) {
		child := path.Join(name, strings.TrimPrefix(e.path, end.resolved+"/"))
		if len(entered) > 0 {
			if c.linked++; c.linked == MaxFolderPaths {
				c.found = append(c.found, unreadableEntry(child, "", fmt.Errorf("links lead to more than the limit of %d paths", MaxFolderPaths)))
			}
			if c.linked >= MaxFolderPaths {
				return
			}
		}
		if e.kind == link {
			c.visit(e.path, child, append(slices.Clip(entered), e.path))
		} else {
			c.add(entry{child, e.kind, e.id, e.unusual})
		}
	}
}

// idAt tells one state of a submodule or a broken link from another.
func (c *collector) idAt(at string) string {
	if e := c.snapshot.find(at); e != nil {
		return c.snapshot.id(*e)
	}
	return ""
}

func (c *collector) add(e entry) {
	if c.keep == nil || e.path == "." || c.keep(e.path) {
		c.found = append(c.found, e)
	}
}

func (f Folder) files() *Snapshot {
	if f.view == nil {
		return Empty()
	}
	return f.view
}

// Open implements fs.FS.
func (f Folder) Open(name string) (fs.File, error) { return f.files().Open(name) }

// ReadFile implements fs.ReadFileFS.
func (f Folder) ReadFile(name string) ([]byte, error) { return f.files().ReadFile(name) }

// ReadDir implements fs.ReadDirFS.
func (f Folder) ReadDir(name string) ([]fs.DirEntry, error) { return f.files().ReadDir(name) }

// Stat implements fs.StatFS.
func (f Folder) Stat(name string) (fs.FileInfo, error) { return f.files().Stat(name) }
