package snapshot

import (
	"slices"
	"strings"
)

// span is a run of entries.
type span struct{ first, end int32 }

// indexFolders finds the entries below each folder, in one pass.
func indexFolders(entries []entry) map[string]span {
	folders := make(map[string]span, len(entries))
	type opened struct {
		path  string
		first int
	}
	stack := []opened{{".", 0}}
	leave := func(next string, at int) {
		for top := stack[len(stack)-1]; !Within(next, top.path); top = stack[len(stack)-1] {
			folders[top.path], stack = span{int32(top.first), int32(at)}, stack[:len(stack)-1]
		}
	}
	for i, e := range entries {
		leave(e.path, i)
		from := 0
		if len(stack) > 1 {
			from = len(stack[len(stack)-1].path) + 1
		}
		for at := from; at < len(e.path); at++ {
			if e.path[at] == '/' {
				stack = append(stack, opened{e.path[:at], i})
			}
		}
	}
	leave("", len(entries))
	folders["."] = span{0, int32(len(entries))}
	return folders
}

// under returns the entries below a folder whose path holds no link.
func (s *Snapshot) under(dir string) []entry {
	s.indexing.Do(func() { s.folders = indexFolders(s.entries) })
	at := s.folders[dir]
	return s.entries[at.first:at.end]
}

// find returns the entry of a path that holds no link before its end, or nil.
func (s *Snapshot) find(name string) *entry {
	dir := "."
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		dir = name[:slash]
	}
	siblings := s.under(dir)
	if i, found := slices.BinarySearchFunc(siblings, name, func(e entry, name string) int { return strings.Compare(e.path, name) }); found {
		return &siblings[i]
	}
	return nil
}
