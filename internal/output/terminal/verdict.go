package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"scoper/internal/affected/verify"
	"scoper/internal/format/words"
)

// Verdict shows one comparison of verify, with each target that the plan missed.
func (s Style) Verdict(v verify.Verdict) string {
	revisions := shortCommit(v.Base) + ".." + cmp.Or(shortCommit(v.Head), "working tree")

	if v.NotVerified != "" {
		why := strings.ReplaceAll(v.NotVerified, "\n", " ")

		return s.Wrap(4, revisions+"  "+s.paint(yellow, "not verified: "+why))
	}

	text := s.Wrap(4, fmt.Sprintf("%s  %d skipped, %d selected (%d with the same output)",
		revisions, v.Skipped, v.Selected, len(v.Needless)))
	for _, id := range v.Missed {
		text += s.Wrap(4, "  "+s.paint(red, "MISSED "+string(id)+": it is skipped, and its output differs"))
	}

	return text
}

// VerdictTotals sums up the comparisons of verify. It returns "" if none could be made.
func (s Style) VerdictTotals(verdicts []verify.Verdict) string {
	var compared, missed, skipped, selected, needless int

	for _, v := range verdicts {
		if v.NotVerified == "" {
			compared++
		}

		missed += len(v.Missed)
		skipped += v.Skipped
		selected += v.Selected
		needless += len(v.Needless)
	}

	if compared == 0 {
		return ""
	}

	comparisons := words.Count(compared, "comparison")
	if missed > 0 {
		return "\n" + s.Wrap(0, fmt.Sprintf("The plan missed %s in %s. "+
			"This is a fault in scoper: report it, and use --all until it is fixed.",
			words.Count(missed, "target"), comparisons))
	}

	return "\n" + s.Wrap(0, fmt.Sprintf("Nothing was missed in %s: "+
		"%d skipped rightly, %d selected, of which %d gave the same output.",
		comparisons, skipped, selected, needless))
}
