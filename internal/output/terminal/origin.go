package terminal

import (
	"fmt"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/format/words"
)

// origin says how a plan came about: what was compared, and what was left out.
func (s Style) origin(plan *affected.Plan) string {
	var text string

	switch {
	case plan.Base != "":
		text += s.labelled(plain, "Base", shortCommit(plan.Base)+", "+plan.Why)
	case plan.Fallback == "":
		text += s.labelled(plain, "Base", "none, "+plan.Why)
	}

	text += s.labelled(plain, "Head", describeHead(plan))

	if plan.Base != "" && plan.Origin.Everything != "" {
		text += s.labelled(plain, "Forced", "all targets, as "+plan.Origin.Everything)
	}
	if count := len(plan.Origin.Unfinished); count > 0 {
		text += s.labelled(plain, "Again", words.Count(count, "target")+" that earlier pipelines may have left under way or held back")
	}
	if plan.Narrows() {
		text += s.labelled(plain, "Only", strings.Join(plan.Names(), ", "))
	}
	if len(plan.Ignored) > 0 {
		text += s.labelled(plain, "Ignored", shortList(plan.Ignored))
	}

	return text
}

func describeHead(plan *affected.Plan) string {
	switch {
	case plan.Head == "":
		return "the files in the folder"
	case plan.Uncommitted:
		return "the working tree: " + shortCommit(plan.Head) + " and uncommitted changes"
	default:
		return shortCommit(plan.Head)
	}
}

// shortList joins a few names. Of a longer list, it names some and counts the rest.
func shortList(names []string) string {
	const maxEntries = 4 // the count is one of them

	if len(names) <= maxEntries {
		return strings.Join(names, ", ")
	}

	shown := names[:maxEntries-1]

	return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-len(shown))
}

func shortCommit(commit string) string {
	const length = 8

	return commit[:min(len(commit), length)]
}
