// Package diff compares a target on two revisions, by the [graph.View] that its kind
// declares, so that the terminal and the merge request's comment show the same. Its text
// is not escaped: the caller does that for its own medium.
package diff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// Diff is what a change does to one target.
type Diff struct {
	Target affected.Selected
	// Note is a sentence on a side that cannot be shown, or "".
	Note string
	// Errors are the lines that say why head cannot be shown. There are then no Hunks.
	Errors string
	// Hunks is a unified diff without file headers, or "".
	Hunks string
	// Pictures draw the Hunks, if the View can.
	Pictures []graph.Picture
	// Also holds the later targets to which the change does the same. See [Join].
	Also []affected.Selected
}

// IsEmpty reports whether both revisions look the same.
func (d Diff) IsEmpty() bool { return d.Note == "" && d.Hunks == "" }

// OfPlan returns the diffs of a plan's targets that are not empty, in the plan's order
// and joined.
func OfPlan(ctx context.Context, plan *affected.Plan) []Diff {
	// A sound comparison has found every target that differs, so a forced one does not.
	isCompared := plan.Base != "" && plan.Fallback == ""

	all := load.InParallel(plan.ForPeople().Targets, func(s affected.Selected) []Diff {
		if s.Target().Kind.View == nil || (s.IsForced() && isCompared) {
			return nil
		}

		d := Of(ctx, s)
		if d.IsEmpty() {
			return nil
		}

		return []Diff{d}
	})

	var joined []Diff
	for _, d := range all {
		joined = Join(joined, d)
	}

	return joined
}

// Join appends a diff, as append does. If its View joins equal diffs and the list has
// one, it only adds the target to that.
func Join(diffs []Diff, d Diff) []Diff {
	if !d.view().JoinsEqual {
		return append(diffs, d)
	}

	// Only the diffs of one addon are joined, and those stand together.
	for i := len(diffs) - 1; i >= 0 && diffs[i].Target.Addon == d.Target.Addon; i-- {
		if d.saysTheSameAs(diffs[i]) {
			diffs[i].Also = append(diffs[i].Also, d.Target)

			return diffs
		}
	}

	return append(diffs, d)
}

func (d Diff) view() *graph.View { return d.Target.Target().Kind.View }

func (d Diff) saysTheSameAs(other Diff) bool {
	a := d.Target
	b := other.Target
	if a.Environment != b.Environment || a.Change != b.Change || d.view() != other.view() {
		return false
	}

	return d.Note == other.Note && d.Errors == other.Errors && withoutPositions(d.Hunks) == withoutPositions(other.Hunks)
}

// withoutPositions drops the line numbers of hunks, which tell only how much else a text holds.
func withoutPositions(hunks string) string {
	var text strings.Builder

	for line := range strings.Lines(hunks) {
		if strings.HasPrefix(line, "@@") {
			line = "@@\n"
		}
		text.WriteString(line)
	}

	return text.String()
}

// Of returns the diff of a target whose kind has a View.
func Of(ctx context.Context, s affected.Selected) Diff {
	if s.RenamedTo != "" {
		return Diff{Target: s, Note: "Its folder is renamed, and its new name is not selected."}
	}

	before, after := s.Target().Kind.View.Texts(ctx, graph.Change{Before: s.Before, After: s.After})
	d := Diff{Target: s}

	switch {
	case after.Err != nil:
		d.Note = "It has errors, so what it would become cannot be shown."
		d.Errors = after.Err.Error()
	case before.Err != nil && s.After == nil:
		d.Note = "It had errors before, so what is removed cannot be shown."
	case before.Err != nil:
		d.Note = "It had errors before, so all of it is shown."
		d.Hunks = hunks("", after.Lines)
	case s.IsForced():
		d.Note = "It is not compared with a base, so all of it is shown."
		d.Hunks = hunks("", after.Lines)
	default:
		d.Hunks = hunks(before.Lines, after.Lines)
	}

	if d.Hunks != "" {
		d.Pictures = after.Pictures
	}
	if d.IsEmpty() && s.Change == affected.Renamed {
		d.Note = "It is the same under its new name."
	}

	return d
}

// hunks returns "" for equal texts.
func hunks(before, after string) string {
	unified := udiff.Unified("before", "after", before, after)

	return strings.TrimPrefix(unified, "--- before\n+++ after\n")
}

// WhyNone says what was compared, for a plan that has no diff.
func WhyNone(plan *affected.Plan) string {
	var titles []string
	for _, finder := range plan.Tree.Finders {
		view := finder.Kind.View
		if view != nil && !slices.Contains(titles, view.Title) {
			titles = append(titles, view.Title)
		}
	}

	text := "nothing changes in the " + words.Join(titles, "or")
	if plan.Base != "" {
		text += fmt.Sprintf(", compared with %.8s", plan.Base)
	}
	if count := len(plan.Targets); count > 0 {
		text += fmt.Sprintf("; `scoper plan` shows the %s", words.Count(count, "affected target"))
	}

	return text
}
