package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Limits on symbolic links.
const (
	MaxLinkHops = 40
	maxAliases  = 200_000
)

// ErrBadLink is wrapped by every failure to follow a symbolic link. It is not
// fs.ErrNotExist: a broken link must never pass for a file that was deleted.
var ErrBadLink = errors.New("the symbolic link")

// location is where a path leads.
type location struct {
	resolved string // holds no link
	file     *entry // nil for a folder
}

func (s *Snapshot) locate(op, name string) (location, error) {
	at, err := s.follow(name)
	if err != nil {
		return location{}, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return at, nil
}

func (s *Snapshot) follow(name string) (location, error) {
	// fs.ValidPath would also refuse names that are not UTF-8, which git allows.
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return location{}, fs.ErrInvalid
	}
	resolved, err := s.resolve(name, nil)
	if err != nil {
		return location{}, err
	}
	if resolved == "." || len(s.under(resolved)) > 0 {
		return location{resolved: resolved}, nil
	}
	if e := s.find(resolved); e != nil && e.kind == unreadable {
		return location{}, e.unusual.problem
	} else if e != nil {
		return location{resolved, e}, nil
	}
	return location{}, s.whyMissing(name, resolved)
}

func (s *Snapshot) whyMissing(name, resolved string) error {
	for dir := path.Dir(resolved); len(s.under(dir)) == 0 && dir != "."; dir = path.Dir(dir) {
		if e := s.find(dir); e != nil && e.kind == unreadable {
			return e.unusual.problem
		}
	}
	if resolved == name {
		return fs.ErrNotExist
	}
	parent, err := s.follow(path.Dir(name))
	if err != nil {
		return err
	}
	if last := path.Join(parent.resolved, path.Base(name)); last != resolved {
		return fmt.Errorf("%w %s points to %s, which is not in the repository; commit that, or correct the link", ErrBadLink, last, resolved)
	}
	return fs.ErrNotExist
}

// resolve replaces the links in a path, and tells probe of every path at which
// a link would have changed the answer.
func (s *Snapshot) resolve(name string, probe func(string)) (string, error) {
	if len(s.links) == 0 {
		return name, nil
	}
	resolved, rest, last := ".", name, ""
	for hops := 0; rest != ""; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		if step == ".." && resolved == "." {
			return "", leaves(last)
		}
		next := path.Join(resolved, step)
		if probe != nil {
			probe(next)
		}
		text, isLink := s.links[next]
		switch {
		case !isLink:
			resolved = next
			continue
		case path.IsAbs(text):
			return "", leaves(next)
		case hops == MaxLinkHops:
			return "", fmt.Errorf("%w %s is part of a loop, or of a chain past the limit of %d links", ErrBadLink, next, MaxLinkHops)
		}
		rest, last, hops = text+"/"+rest, next, hops+1
	}
	return resolved, nil
}

func leaves(link string) error {
	return fmt.Errorf("%w %s leaves the repository; make it a relative link to something inside", ErrBadLink, link)
}

// Aliases maps every path under which one of the changed paths can be read,
// itself included, to the changed paths behind it. It reports false if links
// multiply those paths beyond counting.
func (s *Snapshot) Aliases(changed []string) (map[string][]string, bool) {
	type alias struct {
		path, origin string
		through      []string
	}
	// A change at a probed path redirects the link; one below its end is seen through it.
	probedBy, endOf := map[string][]string{}, map[string][]string{}
	for _, link := range slices.Sorted(maps.Keys(s.links)) {
		end, err := s.resolve(link, func(at string) {
			if !Within(link, at) && !slices.Contains(probedBy[at], link) {
				probedBy[at] = append(probedBy[at], link)
			}
		})
		if err == nil {
			endOf[end] = append(endOf[end], link)
		}
	}
	var queue []alias
	for _, p := range changed {
		queue = append(queue, alias{path: p, origin: p})
	}
	aliases := map[string][]string{}
	for i := 0; i < len(queue); i++ {
		if len(queue)-len(changed) > maxAliases {
			return nil, false
		}
		a := queue[i]
		if slices.Contains(aliases[a.path], a.origin) {
			continue
		}
		aliases[a.path] = append(aliases[a.path], a.origin)
		reach := func(links []string, below string) {
			for _, link := range links {
				if !slices.Contains(a.through, link) {
					queue = append(queue, alias{path.Join(link, below), a.origin, append(slices.Clip(a.through), link)})
				}
			}
		}
		reach(probedBy[a.path], "")
		for dir := a.path; dir != "." && len(endOf) > 0; {
			dir = path.Dir(dir)
			reach(endOf[dir], strings.TrimPrefix(a.path, dir+"/"))
		}
	}
	return aliases, true
}
