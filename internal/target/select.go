package target

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/snapshot"
)

// RangeMark joins the first and the last of some addon folders, in a name that
// stands for the targets of all of them: check/atlas...delta/stage.
const RangeMark = "..."

// Named returns the targets that the names stand for, in the order of Compare.
// A name is an id; or, if no target has that id, the start of several, such as
// check/atlas. Only the folders that are named are read.
func (t *Tree) Named(names []string) ([]Target, error) {
	var targets []Target
	for _, found := range flatMap(names, func(name string) [][]Target { return [][]Target{t.named(strings.TrimSuffix(name, "/"))} }) {
		if len(found) == 0 {
			return nil, t.unknown(names[0])
		}
		targets, names = append(targets, found...), names[1:]
	}
	slices.SortFunc(targets, Compare)
	return slices.CompactFunc(targets, func(a, b Target) bool { return a.ID == b.ID }), nil
}

func (t *Tree) named(name string) []Target {
	parts := strings.Split(name, "/")
	kind := KindOf(parts[0])
	if kind == nil {
		return nil
	}
	at := 1 // where the addon's folder stands
	if kind.Name == Task {
		at = 2
	}
	folders, ranged := t.Folders(), false
	if at < len(parts) {
		folders, ranged = t.foldersNamed(parts[at])
	}
	var exact, below []Target
	for _, target := range t.Targets(folders, kind) {
		wanted := name
		if ranged {
			wanted = strings.Join(slices.Replace(slices.Clone(parts), at, at+1, target.Addon), "/")
		}
		if string(target.ID) == wanted {
			exact = append(exact, target)
		} else if snapshot.Within(string(target.ID), wanted) && !target.OnlyByName {
			below = append(below, target)
		}
	}
	if exact != nil && !ranged {
		return exact
	}
	return append(exact, below...)
}

func (t *Tree) foldersNamed(name string) (folders []string, ranged bool) {
	all := t.Folders()
	if _, found := slices.BinarySearch(all, name); found {
		return []string{name}, false
	}
	first, last, ranged := strings.Cut(name, RangeMark)
	from, _ := slices.BinarySearch(all, first)
	to, found := slices.BinarySearch(all, last)
	if !ranged || !found || to < from {
		return nil, false
	}
	return all[from : to+1], true
}

func (t *Tree) unknown(name string) error {
	var folders, ids []string
	for part := range strings.SplitSeq(name, "/") {
		if nearest := finding.Nearest(part, t.Folders()); nearest != "" {
			folders = append(folders, nearest)
		}
	}
	for _, target := range t.Narrow(folders).Targets(folders, Kinds()...) {
		ids = append(ids, string(target.ID))
	}
	if nearest := finding.DidYouMean(name, ids); nearest != "" {
		return fmt.Errorf("there is no target %q%s", name, nearest)
	}
	return fmt.Errorf("there is no target %q; `scoper plan --all` lists them", name)
}
