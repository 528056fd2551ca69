package snapshot

import (
	"errors"
	"slices"
	"sync/atomic"
)

var errPlaceholder = errors.New("it is a placeholder, which has no content")

// WithPlaceholders returns the snapshot with more files, which are listed and cannot
// be read. That is enough for targets to be found. The paths must be new.
func (s *Snapshot) WithPlaceholders(paths ...string) *Snapshot {
	entries := slices.Clone(s.entries)
	for _, path := range paths {
		entries = append(entries, unreadableEntry(path, "", errPlaceholder))
	}
	sortEntries(entries)

	return &Snapshot{
		Commit:  s.Commit,
		Dirty:   s.Dirty,
		entries: entries,
		links:   s.links,
		store:   s.store,
		readErr: new(atomic.Pointer[error]),
	}
}
