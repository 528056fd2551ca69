// Package explain puts into words why a plan selects a target, so that the
// terminal and the merge request's comment say the same, and why a run has failed.
// Its text is not escaped: the caller does that for its own medium.
package explain

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"scoper/internal/affected"
)

const (
	// FewFields is how many changed fields of one file a plan shows.
	FewFields = 3
	// maxItems is how many added and removed items of a list are named. More are counted.
	maxItems = 6
)

// Reason puts a reason on one line: the file, the first few fields that changed
// in it, and the chain of targets through which the change arrives. For example:
//
//	addons/oak/metadata/stage/addon.yaml:7  addonImageSetVersion: 1.0.0 → 1.1.0  (via index/oak)
func Reason(r affected.Reason) string { return PartsOf(r, FewFields).String() }

// Parts is a reason in words, for a caller that lays them out itself.
type Parts struct {
	// Place is the file and line. For a selection that no change has caused, it says why.
	Place   string
	Changes []string
	Notes   []string
}

// PartsOf describes a reason with at most fieldLimit of its fields.
func PartsOf(r affected.Reason, fieldLimit int) Parts {
	if r.Forced {
		return Parts{Place: r.Note}
	}

	place := r.Path
	if r.OldPath != "" {
		place = r.OldPath + " → " + strings.TrimPrefix(r.Path, path.Dir(r.OldPath)+"/")
	}
	if r.Line() > 0 {
		place += fmt.Sprint(":", r.Line())
	}

	return Parts{Place: place, Changes: changedFields(r, fieldLimit), Notes: notesOf(r)}
}

// String puts the parts on one line.
func (p Parts) String() string {
	text := p.Place
	if len(p.Changes) > 0 {
		text += "  " + strings.Join(p.Changes, "; ")
	}
	if len(p.Notes) > 0 {
		text += "  " + p.InParentheses()
	}

	return text
}

// InParentheses joins the notes.
func (p Parts) InParentheses() string { return "(" + strings.Join(p.Notes, ", ") + ")" }

// changedFields describes the fields of a reason up to the limit, and counts the rest.
func changedFields(r affected.Reason, limit int) []string {
	// A single field beyond the limit is shown, since a count would save little.
	shown := r.Fields
	if len(shown) > limit+1 {
		shown = shown[:limit]
	}

	var changes []string
	for _, field := range shown {
		changes = append(changes, describeField(field, r.Edits))
	}

	if more := len(r.Fields) - len(shown); more > 0 {
		changes = append(changes, fmt.Sprintf("and %d more", more))
	}

	return changes
}

// describeField names a field, with its values if one of the edits has them.
func describeField(field string, edits []affected.Edit) string {
	for _, edit := range edits {
		if edit.Field == field {
			return describeEdit(edit)
		}
	}

	return field
}

// describeEdit gives "field: +new -old" for a list, and "field: old → new" for another value.
func describeEdit(edit affected.Edit) string {
	values := edit.Written

	var items []string
	for _, item := range values.Added {
		items = append(items, "+"+item)
	}
	for _, item := range values.Removed {
		items = append(items, "-"+item)
	}

	switch {
	case len(items) > maxItems:
		return fmt.Sprintf("%s: %d added, %d removed", edit.Field, len(values.Added), len(values.Removed))
	case len(items) > 0:
		return edit.Field + ": " + strings.Join(items, " ")
	case values.Before == values.After:
		return edit.Field
	}

	before := cmp.Or(values.Before, "(none)")
	after := cmp.Or(values.After, "(none)")

	return fmt.Sprintf("%s: %s → %s", edit.Field, before, after)
}

// notesOf returns what a reason's line says in parentheses.
func notesOf(r affected.Reason) []string {
	var notes []string
	if r.Note != "" {
		notes = append(notes, r.Note)
	}
	if r.Global {
		notes = append(notes, "global")
	}
	for _, id := range r.Via {
		notes = append(notes, "via "+string(id))
	}

	return notes
}
