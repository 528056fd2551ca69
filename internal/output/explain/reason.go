// Package explain puts into words why a plan selects a target, so that the
// terminal and the merge request's comment say the same. Its text is not escaped:
// the caller does that for its own medium.
package explain

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"scoper/internal/affected"
)

const (
	// maxFields is how many changed fields of one file Reason shows.
	maxFields = 3
	// maxItems is how many added and removed items of a list are named. More are counted.
	maxItems = 6
)

// Reason puts a reason on one line: the file, the first few fields that changed
// in it, and the chain of targets through which the change arrives. For example:
//
//	addons/oak/metadata/stage/addon.yaml:7  addonImageSetVersion: 1.0.0 → 1.1.0  (via index/oak)
func Reason(r affected.Reason) string { return line(r, maxFields) }

// ReasonInFull is Reason with every changed field.
func ReasonInFull(r affected.Reason) string { return line(r, len(r.Fields)) }

// line writes a reason with at most fieldLimit of its fields.
func line(r affected.Reason, fieldLimit int) string {
	if r.Forced {
		return r.Note
	}

	text := r.Path
	if r.OldPath != "" {
		text = r.OldPath + " → " + strings.TrimPrefix(r.Path, path.Dir(r.OldPath)+"/")
	}
	if r.Line() > 0 {
		text += fmt.Sprint(":", r.Line())
	}
	if changes := changedFields(r, fieldLimit); len(changes) > 0 {
		text += "  " + strings.Join(changes, "; ")
	}
	if notes := notesOf(r); len(notes) > 0 {
		text += "  (" + strings.Join(notes, ", ") + ")"
	}

	return text
}

// changedFields describes the fields of a reason up to the limit, and counts the rest.
func changedFields(r affected.Reason, limit int) []string {
	shown := r.Fields[:min(len(r.Fields), limit)]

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
	var items []string
	for _, item := range edit.Added {
		items = append(items, "+"+item)
	}
	for _, item := range edit.Removed {
		items = append(items, "-"+item)
	}

	switch {
	case len(items) > maxItems:
		return fmt.Sprintf("%s: %d added, %d removed", edit.Field, len(edit.Added), len(edit.Removed))
	case len(items) > 0:
		return edit.Field + ": " + strings.Join(items, " ")
	case edit.Before == edit.After:
		return edit.Field
	}

	before := cmp.Or(edit.Before, "(none)")
	after := cmp.Or(edit.After, "(none)")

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
