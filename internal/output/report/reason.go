package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/affected"
)

// maxEdits is how many edits of one file a line shows.
const maxEdits = 3

// Reason puts a reason on one line, the same wherever a plan is shown: the file,
// what changed in it, and the chain. The text is not escaped.
func Reason(r affected.Reason) string { return reasonLine(r, maxEdits) }

func reasonLine(r affected.Reason, most int) string {
	if r.Forced {
		return r.Note
	}
	line := r.Path
	if r.Line() > 0 {
		line += fmt.Sprint(":", r.Line())
	}
	var changes []string
	for _, field := range r.Fields[:min(len(r.Fields), most)] {
		if i := slices.IndexFunc(r.Edits, func(e affected.Edit) bool { return e.Field == field }); i >= 0 {
			field = edit(r.Edits[i])
		}
		changes = append(changes, field)
	}
	if more := len(r.Fields) - most; more > 0 {
		changes = append(changes, fmt.Sprintf("and %d more", more))
	}
	if changes != nil {
		line += "  " + strings.Join(changes, "; ")
	}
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
	if notes != nil {
		line += "  (" + strings.Join(notes, ", ") + ")"
	}
	return line
}

func edit(e affected.Edit) string {
	var items []string
	for _, item := range e.Added {
		items = append(items, "+"+item)
	}
	for _, item := range e.Removed {
		items = append(items, "-"+item)
	}
	switch {
	case len(items) > 2*maxEdits:
		return fmt.Sprintf("%s: %d added, %d removed", e.Field, len(e.Added), len(e.Removed))
	case items != nil:
		return e.Field + ": " + strings.Join(items, " ")
	case e.Before == e.After:
		return e.Field
	}
	return fmt.Sprintf("%s: %s → %s", e.Field, cmp.Or(e.Before, "(none)"), cmp.Or(e.After, "(none)"))
}
