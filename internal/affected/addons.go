package affected

import (
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// addonsOf returns the folders that the targets are about, in order. Head may lack some.
func addonsOf(targets []Selected) []string {
	folders := make([]string, len(targets))
	for i, s := range targets {
		folders[i] = s.Addon
	}

	return filter(sortedSet(folders), func(folder string) bool { return folder != "" })
}

// readersOfAffected selects the targets that are given the affected addons, if there are
// any. Having passed earlier does not count: that was with another list.
func readersOfAffected(head *load.Tree, addons []string) []Selected {
	if len(addons) == 0 {
		return nil
	}

	reason := newReason(head.Config.AddonsDir)
	reason.Note = "affected: " + nameFew(addons)

	var readers []Selected
	for _, t := range head.Narrow(nil).Targets(nil, head.Finders...) {
		if t.ReadsAffected {
			readers = append(readers, newSelected(Modified, graph.Change{After: &t}, []Reason{reason}))
		}
	}

	return readers
}

// nameFew names the first of some addons, and counts the rest.
func nameFew(addons []string) string {
	const few = 3

	if len(addons) > few+1 {
		addons = append(addons[:few:few], words.Count(len(addons)-few, "other"))
	}

	return words.Join(addons, "and")
}
