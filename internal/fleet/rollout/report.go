package rollout

import (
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
}

// Text returns the diff without Secret values, and then the notes. If the job's
// error is a refusal with several details, it lists them all, because the error's
// own text has only the first few.
func (r Report) Text(jobErr error) string {
	var text strings.Builder
	text.WriteString(render.Diff(r.Before, r.After))

	for _, note := range r.Notes {
		text.WriteString(finding.Printable("note: "+note) + "\n")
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

	if before != nil {
		earlierChange := slices.IndexFunc(hive.RefsOf(report.After), hive.RefOf(*before).Same)
		if earlierChange >= 0 {
			report.After = slices.Delete(report.After, earlierChange, earlierChange+1)
		} else {
			report.Before = append(report.Before, hive.WithoutServerFields(*before))
		}
	}

	if after != nil {
		report.After = append(report.After, hive.WithoutServerFields(*after))
	}
}

// Note adds to the report's notes.
func (s *Session) Note(notes ...string) {
	s.Report.Notes = append(s.Report.Notes, notes...)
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
