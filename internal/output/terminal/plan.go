package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/gather"
)

// Plan shows a plan: what is unsure, the targets by addon with their reasons, what
// is dangerous, and how the plan came about.
func (s Style) Plan(plan *affected.Plan) string {
	plan = plan.ForPeople()

	var out strings.Builder
	if plan.Fallback != "" {
		out.WriteString(s.lines(yellow, []string{"Everything is selected: " + plan.Fallback + "."}) + "\n")
	}

	batches := plan.Batches()
	s.writeTargets(&out, batches.Without(plan.Targets))
	for _, batch := range batches.All {
		s.writeBatch(&out, batch)
	}

	s.writeHazards(&out, plan.Hazards)

	for _, warning := range plan.Warnings {
		fmt.Fprintf(&out, "%s\n%s\n", s.paint(yellow, "WARNING"), s.sentences(warning))
	}

	out.WriteString(s.origin(plan))
	out.WriteString(s.lines(bold, []string{planTotals(plan)}))

	return out.String()
}

// writeTargets writes a paragraph for each addon. Targets that a file has selected together
// stand together, with their reasons below them.
func (s Style) writeTargets(out *strings.Builder, targets []affected.Selected) {
	for ofAddon := range gather.Runs(targets, func(t affected.Selected) string { return t.Addon }) {
		fmt.Fprintln(out, s.addonHeading(ofAddon[0].Addon))

		for _, related := range relatedTargets(ofAddon) {
			for _, t := range related {
				out.WriteString(s.Wrap(4, "  "+s.targetLine(t)))
			}
			for _, cause := range causesOf(related) {
				s.writeCause(out, cause)
			}
		}

		out.WriteString("\n")
	}
}

// writeBatch writes one paragraph for all the targets of a batch.
func (s Style) writeBatch(out *strings.Builder, batch *affected.Batch) {
	count := words.Count(len(batch.Targets), "target")

	fmt.Fprintln(out, s.paint(bold, "many addons"))
	out.WriteString(s.Wrap(4, fmt.Sprintf("  %s  (%s, which -o json lists)", s.targetLine(batch.Whole), count)))

	s.writeCause(out, cause{reasons: changesOf(batch.Whole)})
	for _, line := range batch.Lines {
		out.WriteString(s.Wrap(6, "    "+s.paint(plain, line)))
	}
	for _, exception := range batch.Exceptions {
		out.WriteString(s.Wrap(8, "      "+s.paint(yellow, exception.Addon+": "+exception.Why)))
	}

	out.WriteString("\n")
}

// addonHeading stands above the targets of an addon, or above those of none.
func (s Style) addonHeading(addon string) string {
	return s.paint(bold, cmp.Or(addon, "across addons"))
}

// targetLine marks a target's id as added, removed, renamed or modified, and names its new release.
func (s Style) targetLine(t affected.Selected) string {
	id := string(t.ID)

	var line string
	switch t.Change {
	case affected.Added:
		line = s.paint(green, "+ "+id)
	case affected.Removed:
		line = s.paint(red, "- "+id)
	case affected.Renamed:
		line = s.paint(yellow, "> "+id)
	default:
		line = s.paint(yellow, "~ "+id)
	}

	if release := t.ReleaseChange(); release != "" {
		line += "  " + s.paint(bold, release)
	}

	return line
}

// writeHazards writes a paragraph for each run of hazards that have the same
// target and kind.
func (s Style) writeHazards(out *strings.Builder, hazards []graph.Hazard) {
	for i, hazard := range hazards {
		startsParagraph := i == 0 || !sameTargetAndKind(hazard, hazards[i-1])
		endsParagraph := i == len(hazards)-1 || !sameTargetAndKind(hazard, hazards[i+1])

		if startsParagraph {
			fmt.Fprintf(out, "%s %s\n", s.hazardLabel(hazard.Kind), s.paint(bold, string(hazard.Target)))
		}
		out.WriteString(s.sentences(hazard.Message))
		if endsParagraph {
			out.WriteString("\n")
		}
	}
}

func sameTargetAndKind(a, b graph.Hazard) bool {
	return a.Target == b.Target && a.Kind == b.Kind
}

func (s Style) hazardLabel(kind graph.HazardKind) string {
	return s.paint(red, strings.ToUpper(string(kind)))
}

// sentences indents a message, with each sentence on a line of its own.
func (s Style) sentences(message string) string {
	var out strings.Builder
	for sentence := range strings.SplitAfterSeq(s.paint(plain, message), ". ") {
		out.WriteString(s.Wrap(6, "    "+strings.TrimSuffix(sentence, " ")))
	}

	return out.String()
}

// planTotals says in a sentence how much runs and how much is skipped.
func planTotals(plan *affected.Plan) string {
	removed := 0
	for _, t := range plan.Targets {
		if t.Change == affected.Removed {
			removed++
		}
	}

	totals := "Nothing is affected"
	if len(plan.Targets) > 0 {
		totals = words.Count(len(plan.Targets)-removed, "target") + " to run"
	}
	if removed > 0 {
		totals += ", " + words.Number(removed) + " removed"
	}

	totals += ", " + words.Number(plan.Skipped) + " skipped"
	if len(plan.Reused) > 0 {
		totals += " (" + words.Number(len(plan.Reused)) + " of them passed in earlier pipelines)"
	}

	return totals + "."
}
