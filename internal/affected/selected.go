package affected

import (
	"cmp"
	"slices"

	"scoper/internal/graph"
)

// Change says what became of a target.
type Change string

// A target that no change has selected counts as Modified.
const (
	Added    Change = "added"
	Modified Change = "modified"
	Removed  Change = "removed"
	// Renamed is only among the targets of Plan.ForPeople, and never in JSON.
	Renamed Change = "renamed"
)

// Selected is one target of a plan.
type Selected struct {
	ID          graph.ID `json:"id"`
	Kind        string   `json:"kind"`
	Change      Change   `json:"change"`
	Addon       string   `json:"addon,omitempty"`
	Environment string   `json:"environment,omitempty"`
	Shard       string   `json:"shard,omitempty"`
	Reasons     []Reason `json:"reasons"`

	// Before is the target on the base, and After on head. Either may be nil.
	// Their inputs serve to compare; Plan.Runnable gives those to perform.
	Before *graph.Target `json:"-"`
	After  *graph.Target `json:"-"`
	// RenamedTo is set by Plan.ForPeople for a removed target that lives on under an id
	// which the plan leaves out.
	RenamedTo graph.ID `json:"-"`

	// canPerform says that After comes from a tree that is not narrowed.
	canPerform bool
}

func newSelected(change Change, pair graph.Change, reasons []Reason) Selected {
	t := cmp.Or(pair.After, pair.Before)

	return Selected{
		ID:          t.ID,
		Kind:        t.Kind.Name,
		Change:      change,
		Addon:       t.Addon,
		Environment: t.Environment,
		Shard:       t.Shard,
		Reasons:     reasons,
		Before:      pair.Before,
		After:       pair.After,
	}
}

// Target returns the target on head or, if it is removed, on the base.
func (s Selected) Target() graph.Target { return *cmp.Or(s.After, s.Before) }

// IsForced reports whether no change has selected the target, so that Before is not known.
func (s Selected) IsForced() bool { return s.Before == nil && s.Change != Added }

// ReleaseChange returns words such as "1.10.0 → 1.11.0". It returns "" unless the target's
// release is known on both revisions, and differs.
func (s Selected) ReleaseChange() string {
	if s.Before == nil || s.After == nil || s.After.Kind.Release == nil {
		return ""
	}

	from := s.After.Kind.Release(*s.Before)
	to := s.After.Kind.Release(*s.After)
	if from == "" || to == "" || from == to {
		return ""
	}

	return from + " → " + to
}

// inOrder returns the targets in the order of graph.Compare.
func inOrder(targets []Selected) []Selected {
	ordered := append([]Selected{}, targets...)
	slices.SortFunc(ordered, func(a, b Selected) int { return graph.Compare(a.Target(), b.Target()) })

	return ordered
}

func indexByID(targets []Selected) map[graph.ID]*Selected {
	byID := make(map[graph.ID]*Selected, len(targets))
	for i := range targets {
		byID[targets[i].ID] = &targets[i]
	}

	return byID
}

// union returns the targets, followed by those of more whose ids are not among them.
func union(targets, more []Selected) []Selected {
	known := indexByID(targets)

	return slices.Concat(targets, filter(more, func(s Selected) bool { return known[s.ID] == nil }))
}
