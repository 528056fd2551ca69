package terminal

// This file finds the targets of an addon that a plan lists together.

import (
	"fmt"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/gather"
)

// relatedTargets divides an addon's targets into groups that read no changed file in common.
// A target that changes only through others joins their group, unless they are of several, as
// an index's bundles are. Those that no change has selected come last, with no reason below them.
func relatedTargets(targets []affected.Selected) [][]affected.Selected {
	targets = throughRenamed(targets)

	indexOf := map[graph.ID]int{}
	for i, t := range targets {
		indexOf[t.ID] = i
	}

	sets := newSets(len(targets))
	readerOf := map[string]int{}
	readsFiles := make([]bool, len(targets))

	for i, t := range targets {
		for _, reason := range changesOf(t) {
			if _, isListed := indexOf[sourceOf(reason)]; isListed {
				continue
			}

			if reader, isRead := readerOf[reason.Path]; isRead {
				sets.join(reader, i)
			}
			readerOf[reason.Path] = i
			readsFiles[i] = true
		}
	}

	// A key lists the sets from which a target gets its changes.
	keyOf := func(t affected.Selected) string {
		if i := indexOf[t.ID]; readsFiles[i] {
			return fmt.Sprint([]int{sets.first(i)})
		}

		var from []int
		for _, reason := range changesOf(t) {
			from = append(from, sets.first(indexOf[sourceOf(reason)]))
		}
		slices.Sort(from)

		return fmt.Sprint(slices.Compact(from))
	}

	groups := gather.By(targets, keyOf)
	for i, group := range groups {
		groups[i] = referToOthers(group, indexOf)
	}

	isForced := func(group []affected.Selected) bool { return len(changesOf(group[0])) == 0 }
	if i := slices.IndexFunc(groups, isForced); i >= 0 {
		forced := groups[i]
		groups = append(slices.Delete(groups, i, i+1), forced)
	}

	return groups
}

// throughRenamed says of a target that reads a renamed bundle that all the bundle's changes
// arrive through that. The plan gives it only the folder's new name.
func throughRenamed(targets []affected.Selected) []affected.Selected {
	byFolder := map[string][]affected.Reason{}
	for _, t := range targets {
		if t.Change != affected.Renamed || len(t.Reasons) == 0 || t.Reasons[0].OldPath == "" {
			continue
		}

		passedOn := slices.Clone(t.Reasons)
		for i := range passedOn {
			passedOn[i].Via = []graph.ID{t.ID}
		}
		byFolder[t.Reasons[0].Path] = passedOn
	}

	targets = slices.Clone(targets)
	for i, t := range targets {
		var reasons []affected.Reason
		for _, reason := range t.Reasons {
			if passedOn := byFolder[reason.Path]; passedOn != nil && t.Change != affected.Renamed {
				reasons = append(reasons, passedOn...)
			} else {
				reasons = append(reasons, reason)
			}
		}
		targets[i].Reasons = reasons
	}

	return targets
}

// referToOthers replaces the reasons that another group gives already by the names of its targets.
func referToOthers(group []affected.Selected, listed map[graph.ID]int) []affected.Selected {
	inGroup := map[graph.ID]bool{}
	for _, t := range group {
		inGroup[t.ID] = true
	}

	group = slices.Clone(group)
	for i, t := range group {
		var kept []affected.Reason
		var others []string

		for _, reason := range t.Reasons {
			source := sourceOf(reason)
			if _, isListed := listed[source]; isListed && !inGroup[source] {
				others = append(others, string(source))
			} else {
				kept = append(kept, reason)
			}
		}

		if len(others) > 0 {
			slices.Sort(others)
			kept = append(kept, affected.Reason{Path: "via " + words.JoinFew(slices.Compact(others))})
		}
		group[i].Reasons = kept
	}

	return group
}

// sourceOf returns the target through which a reason arrives, or "" if there is none.
func sourceOf(reason affected.Reason) graph.ID {
	if len(reason.Via) == 0 {
		return ""
	}

	return reason.Via[0]
}

// changesOf returns the reasons of a target that are changes.
func changesOf(t affected.Selected) []affected.Reason {
	return slices.DeleteFunc(slices.Clone(t.Reasons), func(r affected.Reason) bool { return r.Forced })
}

// sets divides the indexes of a list. Each points to an earlier one of its set, and the first to itself.
type sets []int

func newSets(size int) sets {
	s := make(sets, size)
	for i := range s {
		s[i] = i
	}

	return s
}

func (s sets) first(i int) int {
	for s[i] != i {
		i = s[i]
	}

	return i
}

func (s sets) join(i, j int) {
	a := s.first(i)
	b := s.first(j)
	s[max(a, b)] = min(a, b)
}
