package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// MaxFolderPaths is the limit on the paths that one Folder reaches through links.
const MaxFolderPaths = 100_000

// collector gathers the entries of a Folder from a snapshot, following links.
// What cannot be followed is gathered too, as an unreadable entry.
type collector struct {
	snapshot *Snapshot
	// keep chooses files by their name in the Folder. Nil keeps all.
	keep func(name string) bool
	// mayKeepBelow reports whether keep could choose a file below a path that cannot
	// be listed, such as a submodule. That path then stands for the file. It may be nil.
	mayKeepBelow func(name string) bool

	found       []entry // their paths are names in the Folder
	linkedPaths int     // the number of paths that were reached through links
}

// collect gathers the file or folder at source, a path in the snapshot, under
// the given name in the Folder. followed holds the links that led to source.
func (c *collector) collect(source, name string, followed []string) {
	loc, err := c.snapshot.follow(source)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}

	switch {
	case err != nil:
		c.add(unreadableEntry(name, c.unreadableID(source), err))
	case loc.file != nil:
		c.add(loc.file.withPath(name))
	case holdsAny(loc.resolved, followed):
		loop := fmt.Errorf("%w %s leads to a folder that holds it; remove the loop", ErrBadLink, source)
		c.add(unreadableEntry(name, "", loop))
	default:
		c.collectFolder(loc.resolved, name, followed)
	}
}

// collectFolder is collect for a folder whose path holds no link.
func (c *collector) collectFolder(dir, name string, followed []string) {
	for _, e := range c.snapshot.entriesUnder(dir) {
		childName := path.Join(name, strings.TrimPrefix(e.path, dir+"/"))

		if len(followed) > 0 {
			withinLimit := c.countLinkedPath(childName)
			if !withinLimit {
				return
			}
		}

		if e.kind == kindLink {
			c.collect(e.path, childName, append(slices.Clip(followed), e.path))
		} else {
			c.add(e.withPath(childName))
		}
	}
}

// countLinkedPath counts a path that was reached through a link, and reports
// whether the count is still below MaxFolderPaths. The path that reaches the
// limit is gathered as unreadable, whatever keep says, so that the limit shows.
func (c *collector) countLinkedPath(name string) bool {
	c.linkedPaths++
	if c.linkedPaths == MaxFolderPaths {
		problem := fmt.Errorf("links lead to more than the limit of %d paths", MaxFolderPaths)
		c.found = append(c.found, unreadableEntry(name, "", problem))
	}
	return c.linkedPaths < MaxFolderPaths
}

// unreadableID returns an object id that changes with what an unreadable path stands
// for: that of the submodule which it leads to or into, else that of the broken link
// at it, else "".
func (c *collector) unreadableID(source string) string {
	if resolved, err := c.snapshot.resolveLinks(source, nil); err == nil {
		obstacle := cmp.Or(c.snapshot.findEntry(resolved), c.snapshot.unreadableAncestor(resolved))
		if obstacle != nil {
			return obstacle.id
		}
	}

	if link := c.snapshot.findEntry(source); link != nil {
		return c.snapshot.objectID(*link)
	}
	return ""
}

// add gathers an entry if it is wanted. An entry for the Folder itself always is.
func (c *collector) add(e entry) {
	isKept := c.keep == nil || e.path == "." || c.keep(e.path)
	hidesKeptFiles := e.kind == kindUnreadable && c.mayKeepBelow != nil && c.mayKeepBelow(e.path)

	if isKept || hidesKeptFiles {
		c.found = append(c.found, e)
	}
}

// holdsAny reports whether one of the paths is dir or lies below it.
func holdsAny(dir string, paths []string) bool {
	return slices.ContainsFunc(paths, func(p string) bool { return Within(p, dir) })
}
