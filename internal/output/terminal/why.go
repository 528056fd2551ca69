package terminal

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/output/explain"
	"scoper/internal/snapshot"
)

// maxInputFiles is how many of a skipped target's files are listed, changed or not.
// Of the rest, only the changed ones are.
const maxInputFiles = 8

// Why explains each of the targets, whether the plan selects or skips it.
func (s Style) Why(plan *affected.Plan, targets []graph.Target) string {
	var out strings.Builder

	for _, t := range targets {
		if selected := plan.Find(t.ID); selected != nil {
			s.writeSelected(&out, selected, plan.Hazards)
		} else {
			fmt.Fprintf(&out, "%s is skipped\n", s.paint(bold, string(t.ID)))
			s.writeIndented(&out, whySkipped(plan, t))
		}

		out.WriteString("\n")
	}

	out.WriteString(s.origin(plan))

	return out.String()
}

// writeSelected writes all the reasons of a target, and those of the hazards that are its own.
func (s Style) writeSelected(out *strings.Builder, selected *affected.Selected, hazards []graph.Hazard) {
	state := string(selected.Change)
	if selected.Reasons[0].Forced {
		state = "selected"
	}
	if release := selected.ReleaseChange(); release != "" {
		state += ": " + s.paint(plain, release)
	}
	out.WriteString(s.Wrap(4, s.paint(bold, string(selected.ID))+" is "+state))

	for _, reason := range selected.Causes() {
		s.writeChain(out, reason, selected.ID)
	}

	for _, hazard := range hazards {
		if hazard.Target == selected.ID {
			out.WriteString(s.Wrap(4, "  "+s.hazardLabel(hazard.Kind)+" "+s.paint(plain, hazard.Message)))
		}
	}
}

func (s Style) writeIndented(out *strings.Builder, lines []string) {
	for _, line := range lines {
		out.WriteString(s.Wrap(6, "  "+s.paint(plain, line)))
	}
}

// writeChain writes a reason's change in full, and a line for each link from there to the target.
func (s Style) writeChain(out *strings.Builder, reason affected.Reason, target graph.ID) {
	change := reason
	change.Via = nil
	out.WriteString(s.reason("  ", plain, explain.PartsOf(change, len(change.Fields))))

	for _, id := range append(slices.Clip(reason.Via), target) {
		fmt.Fprintf(out, "    → %s\n", s.paint(plain, string(id)))
	}
}

// whySkipped explains a target that the plan does not select.
func whySkipped(plan *affected.Plan, t graph.Target) []string {
	for _, reused := range plan.Reused {
		if reused.ID == t.ID {
			return []string{fmt.Sprintf("It passed with the same inputs in pipeline #%d.", reused.Pipeline)}
		}
	}

	// Without a base everything is selected, so only narrowing can have left it out.
	if !plan.Keeps(t) || plan.Base == "" {
		return []string{"The selection is narrowed to " + strings.Join(plan.Names(), ", ") + "."}
	}

	if t.AboutRemoved {
		return []string{"It runs only for a change that removes that addon."}
	}

	lines := []string{"Its inputs are the same on the base and on head. They come from:"}
	unlisted := 0

	for i, name := range inputFiles(t, plan.Tree.Files) {
		switch {
		case len(plan.ChangedBehind(name)) > 0:
			lines = append(lines, "  "+name+"  (changed, but in nothing that this target reads)")
		case i < maxInputFiles:
			lines = append(lines, "  "+name)
		default:
			unlisted++
		}
	}

	if unlisted > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, unchanged", unlisted))
	}

	return lines
}

// inputFiles returns the existing paths that a target's inputs come from, sorted.
func inputFiles(t graph.Target, files *snapshot.Snapshot) []string {
	var paths []string

	for _, source := range t.Inputs.Sources() {
		for _, name := range append(pathsOf(source), source.Also...) {
			if _, err := files.Stat(name); err == nil {
				paths = append(paths, name)
			}
		}
	}

	slices.Sort(paths)

	return slices.Compact(paths)
}

// pathsOf returns a source's file or folder. In place of the whole repository, from which
// patterns choose, it returns the files.
func pathsOf(source graph.Source) []string {
	if source.Files == nil || source.Files.Path != "." {
		return []string{source.Origin.Path}
	}

	var paths []string
	for _, file := range source.Files.Files {
		paths = append(paths, file.Name)
	}

	return paths
}
