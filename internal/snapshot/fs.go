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

// These are the modes that a snapshot reports for what it can read.
const (
	regularMode    = 0o644
	executableMode = 0o755
	folderMode     = fs.ModeDir | 0o755
)

// ReadFile implements fs.ReadFileFS.
func (s *Snapshot) ReadFile(name string) ([]byte, error) {
	loc, err := s.follow(name)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	if loc.file == nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errIsFolder}
	}

	data, err := s.read(*loc.file)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return data, nil
}

// ReadDir implements fs.ReadDirFS. A link is listed as what it leads to. A
// broken one has fs.ModeSymlink, and a submodule has fs.ModeIrregular.
func (s *Snapshot) ReadDir(name string) ([]fs.DirEntry, error) {
	loc, err := s.follow(name)
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	if loc.file != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: errNotFolder}
	}
	return s.children(loc.resolved), nil
}

// children lists, by name, what is directly in a folder whose path holds no link.
func (s *Snapshot) children(dir string) []fs.DirEntry {
	nameStart := childNameStart(dir)

	var children []fs.DirEntry
	remaining := s.entriesUnder(dir)
	for len(remaining) > 0 {
		next := &remaining[0]
		name, _, isFolder := strings.Cut(next.path[nameStart:], "/")
		if !isFolder {
			children = append(children, s.describe(name, next))
			remaining = remaining[1:]
			continue
		}

		// A subfolder is listed once, and all entries below it are skipped.
		children = append(children, fileInfo{name: name, mode: folderMode})
		subfolder := next.path[:nameStart+len(name)]
		remaining = remaining[len(s.entriesUnder(subfolder)):]
	}

	// The order of paths is not that of names: "a-b" comes before "a/b", but after "a".
	slices.SortFunc(children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return children
}

// Stat implements fs.StatFS. It follows links.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	loc, err := s.follow(name)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return s.describe(path.Base(name), loc.file), nil
}

// Open implements fs.FS.
func (s *Snapshot) Open(name string) (fs.File, error) {
	info, err := s.Stat(name)
	if err != nil {
		return nil, err
	}

	if info.IsDir() {
		children, err := s.ReadDir(name)
		return &openFolder{info: info, unread: children}, err
	}

	data, err := s.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return openFile{Reader: bytes.NewReader(data), info: info}, nil
}

// describe returns the fileInfo of an entry, or of a folder if the entry is nil.
// A link is described as what it leads to, unless it is broken.
func (s *Snapshot) describe(name string, e *entry) fileInfo {
	if e == nil {
		return fileInfo{name: name, mode: folderMode}
	}

	switch e.kind {
	case kindUnreadable:
		return fileInfo{name: name, mode: fs.ModeIrregular}
	case kindExecutable:
		return fileInfo{name: name, mode: executableMode, snapshot: s, file: e}
	case kindRegular:
		return fileInfo{name: name, mode: regularMode, snapshot: s, file: e}
	}

	target, err := s.follow(e.path)
	if err != nil {
		return fileInfo{name: name, mode: fs.ModeSymlink}
	}
	return s.describe(name, target.file)
}

// fileInfo is both an fs.FileInfo and an fs.DirEntry.
type fileInfo struct {
	name string
	mode fs.FileMode

	// snapshot and file are set for a file that has content.
	snapshot *Snapshot
	file     *entry
}

func (i fileInfo) Name() string               { return i.name }
func (i fileInfo) Mode() fs.FileMode          { return i.mode }
func (i fileInfo) Type() fs.FileMode          { return i.mode.Type() }
func (i fileInfo) IsDir() bool                { return i.mode.IsDir() }
func (i fileInfo) ModTime() time.Time         { return time.Time{} }
func (i fileInfo) Sys() any                   { return nil }
func (i fileInfo) Info() (fs.FileInfo, error) { return i, nil }

// Size has to read the file, since a listing holds no sizes.
func (i fileInfo) Size() int64 {
	if i.file == nil {
		return 0
	}
	data, _ := i.snapshot.read(*i.file)
	return int64(len(data))
}

// openFile is an fs.File whose content is in memory.
type openFile struct {
	*bytes.Reader
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f openFile) Close() error               { return nil }

// openFolder is an fs.ReadDirFile.
type openFolder struct {
	info   fs.FileInfo
	unread []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFolder) Close() error               { return nil }
func (f *openFolder) Read([]byte) (int, error)   { return 0, errIsFolder }

// ReadDir returns the next n entries, or all that remain if n is not positive.
func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}

	page := f.unread[:n:n]
	f.unread = f.unread[n:]
	return page, nil
}
