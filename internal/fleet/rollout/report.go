package rollout

import (
	"errors"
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
	// Notes name what did not stop the job, and still needs a person's eye.
	Notes []string `json:"notes,omitempty"`
	// Before and After are the objects that the job changes, or would change.
	// They may hold Secrets.
	Before, After []hive.Object `json:"-"`
}

// Text gives the diff without Secret values, then the notes, then everything
// that stood in the way of a job that ended with err, if that was several things.
func (r Report) Text(err error) string {
	lines := slices.Clone(r.Notes)
	for i := range lines {
		lines[i] = "note: " + lines[i]
	}
	if refusal, refused := errors.AsType[*Refusal](err); refused && len(refusal.Details) > 1 {
		for _, detail := range refusal.Details {
			lines = append(lines, "in the way: "+detail)
		}
	}
	var text strings.Builder
	text.WriteString(render.Diff(r.Before, r.After))
	for _, line := range lines {
		text.WriteString(finding.Printable(line) + "\n")
	}
	return text.String()
}
