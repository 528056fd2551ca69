package terminal

// This file shortens the reasons that a plan shows below a target.

import (
	"fmt"
	"path"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/output/explain"
	"scoper/internal/snapshot"
)

const (
	// maxReasonLines is how many lines of reasons are shown before the rest are counted.
	maxReasonLines = 4
	// minFilesCounted is how many files of one folder it takes to count them on one line.
	minFilesCounted = 3
)

// reasonLines gives a line for each of the first few reasons that a change has
// caused. The files of a folder that was added or removed share one line.
func reasonLines(reasons []affected.Reason) []string {
	var lines []string

	for len(reasons) > 0 {
		reason, count := mergeLeading(reasons)
		rest := reasons[count:]

		if !reason.Forced {
			// A single line beyond the limit is shown, since a count would be no shorter.
			if len(lines) == maxReasonLines && len(rest) > 0 {
				return append(lines, fmt.Sprintf("and %d more files, which `scoper why` lists", len(reasons)))
			}

			lines = append(lines, explain.Reason(reason))
		}

		reasons = rest
	}

	return lines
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
