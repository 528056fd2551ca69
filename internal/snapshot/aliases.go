package snapshot

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// maxAliases is the limit on the paths that links may add to a set of changed paths.
const maxAliases = 200_000

// alias is a path under which a changed path can be read.
type alias struct {
	path    string
	changed string
	// links holds the links that lead from path to the changed path.
	links []string
}

// Aliases maps every path under which one of the changed paths can be read,
// itself included, to the changed paths behind it. It reports false if links
// multiply those paths beyond a limit.
func (s *Snapshot) Aliases(changed []string) (map[string][]string, bool) {
	index := s.indexLinks()

	var queue []alias
	for _, changedPath := range changed {
		queue = append(queue, alias{path: changedPath, changed: changedPath})
	}

	// An alias can have aliases of its own, so the queue grows while it is read.
	aliases := map[string][]string{}
	for i := 0; i < len(queue); i++ {
		if len(queue)-len(changed) > maxAliases {
			return nil, false
		}

		current := queue[i]
		if slices.Contains(aliases[current.path], current.changed) {
			continue
		}
		aliases[current.path] = append(aliases[current.path], current.changed)
		queue = index.appendAliases(queue, current)
	}
	return aliases, true
}

// linkIndex finds the links that a change of some path affects.
type linkIndex struct {
	// byLookup lists, for a path, the links that look it up while they are
	// resolved. A change at the path changes what they lead to.
	byLookup map[string][]string
	// byTarget lists, for a path, the links that resolve to it. A change below
	// the path shows below each of them.
	byTarget map[string][]string
}

func (s *Snapshot) indexLinks() linkIndex {
	byLookup := map[string][]string{}
	byTarget := map[string][]string{}
	for _, link := range slices.Sorted(maps.Keys(s.links)) {
		target, err := s.resolveLinks(link, func(lookedUp string) {
			isOwnPath := Within(link, lookedUp) // the link itself, or a folder that holds it
			if !isOwnPath && !slices.Contains(byLookup[lookedUp], link) {
				byLookup[lookedUp] = append(byLookup[lookedUp], link)
			}
		})
		if err == nil {
			byTarget[target] = append(byTarget[target], link)
		}
	}
	return linkIndex{byLookup: byLookup, byTarget: byTarget}
}

// appendAliases appends to queue the aliases that are one link away from a known one.
func (x linkIndex) appendAliases(queue []alias, known alias) []alias {
	queue = appendThroughLinks(queue, known, x.byLookup[known.path], "")
	if len(x.byTarget) == 0 {
		return queue
	}

	dir := known.path
	for dir != "." {
		dir = path.Dir(dir)
		relative := strings.TrimPrefix(known.path, dir+"/")
		queue = appendThroughLinks(queue, known, x.byTarget[dir], relative)
	}
	return queue
}

// appendThroughLinks appends to queue the path link/relative for each of the
// links, as an alias of the same changed path as known. It skips the links that
// known already passes through, so that a loop ends.
func appendThroughLinks(queue []alias, known alias, links []string, relative string) []alias {
	for _, link := range links {
		if slices.Contains(known.links, link) {
			continue
		}
		queue = append(queue, alias{
			path:    path.Join(link, relative),
			changed: known.changed,
			links:   append(slices.Clip(known.links), link),
		})
	}
	return queue
}
