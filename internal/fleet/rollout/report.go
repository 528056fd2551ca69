package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/hive"
	"scoper/internal/finding"
	"scoper/internal/render"
)

// Report is what a job has to say, whether or not it succeeded.
type Report struct {
	Summary string `json:"-"`
	Phase   Phase  `json:"phase,omitempty"`
	// Clusters is nil if the job did not get as far as reading them.
	Clusters *Counts `json:"clusters,omitempty"`
	// Notes name what did not stop the job, and still needs a person's attention.
	Notes []string `json:"notes,omitempty"`
	// Before and After are the objects that the job changes, or would change.
	// They may hold Secrets.
	Before, After []hive.Object `json:"-"`
	// UnderWay says what the reconciler waits for, if the job has handed its work over.
	UnderWay string `json:"-"`

	hasBegun bool
}

func (r Report) clone() Report {
	r.Notes = slices.Clone(r.Notes)
	r.Before = slices.Clone(r.Before)
	r.After = slices.Clone(r.After)
	return r
}

// CountChanges returns how many objects the job has written with a difference, and how
// many it has deleted.
func (r Report) CountChanges() (changed, deleted int) {
	before := hive.RefsOf(r.Before)
	for _, object := range r.After {
		i := slices.IndexFunc(before, hive.RefOf(object).Same)
		if i < 0 || hive.Digest(r.Before[i].Object) != hive.Digest(object.Object) {
			changed++
		}
	}

	after := hive.RefsOf(r.After)
	for _, ref := range before {
		if !ref.In(after) {
			deleted++
		}
	}
	return changed, deleted
}

// Text returns the diff without Secret values, and then the notes. If the job's
// error is a refusal with several details, it lists them all, because the error's
// own text has only the first few.
func (r Report) Text(jobErr error) string {
	var text strings.Builder
	text.WriteString(render.Diff(r.Before, r.After))

	for _, note := range r.Notes {
		// The lines after a note's first are commands.
		for line := range strings.SplitSeq("note: "+strings.ReplaceAll(note, "\n", "\n  "), "\n") {
			text.WriteString(finding.Printable(line) + "\n")
		}
	}

	refusal, refused := errors.AsType[*Refusal](jobErr)
	if refused && len(refusal.Details) > 1 {
		for _, detail := range refusal.Details {
			text.WriteString(finding.Printable("in the way: "+detail) + "\n")
		}
	}
	return text.String()
}

// Summarize sets the report's summary to what the job did, or in a dry run to
// what it would do.
func (s *Session) Summarize(did, wouldDo string) {
	if s.Apply {
		s.Report.Summary = did
	} else {
		s.Report.Summary = "dry run: " + wouldDo
	}
}

// NothingToDo sets the report's summary, and keeps the job's outcome out of the record.
func (s *Session) NothingToDo(format string, args ...any) {
	s.nothingToDo = true
	s.Report.Summary = fmt.Sprintf(format, args...)
}

// ShowChange puts a change into the report's diff. A nil object is one that does
// not exist. Two changes to one object show as one, from the first state to the last.
func (s *Session) ShowChange(before, after *hive.Object) {
	report := &s.Report
	ref := hive.RefOf(*cmp.Or(before, after))

	earlierChange := slices.IndexFunc(hive.RefsOf(report.After), ref.Same)
	if earlierChange >= 0 {
		report.After = slices.Delete(report.After, earlierChange, earlierChange+1)
	}

	isFirstChange := earlierChange < 0 && !ref.In(hive.RefsOf(report.Before))
	if before != nil && isFirstChange {
		report.Before = append(report.Before, hive.WithoutServerFields(*before))
	}
	if after != nil {
		report.After = append(report.After, hive.WithoutServerFields(*after))
	}
}

// Note adds to the report's notes what they do not say yet.
func (s *Session) Note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(s.Report.Notes, note) {
			s.Report.Notes = append(s.Report.Notes, note)
		}
	}
}

// NoteLeftBehind names the clusters that kept the addon when they lost its label.
// The migration may be nil.
func (s *Session) NoteLeftBehind(migration *Migration) {
	if migration == nil {
		return
	}
	for _, name := range migration.LeftBehind {
		s.Note(name + " lost its label in Upsert mode, and still has the addon; " +
			"once the mode is Sync, label it, let it sync, and remove the label again")
	}
}
