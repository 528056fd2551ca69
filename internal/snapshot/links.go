package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// MaxLinkHops is the limit on the symbolic links that are followed for one path.
const MaxLinkHops = 40

// ErrBadLink is wrapped by every failure to follow a symbolic link. It is not
// fs.ErrNotExist, because a broken link must never be mistaken for a deleted file.
var ErrBadLink = errors.New("the symbolic link")

// location is the file or folder that a path leads to.
type location struct {
	resolved string // its path, which holds no link
	file     *entry // nil for a folder
}

// follow returns where a path leads, through any links. It fails if that is
// neither a folder nor a readable file.
func (s *Snapshot) follow(name string) (location, error) {
	// fs.ValidPath alone would also refuse names that are not UTF-8, which git allows.
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return location{}, fs.ErrInvalid
	}

	resolved, err := s.resolveLinks(name, nil)
	if err != nil {
		return location{}, err
	}

	isFolder := resolved == "." || len(s.entriesUnder(resolved)) > 0
	if isFolder {
		return location{resolved: resolved}, nil
	}

	file := s.findEntry(resolved)
	if file == nil {
		return location{}, s.whyMissing(name, resolved)
	}
	if file.kind == kindUnreadable {
		return location{}, file.outsideGit.problem
	}
	return location{resolved: resolved, file: file}, nil
}

// whyMissing returns the error for a name that resolves to a path without an
// entry. That is fs.ErrNotExist only if nothing unreadable and no broken link is the cause.
func (s *Snapshot) whyMissing(name, resolved string) error {
	if ancestor := s.unreadableAncestor(resolved); ancestor != nil {
		return ancestor.outsideGit.problem
	}

	followedLink := resolved != name
	if !followedLink {
		return fs.ErrNotExist
	}

	// If a link among the parent folders is broken, this reports it.
	parent, err := s.follow(path.Dir(name))
	if err != nil {
		return err
	}

	lastElement := path.Join(parent.resolved, path.Base(name))
	if lastElement == resolved {
		return fs.ErrNotExist
	}
	return fmt.Errorf("%w %s points to %s, which is not in the repository; commit that, or correct the link",
		ErrBadLink, lastElement, resolved)
}

// unreadableAncestor returns the unreadable entry, such as a submodule, that a
// path lies below, or nil.
func (s *Snapshot) unreadableAncestor(name string) *entry {
	for dir := path.Dir(name); len(s.entriesUnder(dir)) == 0 && dir != "."; dir = path.Dir(dir) {
		if e := s.findEntry(dir); e != nil && e.kind == kindUnreadable {
			return e
		}
	}
	return nil
}

// resolveLinks replaces each link in a path with its target. The result need not
// exist. If onLookup is not nil, it is called with every path that is looked up
// on the way, which is every path at which a link would change the result.
func (s *Snapshot) resolveLinks(name string, onLookup func(path string)) (string, error) {
	if len(s.links) == 0 {
		return name, nil
	}

	resolved := "."
	remaining := name
	lastLink := ""
	hops := 0
	for remaining != "" {
		var element string
		element, remaining, _ = strings.Cut(remaining, "/")
		if element == ".." && resolved == "." {
			return "", leavesRepositoryError(lastLink)
		}

		next := path.Join(resolved, element)
		if onLookup != nil {
			onLookup(next)
		}
		target, isLink := s.links[next]
		if !isLink {
			resolved = next
			continue
		}

		if path.IsAbs(target) {
			return "", leavesRepositoryError(next)
		}
		if hops == MaxLinkHops {
			return "", fmt.Errorf("%w %s is part of a loop, or of a chain past the limit of %d links",
				ErrBadLink, next, MaxLinkHops)
		}
		remaining = target + "/" + remaining
		lastLink = next
		hops++
	}
	return resolved, nil
}

func leavesRepositoryError(link string) error {
	return fmt.Errorf("%w %s leaves the repository; make it a relative link to something inside", ErrBadLink, link)
}
