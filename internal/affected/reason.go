package affected

import (
	"cmp"
	"slices"

	"scoper/internal/config"
	"scoper/internal/target"
)

// Reason is one cause of a selection: a changed file, its changed fields, and
// the chain of targets through which the change arrives.
type Reason struct {
	// Path is the changed file. Without a base, it is the addon's folder.
	Path   string      `json:"path"`
	Fields []string    `json:"fields"`
	Via    []target.ID `json:"via"`
	// Edits gives the lines and values of the Fields, where they may be shown.
	Edits []Edit `json:"edits,omitempty"`
	// Note says what the fields do not, such as that the file is new.
	Note string `json:"note,omitempty"`
	// Global marks a file that affects everything.
	Global bool `json:"global,omitempty"`
	// Forced marks a selection that no change has caused. Note says why.
	Forced bool `json:"forced,omitempty"`
}

func newReason(path string) Reason { return Reason{Path: path, Fields: []string{}, Via: []target.ID{}} }

// Line returns the line of the first edit, or 0.
func (r Reason) Line() int {
	if len(r.Edits) == 0 {
		return 0
	}
	return r.Edits[0].Line
}

// The notes of a file that is on one revision only.
const (
	noteAdded   = "added"
	noteDeleted = "deleted"
)

func (r Reason) cameOrWent() bool { return r.Note == noteAdded || r.Note == noteDeleted }
func (r Reason) isConfig() bool   { return slices.Contains(config.Files(), r.Path) }

// merge leaves one reason per file and chain, the shortest chains first.
func merge(reasons []Reason) []Reason {
	order := func(a, b Reason) int {
		return cmp.Or(cmp.Compare(len(a.Via), len(b.Via)), cmp.Compare(a.Path, b.Path), slices.Compare(a.Via, b.Via))
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int {
		return cmp.Or(order(a, b), cmp.Compare(len(b.Edits), len(a.Edits)), cmp.Compare(a.Note, b.Note))
	})
	var merged []Reason
	for _, r := range reasons {
		if len(merged) == 0 || order(merged[len(merged)-1], r) != 0 {
			merged = append(merged, r)
			continue
		}
		into := &merged[len(merged)-1]
		for i, field := range r.Fields {
			if !slices.Contains(into.Fields, field) {
				into.Fields = append(slices.Clip(into.Fields), field)
				into.Edits = append(slices.Clip(into.Edits), r.Edits[min(i, len(r.Edits)):min(i+1, len(r.Edits))]...)
			}
		}
		if into.Edits == nil && into.Note == "" {
			into.Note = r.Note
		}
	}
	return merged
}

// shareFields gives a reason that knows only its file, as when a template reads
// addon.yaml, the fields that another target saw change there.
func shareFields(targets []Selected) {
	fullest := map[string]Reason{}
	for _, s := range targets {
		for _, r := range s.Reasons {
			if s.Kind == target.Check && r.Note == "" && len(r.Via) == 0 && len(r.Edits) > 0 && !r.isConfig() {
				if known, ok := fullest[r.Path]; !ok || slices.Compare(r.Fields, known.Fields) < 0 {
					fullest[r.Path] = r
				}
			}
		}
	}
	for _, s := range targets {
		for i, r := range s.Reasons {
			if full, ok := fullest[r.Path]; ok && len(r.Fields) == 0 && !r.Global && s.Kind != target.Task {
				s.Reasons[i].Fields, s.Reasons[i].Edits = full.Fields, full.Edits
			}
		}
	}
}
