package affected

// A pipeline is green although work is under way, or held back by such work. Comparing
// with an older base selects most of it again. This file holds what covers the rest:
// work that no change selected, that a manual job handed over, or whose record is gone.

import (
	"fmt"
	"strings"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// maxUnfinished bounds Origin.Unfinished, which has to fit into a variable.
const maxUnfinished = 500

// Unsettled is what a pipeline's plan tells later ones about work that may be handed over.
type Unsettled struct {
	// MayHandOver are the targets that may be under way or held back when the report is
	// written. Only the Record shows that they have passed.
	MayHandOver []graph.ID `json:"mayHandOver,omitempty"`
	// Watched has this pipeline's Watch, and then those of earlier ones, newest first.
	Watched []Watch `json:"watched,omitempty"`
}

// Watch is the work of one pipeline that waits for a person, and may then be handed over.
// That can happen long after newer pipelines have succeeded, so each passes it on.
type Watch struct {
	// Pipeline is 0 in that pipeline's own plan.
	Pipeline int64 `json:"pipeline,omitempty"`
	// Targets are selected again together, so that none runs without what it needs.
	Targets []graph.ID `json:"targets"`
	// Jobs are those that have not yet finished their targets.
	Jobs []WatchedJob `json:"jobs"`
}

// WatchedJob is a job that leaves statuses.
type WatchedJob struct {
	Name   string `json:"name"`
	Number int    `json:"number"`
	// Optional jobs repeat the work of others, and mostly never run.
	Optional bool `json:"optional,omitempty"`
}

// withUnfinished adds to the selected targets those of head that the Origin lists as
// unfinished. The Origin that it returns lists only the added ones or, if they are too
// many, is a fallback.
func withUnfinished(head *load.Tree, origin Origin, selected []Selected) ([]Selected, Origin) {
	isSelected := indexByID(selected)
	missing := filter(sortedSet(origin.Unfinished), func(id graph.ID) bool { return isSelected[id] == nil })

	origin.Unfinished = nil
	if len(missing) > maxUnfinished {
		origin.Fallback = fmt.Sprintf("earlier pipelines may have left %d targets under way or held back", len(missing))

		return selected, origin
	}
	if len(missing) == 0 {
		return selected, origin
	}

	origin.Unfinished = missing

	return union(selected, unfinishedTargets(head, missing)), origin
}

// unfinishedTargets selects the targets with some ids, and the steps after those.
func unfinishedTargets(head *load.Tree, ids []graph.ID) []Selected {
	isWanted := map[graph.ID]bool{}
	isWantedKind := map[string]bool{}
	var folders []string

	for _, id := range ids {
		isWanted[id] = true
		isWantedKind[id.Kind()] = true

		for part := range strings.SplitSeq(string(id), "/") {
			if head.HasFolder(part) {
				folders = append(folders, part)
			}
		}
	}

	finders := head.FindersWhere(func(kind *graph.Kind) bool { return isWantedKind[kind.Name] })
	candidates := forced(head, sortedSet(folders), finders, "an earlier pipeline may have left it under way or held back")

	return filter(candidates, func(s Selected) bool { return isWanted[s.Target().FirstStep()] })
}
