package finding

import (
	"cmp"
	"slices"
	"strings"
)

// List is the findings of one piece of work.
type List []Finding

// Errors returns the findings that fail a target.
func (l List) Errors() List { return l.Where(isError) }

// Failed reports whether any finding is an error.
func (l List) Failed() bool { return slices.ContainsFunc(l, isError) }

func isError(f Finding) bool { return f.Severity == Error }

// Where returns a new list of the findings that keep accepts.
func (l List) Where(keep func(Finding) bool) List {
	var kept List
	for _, f := range l {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Sorted returns a copy in the order of files and lines, without duplicates.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortFunc(sorted, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Check, b.Check),
			cmp.Compare(a.Field, b.Field),
			cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.Severity, b.Severity),
		)
	})
	return slices.Compact(sorted)
}

// String gives one finding per line.
func (l List) String() string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}
