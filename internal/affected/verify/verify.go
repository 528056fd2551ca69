// Package verify shows that skipping was safe. [Perform] does all the work of a
// revision, with none of the planner's shortcuts, and returns its [Outputs].
// [Compare] holds a plan to the outputs of its two revisions, and gives a [Verdict].
package verify

import (
	"maps"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/graph"
)

// Verdict is how a plan stands against the outputs of its two revisions.
type Verdict struct {
	Base string `json:"base"`
	// Head is "" for the working tree.
	Head string `json:"head"`
	// Missed were skipped, and their output differs. Any is a bug in scoper.
	Missed []graph.ID `json:"missed"`
	// Needless were selected, and their output is the same, as when a check passes twice.
	Needless []graph.ID `json:"needless"`
	Selected int        `json:"selected"`
	Skipped  int        `json:"skipped"`
	// NotVerified says why the two could not be compared.
	NotVerified string `json:"notVerified,omitempty"`
}

// Compare holds a plan to the outputs of its base and head.
func Compare(plan *affected.Plan, before, after Outputs) Verdict {
	verdict := Verdict{
		Base:     plan.Base,
		Head:     plan.Head,
		Missed:   []graph.ID{},
		Needless: []graph.ID{},
	}
	if plan.Uncommitted {
		verdict.Head = ""
	}

	either := Outputs{}
	maps.Copy(either, before)
	maps.Copy(either, after)

	for _, id := range slices.Sorted(maps.Keys(either)) {
		_, onHead := after[id]
		differs := before[id] != after[id]

		switch {
		case plan.Find(id) != nil:
			verdict.Selected++
			if !differs {
				verdict.Needless = append(verdict.Needless, id)
			}

		case !differs:
			verdict.Skipped++

		case onHead || !mayOmitRemoval(plan, id):
			verdict.Missed = append(verdict.Missed, id)
		}
	}

	return verdict
}

// mayOmitRemoval reports whether a plan is right not to list a target that head
// lacks. A plan that fell back to everything does not claim to know what is gone.
// Nor does one whose addon's folder cannot be read: it selects what will fail there.
func mayOmitRemoval(plan *affected.Plan, id graph.ID) bool {
	if plan.Fallback != "" {
		return true
	}

	parts := strings.Split(string(id), "/")

	return slices.ContainsFunc(plan.Targets, func(s affected.Selected) bool {
		isSameAddon := s.After != nil && slices.Contains(parts, s.Addon)

		return isSameAddon && plan.Tree.Addons.Obstacle(s.Addon) != nil
	})
}
