package snapshot

import (
	"slices"
	"strings"
)

// span is the range entries[start:end] of a listing. In a sorted listing, the
// entries below a folder form one span.
type span struct{ start, end int32 }

// indexFolders finds the span of every folder in a sorted listing, in one pass.
func indexFolders(entries []entry) map[string]span {
	spans := make(map[string]span, len(entries))

	// ancestors is a stack of the folders that hold the current entry, with the
	// root at the bottom. The start of their spans is known, and the end is not.
	type ancestor struct {
		path  string
		start int32
	}
	ancestors := []ancestor{{path: "."}}

	// leaveFolders pops the folders that do not hold the next path, and ends their spans.
	leaveFolders := func(nextPath string, end int) {
		for {
			innermost := ancestors[len(ancestors)-1]
			if Within(nextPath, innermost.path) {
				return
			}
			spans[innermost.path] = span{start: innermost.start, end: int32(end)}
			ancestors = ancestors[:len(ancestors)-1]
		}
	}

	for i, e := range entries {
		leaveFolders(e.path, i)

		// Each slash after the innermost folder ends the path of a folder that starts here.
		innermost := ancestors[len(ancestors)-1]
		for pos := childNameStart(innermost.path); pos < len(e.path); pos++ {
			if e.path[pos] == '/' {
				ancestors = append(ancestors, ancestor{path: e.path[:pos], start: int32(i)})
			}
		}
	}

	leaveFolders("", len(entries))
	spans["."] = span{start: 0, end: int32(len(entries))}
	return spans
}

// childNameStart returns the position at which, in a path below dir, the part
// that is relative to dir starts.
func childNameStart(dir string) int {
	if dir == "." {
		return 0
	}
	return len(dir) + len("/")
}

// entriesUnder returns the entries at any depth below a folder whose path holds
// no link. It returns none if dir is not a folder.
func (s *Snapshot) entriesUnder(dir string) []entry {
	s.foldersOnce.Do(func() { s.folders = indexFolders(s.entries) })

	folder := s.folders[dir]
	return s.entries[folder.start:folder.end]
}

// findEntry returns the entry with exactly the given path, or nil. It follows no link.
func (s *Snapshot) findEntry(name string) *entry {
	dir := "."
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		dir = name[:slash]
	}

	candidates := s.entriesUnder(dir)
	i, found := slices.BinarySearchFunc(candidates, name, func(e entry, name string) int {
		return strings.Compare(e.path, name)
	})
	if !found {
		return nil
	}
	return &candidates[i]
}
