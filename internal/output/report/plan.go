package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/snapshot"
)

// maxListed is how many reasons or ignored files are listed before they are counted.
const maxListed = 4

// Plan returns a plan for people: what is unsure, the targets by addon with their
// reasons, what is dangerous, and how the plan came about.
func (s Style) Plan(p *affected.Plan) string {
	var out strings.Builder
	if p.Fallback != "" {
		fmt.Fprintf(&out, "%s\n\n", s.paint(yellow, "Everything is selected: "+p.Fallback+"."))
	}
	for i, t := range p.Targets {
		if i == 0 || t.Addon != p.Targets[i-1].Addon {
			fmt.Fprintln(&out, s.paint(bold, cmp.Or(t.Addon, "across addons")))
		}
		fmt.Fprintf(&out, "  %s\n", s.heading(t))
		// Neighbours with the same reasons share them.
		last := i+1 == len(p.Targets) || p.Targets[i+1].Addon != t.Addon
		if lines := reasonLines(t); last || !slices.Equal(lines, reasonLines(p.Targets[i+1])) {
			for _, line := range lines {
				fmt.Fprintf(&out, "      %s\n", s.paint(faint, line))
			}
		}
		if last {
			out.WriteString("\n")
		}
	}
	for i, hazard := range p.Hazards {
		alike := func(j int) bool {
			return j >= 0 && j < len(p.Hazards) && p.Hazards[j].Target == hazard.Target && p.Hazards[j].Kind == hazard.Kind
		}
		if !alike(i - 1) {
			fmt.Fprintf(&out, "%s %s\n", s.paint(red, strings.ToUpper(string(hazard.Kind))), s.paint(bold, string(hazard.Target)))
		}
		if out.WriteString(s.sentences(hazard.Message)); !alike(i + 1) {
			out.WriteString("\n")
		}
	}
	for _, warning := range p.Warnings {
		fmt.Fprintf(&out, "%s\n%s\n", s.paint(yellow, "WARNING"), s.sentences(warning))
	}
	return out.String() + s.origin(p) + s.paint(bold, Tally(p)) + "\n"
}

// sentences indents a message, with each sentence on a line of its own.
func (s Style) sentences(message string) string {
	return "    " + strings.ReplaceAll(s.paint(plain, message), ". ", ".\n    ") + "\n"
}

func (s Style) heading(t affected.Selected) string {
	switch id := string(t.ID); t.Change {
	case affected.Added:
		return s.paint(green, "+ "+id)
	case affected.Removed:
		return s.paint(red, "- "+id)
	default:
		return s.paint(yellow, "~ "+id)
	}
}

// reasonLines counts the files of a folder that came or went as a whole.
func reasonLines(t affected.Selected) []string {
	var lines []string
	for rest := t.Reasons; len(rest) > 0; {
		first, alike, dir := rest[0], 1, path.Dir(rest[0].Path)
		for ; alike < len(rest) && sameStory(first, rest[alike]); alike++ {
			// Sibling folders count as one, as a bundle's manifests and metadata do.
			if next := path.Dir(rest[alike].Path); !snapshot.Within(next, dir) && path.Dir(next) != path.Dir(path.Dir(first.Path)) {
				break
			} else if !snapshot.Within(next, dir) {
				dir = path.Dir(next)
			}
		}
		if alike > 2 {
			first.Path = fmt.Sprintf("%d files in %s/", alike, dir)
		} else {
			alike = 1
		}
		switch {
		case first.Forced:
		case len(lines) == maxListed && len(rest) > alike:
			return append(lines, fmt.Sprintf("and %d more files, which `scoper why` lists", len(rest)))
		default:
			lines = append(lines, Reason(first))
		}
		rest = rest[alike:]
	}
	return lines
}

// sameStory reports whether two reasons differ in their file alone.
func sameStory(a, b affected.Reason) bool {
	return len(a.Fields)+len(b.Fields) == 0 && a.Note == b.Note && a.Global == b.Global && slices.Equal(a.Via, b.Via)
}

func (s Style) origin(p *affected.Plan) string {
	var out strings.Builder
	line := func(label, text string) { fmt.Fprintf(&out, "%-8s %s\n", label+":", s.paint(plain, text)) }
	switch {
	case p.Base != "":
		line("Base", short(p.Base)+", "+p.Why)
	case p.Fallback == "":
		line("Base", "none, "+p.Why)
	}
	switch {
	case p.Head == "":
		line("Head", "the files in the folder")
	case p.Uncommitted:
		line("Head", "the working tree: "+short(p.Head)+" and uncommitted changes")
	default:
		line("Head", short(p.Head))
	}
	if p.Base != "" && p.Origin.Everything != "" {
		line("Forced", "all targets, as "+p.Origin.Everything)
	}
	if p.Narrows() {
		line("Only", strings.Join(slices.Concat(p.Addons, p.Environments), ", "))
	}
	if n := len(p.Ignored); n > maxListed {
		line("Ignored", fmt.Sprintf("%s and %d more", strings.Join(p.Ignored[:maxListed-1], ", "), n-maxListed+1))
	} else if n > 0 {
		line("Ignored", strings.Join(p.Ignored, ", "))
	}
	return out.String()
}

// Tally says in a sentence how much runs and how much is skipped.
func Tally(p *affected.Plan) string {
	work := 0
	for _, t := range p.Targets {
		if t.Change != affected.Removed {
			work++
		}
	}
	tally := words.Count(work, "target") + " to run"
	if len(p.Targets) == 0 {
		tally = "Nothing is affected"
	} else if removed := len(p.Targets) - work; removed > 0 {
		tally += fmt.Sprintf(", %d removed", removed)
	}
	tally += fmt.Sprintf(", %d skipped", p.Skipped)
	if len(p.Reused) > 0 {
		tally += fmt.Sprintf(" (%d of them passed in earlier pipelines)", len(p.Reused))
	}
	return tally + "."
}
