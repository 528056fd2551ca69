package report

import (
	"cmp"
	"fmt"
	"strings"

	"scoper/internal/affected/verify"
	"scoper/internal/format/words"
)

// Verdict gives one comparison of verify, with each target that the plan missed.
func (s Style) Verdict(v verify.Verdict) string {
	line := short(v.Base) + ".." + cmp.Or(short(v.Head), "working tree") + "  "
	if v.NotVerified != "" {
		return line + s.paint(yellow, "not verified: "+strings.ReplaceAll(v.NotVerified, "\n", " ")) + "\n"
	}
	line += fmt.Sprintf("%d skipped, %d selected (%d with the same output)\n", v.Skipped, v.Selected, len(v.Needless))
	for _, id := range v.Missed {
		line += "  " + s.paint(red, "MISSED "+string(id)+": it is skipped, and its output differs") + "\n"
	}
	return line
}

// Verdicts sums up the comparisons of verify.
func Verdicts(verdicts []verify.Verdict) string {
	var compared, missed, skipped, selected, needless int
	for _, v := range verdicts {
		if v.NotVerified == "" {
			compared++
		}
		missed, skipped, selected, needless = missed+len(v.Missed), skipped+v.Skipped, selected+v.Selected, needless+len(v.Needless)
	}
	switch {
	case compared == 0:
		return ""
	case missed > 0:
		return fmt.Sprintf("\nThe plan missed %s in %s. This is a fault in scoper: report it, and use --all until it is fixed.\n", words.Count(missed, "target"), words.Count(compared, "comparison"))
	}
	return fmt.Sprintf("\nNothing was missed in %s: %d skipped rightly, %d selected, of which %d gave the same output.\n", words.Count(compared, "comparison"), skipped, selected, needless)
}
