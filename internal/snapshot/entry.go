package snapshot

import (
	"path"
	"slices"
	"strings"
)

// kind says what an entry is.
type kind uint8

const (
	kindRegular kind = iota
	kindExecutable
	kindLink
	// kindUnreadable is listed but has no content, such as a submodule.
	kindUnreadable
)

// entry is one path of a snapshot. Folders have no entries: they are implied by
// the paths below them.
type entry struct {
	path string
	kind kind
	// id is the git object id. It is empty for a file on disk that is not hashed yet.
	id string
	// outsideGit is nil if git holds the content, as it does for nearly every
	// entry. It is a pointer to keep a large listing small.
	outsideGit *outsideGit
}

// outsideGit describes an entry whose content does not come from git. One of
// its fields is set.
type outsideGit struct {
	diskPath string // the file on disk that holds the content
	problem  error  // why the entry is unreadable
}

func unreadableEntry(path, id string, problem error) entry {
	return entry{
		path:       path,
		kind:       kindUnreadable,
		id:         id,
		outsideGit: &outsideGit{problem: problem},
	}
}

// withPath returns a copy of the entry that has the same content under another path.
func (e entry) withPath(path string) entry {
	e.path = path
	return e
}

func sortEntries(entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
}

// editSet maps each edited path to its new entry, or to nil if it is deleted.
type editSet map[string]*entry

// replacesFolderOf reports whether a file or a link now stands where a folder on the way to name was.
func (edits editSet) replacesFolderOf(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if edits[dir] != nil {
			return true
		}
	}
	return false
}

// applyEdits returns a sorted listing with the edits applied, still sorted. It
// does not change the listing that it is given.
func applyEdits(entries []entry, edits editSet) []entry {
	if len(edits) == 0 {
		return entries
	}

	var added []entry
	for _, e := range edits {
		if e != nil {
			added = append(added, *e)
		}
	}
	sortEntries(added)

	merged := make([]entry, 0, len(entries)+len(added))
	for _, e := range entries {
		for len(added) > 0 && added[0].path <= e.path {
			merged = append(merged, added[0])
			added = added[1:]
		}
		if _, edited := edits[e.path]; !edited {
			merged = append(merged, e)
		}
	}
	return append(merged, added...)
}
