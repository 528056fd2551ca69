package affected

import (
	"cmp"
	"slices"

	"scoper/internal/config"
	"scoper/internal/graph"
)

// Reason is one cause of a selection: a changed file, its changed fields, and
// the chain of targets through which the change arrives.
type Reason struct {
	// Path is the changed file. For a Forced reason, it is the addon's folder.
	Path   string     `json:"path"`
	Fields []string   `json:"fields"`
	Via    []graph.ID `json:"via"`
	// Edits gives the lines and values of the Fields, where they may be shown.
	Edits []Edit `json:"edits,omitempty"`
	// Note says what the fields do not, such as that the file is new.
	Note string `json:"note,omitempty"`
	// Global marks a file that affects everything.
	Global bool `json:"global,omitempty"`
	// Forced marks a selection that no change has caused. Note says why.
	Forced bool `json:"forced,omitempty"`
	// OldPath is set if Path is a folder that was renamed. See Plan.ForPeople.
	OldPath string `json:"-"`
}

// The notes of a file that is on one revision only.
const (
	noteAdded   = "added"
	noteDeleted = "deleted"
)

// newReason returns a reason whose lists are empty, and not null, in JSON.
func newReason(path string) Reason {
	return Reason{Path: path, Fields: []string{}, Via: []graph.ID{}}
}

// noteOnly returns a reason that has no Path yet.
func noteOnly(note string) Reason {
	reason := newReason("")
	reason.Note = note

	return reason
}

// Line returns the line of the first edit, or 0.
func (r Reason) Line() int {
	if len(r.Edits) == 0 {
		return 0
	}

	return r.Edits[0].Line
}

func (r Reason) cameOrWent() bool { return r.Note == noteAdded || r.Note == noteDeleted }

func (r Reason) isConfig() bool { return slices.Contains(config.Files(), r.Path) }

// isOwnFile reports whether the reason is a changed file that concerns the target in particular.
func (r Reason) isOwnFile() bool { return !r.Forced && !r.Global && !r.isConfig() }

// compareRoutes orders reasons by file and chain, the shortest chains first.
func compareRoutes(a, b Reason) int {
	return cmp.Or(
		cmp.Compare(len(a.Via), len(b.Via)),
		cmp.Compare(a.Path, b.Path),
		slices.Compare(a.Via, b.Via),
	)
}

// mergeReasons leaves one reason for each file and chain. The one with the most
// edits takes in the others.
func mergeReasons(reasons []Reason) []Reason {
	ordered := slices.SortedStableFunc(slices.Values(reasons), func(a, b Reason) int {
		return cmp.Or(
			compareRoutes(a, b),
			cmp.Compare(len(b.Edits), len(a.Edits)),
			cmp.Compare(a.Note, b.Note),
		)
	})

	var merged []Reason
	for _, reason := range ordered {
		last := len(merged) - 1
		if last >= 0 && compareRoutes(merged[last], reason) == 0 {
			merged[last] = merged[last].with(reason)
		} else {
			merged = append(merged, reason)
		}
	}

	return merged
}

// with returns the reason, completed by another about the same file and chain.
func (r Reason) with(other Reason) Reason {
	for i, field := range other.Fields {
		if slices.Contains(r.Fields, field) {
			continue
		}

		r.Fields = append(slices.Clip(r.Fields), field)
		if i < len(other.Edits) {
			r.Edits = append(slices.Clip(r.Edits), other.Edits[i])
		}
	}

	if len(r.Edits) == 0 && r.Note == "" {
		r.Note = other.Note
	}

	return r
}

// shareFields gives a reason that knows only its file the fields that another
// target saw change there. See graph.FieldSharing.
func shareFields(targets []Selected) []Selected {
	lent := lentFields(targets)

	shared := slices.Clone(targets)
	for i, s := range targets {
		if s.Target().Kind.Fields == graph.IgnoresFields {
			continue
		}

		reasons := slices.Clone(s.Reasons)
		for j, reason := range reasons {
			lender, found := lent[reason.Path]
			if found && len(reason.Fields) == 0 && !reason.Global {
				reasons[j].Fields = lender.Fields
				reasons[j].Edits = lender.Edits
			}
		}
		shared[i].Reasons = reasons
	}

	return shared
}

// lentFields returns, by file, a reason that shows what was edited there.
func lentFields(targets []Selected) map[string]Reason {
	lent := map[string]Reason{}

	for _, s := range targets {
		if s.Target().Kind.Fields != graph.LendsFields {
			continue
		}

		for _, reason := range s.Reasons {
			isPlainEdit := len(reason.Edits) > 0 && len(reason.Via) == 0 && reason.Note == ""
			if !isPlainEdit || reason.isConfig() {
				continue
			}

			// Where several targets read one file, their order must not decide.
			known, found := lent[reason.Path]
			if !found || slices.Compare(reason.Fields, known.Fields) < 0 {
				lent[reason.Path] = reason
			}
		}
	}

	return lent
}
