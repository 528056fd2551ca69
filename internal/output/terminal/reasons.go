package terminal

// This file shortens and lays out the reasons that a plan shows below its targets.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/output/explain"
	"scoper/internal/snapshot"
)

const (
	// maxReasonLines is how many lines of reasons are shown before the rest are counted.
	maxReasonLines = 4
	// minFilesCounted is how many files of one folder it takes to count them on one line.
	minFilesCounted = 3
)

// writeCause gives a line for each of the first few reasons. The files of a folder that
// was added or removed share one.
func (s Style) writeCause(out *strings.Builder, c cause) {
	const indent = "      "

	reasons := c.reasons
	for count := 0; len(reasons) > 0; count++ {
		reason, merged := mergeLeading(reasons)
		rest := reasons[merged:]

		// A single line beyond the limit is shown, since a count would be no shorter.
		if count == maxReasonLines && len(rest) > 0 {
			more := "and " + words.Count(len(reasons), "more file") + ", which `scoper why` lists"
			out.WriteString(s.Wrap(len(indent), indent+s.paint(faint, more)))

			return
		}

		parts := explain.PartsOf(reason, explain.FewFields)
		if c.only != "" {
			parts.Notes = append(parts.Notes, "only for "+c.only)
		}
		out.WriteString(s.reason(indent, faint, parts))

		reasons = rest
	}
}

// reason puts a reason on one line if it fits, and otherwise each of its fields on their own.
func (s Style) reason(indent string, c colour, parts explain.Parts) string {
	line := indent + s.paint(c, parts.String())
	if s.fits(line) {
		return line + "\n"
	}

	details := parts.Changes
	if len(parts.Notes) > 0 {
		details = append(details, parts.InParentheses())
	}

	text := s.Wrap(len(indent)+2, indent+s.paint(c, parts.Place))
	for _, detail := range details {
		text += s.Wrap(len(indent)+4, indent+"  "+s.paint(c, detail))
	}

	return text
}

// mergeLeading returns a reason that stands for the first count reasons. If several
// say the same of files in one folder, its Path is words such as "5 files in dir/".
// Otherwise it is the first reason alone.
func mergeLeading(reasons []affected.Reason) (merged affected.Reason, count int) {
	first := reasons[0]
	dir := path.Dir(first.Path)
	parent := path.Dir(dir)

	files := 1
	for _, next := range reasons[1:] {
		if !differOnlyInPath(first, next) {
			break
		}

		// Sibling folders count as one, as a bundle's manifests and metadata do.
		nextDir := path.Dir(next.Path)
		if !snapshot.Within(nextDir, dir) {
			if path.Dir(nextDir) != parent {
				break
			}
			dir = parent
		}

		files++
	}

	if files < minFilesCounted {
		return first, 1
	}

	first.Path = fmt.Sprintf("%d files in %s/", files, dir)

	return first, files
}

// differOnlyInPath reports whether two reasons say the same of their files, and name no fields.
func differOnlyInPath(a, b affected.Reason) bool {
	if len(a.Fields) > 0 || len(b.Fields) > 0 || a.OldPath != "" {
		return false
	}

	return a.Note == b.Note && a.Global == b.Global && slices.Equal(a.Via, b.Via)
}
