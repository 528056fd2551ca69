package snapshot

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// ReadDir implements fs.ReadDirFS. A link is listed as what it leads to; a
// broken one has fs.ModeSymlink, and a submodule fs.ModeIrregular.
func (s *Snapshot) ReadDir(name string) ([]fs.DirEntry, error) {
	at, err := s.locate("readdir", name)
	if err != nil {
		return nil, err
	}
	if at.file != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: errNotFolder}
	}
	prefix := len(at.resolved) + 1
	if at.resolved == "." {
		prefix = 0
	}
	var listing []fs.DirEntry
	for rest := s.under(at.resolved); len(rest) > 0; {
		child, _, isFolder := strings.Cut(rest[0].path[prefix:], "/")
		if isFolder {
			listing = append(listing, info{name: child, mode: folderMode})
			rest = rest[len(s.under(rest[0].path[:prefix+len(child)])):]
		} else {
			listing = append(listing, s.describe(child, &rest[0]))
			rest = rest[1:]
		}
	}
	slices.SortFunc(listing, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return listing, nil
}

// Stat implements fs.StatFS. It follows links.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	at, err := s.locate("stat", name)
	if err != nil {
		return nil, err
	}
	return s.describe(path.Base(name), at.file), nil
}

// Open implements fs.FS.
func (s *Snapshot) Open(name string) (fs.File, error) {
	about, err := s.Stat(name)
	if err != nil {
		return nil, err
	}
	if about.IsDir() {
		listing, err := s.ReadDir(name)
		return &openFolder{about, listing}, err
	}
	data, err := s.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return openFile{bytes.NewReader(data), about}, nil
}

const folderMode = fs.ModeDir | 0o755

func (s *Snapshot) describe(name string, e *entry) info {
	switch {
	case e == nil:
		return info{name: name, mode: folderMode}
	case e.kind == unreadable:
		return info{name: name, mode: fs.ModeIrregular}
	case e.kind == executable:
		return info{name, 0o755, s, e}
	case e.kind == regular:
		return info{name, 0o644, s, e}
	}
	at, err := s.follow(e.path)
	if err != nil {
		return info{name: name, mode: fs.ModeSymlink}
	}
	return s.describe(name, at.file)
}

// info is both an fs.FileInfo and an fs.DirEntry.
type info struct {
	name     string
	mode     fs.FileMode
	snapshot *Snapshot
	file     *entry
}

func (i info) Name() string               { return i.name }
func (i info) Mode() fs.FileMode          { return i.mode }
func (i info) Type() fs.FileMode          { return i.mode.Type() }
func (i info) IsDir() bool                { return i.mode.IsDir() }
func (i info) ModTime() time.Time         { return time.Time{} }
func (i info) Sys() any                   { return nil }
func (i info) Info() (fs.FileInfo, error) { return i, nil }

// Size costs a read, since a listing holds no sizes.
func (i info) Size() int64 {
	if i.file == nil {
		return 0
	}
	data, _ := i.snapshot.read(*i.file)
	return int64(len(data))
}

type openFile struct {
	*bytes.Reader
	about fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.about, nil }
func (f openFile) Close() error               { return nil }

type openFolder struct {
	about fs.FileInfo
	rest  []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.about, nil }
func (f *openFolder) Close() error               { return nil }
func (f *openFolder) Read([]byte) (int, error)   { return 0, errIsFolder }

func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.rest) {
		n = len(f.rest)
	}
	page := f.rest[:n:n]
	f.rest = f.rest[n:]
	return page, nil
}
