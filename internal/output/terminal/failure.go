package terminal

import (
	"strings"

	"scoper/internal/format/words"
	"scoper/internal/output/explain"
)

// maxFailures is how many causes the end of a log gives. The others stand further up.
const maxFailures = 5

// Failures ends a log with what has failed, why, and what to do next. It returns "" for none.
func (s Style) Failures(failures []explain.Failure) string {
	var out strings.Builder

	if more := len(failures) - maxFailures; more > 0 {
		failures = failures[:maxFailures]
		out.WriteString("\n" + s.Wrap(0, "The list above has "+words.Count(more, "more failure")+", with other causes than these."))
	}

	for _, failure := range failures {
		label := "Failed"
		if failure.IsBlocked {
			label = "Blocked"
		}

		out.WriteString("\n")
		out.WriteString(s.labelled(red, label, words.JoinFew(failure.Names)))
		out.WriteString(s.labelled(bold, "Cause", strings.Split(failure.Cause, "\n")...))
		out.WriteString(s.labelled(bold, "Next", failure.Next))

		if failure.Command != "" {
			out.WriteString(strings.Repeat(" ", labelWidth+2) + s.paint(cyan, failure.Command) + "\n")
		}
	}

	return out.String()
}
