package load

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/graph"
)

// RangeMark joins the first and the last of some addon folders, in a name that
// stands for the targets of all of them: check/atlas...delta/stage.
const RangeMark = "..."

// Named returns the targets that the names stand for, in the order of
// graph.Compare. A name is an id or, if no target has that id, the start of
// several, such as check/atlas. Only the folders that are named are read.
func (t *Tree) Named(names []string) ([]graph.Target, error) {
	type match struct {
		name    string
		targets []graph.Target
	}

	matches := InParallel(names, func(name string) []match {
		return []match{{name: name, targets: t.matching(strings.TrimSuffix(name, "/"))}}
	})

	var targets []graph.Target
	for _, m := range matches {
		if len(m.targets) == 0 {
			return nil, t.unknownTargetError(m.name)
		}
		targets = append(targets, m.targets...)
	}

	slices.SortFunc(targets, graph.Compare)

	return slices.CompactFunc(targets, func(a, b graph.Target) bool { return a.ID == b.ID }), nil
}

// matching returns the targets that one name stands for.
func (t *Tree) matching(name string) []graph.Target {
	parts := strings.Split(name, "/")

	index := slices.IndexFunc(t.Finders, func(f Finder) bool { return f.Kind.Name == parts[0] })
	if index < 0 {
		return nil
	}
	finder := t.Finders[index]

	folders := t.Folders()
	isRange := false
	addonIndex := finder.Kind.AddonIndex()
	if addonIndex < len(parts) {
		folders, isRange = t.foldersNamed(parts[addonIndex])
	}

	var exact, below []graph.Target
	for _, target := range t.Targets(folders, finder) {
		wanted := name
		if isRange {
			parts[addonIndex] = target.Addon
			wanted = strings.Join(parts, "/")
		}

		switch {
		case string(target.ID) == wanted:
			exact = append(exact, target)
		case target.ID.Within(wanted) && !target.OnlyByName:
			below = append(below, target)
		}
	}

	if len(exact) > 0 && !isRange {
		return exact
	}
	if len(exact)+len(below) == 0 {
		return t.FindAboutRemoved(graph.ID(name))
	}

	return append(exact, below...)
}

// foldersNamed returns the folder of a name, or all the folders of a range.
func (t *Tree) foldersNamed(name string) (folders []string, isRange bool) {
	if t.HasFolder(name) {
		return []string{name}, false
	}

	first, last, hasMark := strings.Cut(name, RangeMark)
	if !hasMark {
		return nil, false
	}

	from, _ := slices.BinarySearch(t.folders, first)
	to, lastExists := slices.BinarySearch(t.folders, last)
	if !lastExists || to < from {
		return nil, false
	}

	return t.folders[from : to+1], true
}

// unknownTargetError suggests an id, reading only the folders that resemble a part of the name.
func (t *Tree) unknownTargetError(name string) error {
	var folders []string
	for part := range strings.SplitSeq(name, "/") {
		if nearest := finding.Nearest(part, t.folders); nearest != "" {
			folders = append(folders, nearest)
		}
	}

	var ids []string
	for _, target := range t.Narrow(folders).Targets(folders, t.Finders...) {
		ids = append(ids, string(target.ID))
	}

	if suggestion := finding.DidYouMean(name, ids); suggestion != "" {
		return fmt.Errorf("there is no target %q%s", name, suggestion)
	}

	return fmt.Errorf("there is no target %q; `scoper plan --all` lists them", name)
}
