package report

import (
	"fmt"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/graph"
)

// Why explains each of the targets, whether the plan selects or skips it.
func (s Style) Why(p *affected.Plan, targets []graph.Target) string {
	var out strings.Builder
	for _, t := range targets {
		line := func(text string) { fmt.Fprintf(&out, "  %s\n", s.paint(plain, text)) }
		selected := p.Find(t.ID)
		if selected == nil {
			fmt.Fprintf(&out, "%s is skipped\n", s.paint(bold, string(t.ID)))
			for _, text := range whySkipped(p, t) {
				line(text)
			}
			out.WriteString("\n")
			continue
		}
		verdict := string(selected.Change)
		if selected.Reasons[0].Forced {
			verdict = "selected"
		}
		fmt.Fprintf(&out, "%s is %s\n", s.paint(bold, string(t.ID)), verdict)
		for _, reason := range selected.Reasons {
			chain := append(slices.Clone(reason.Via), t.ID)
			reason.Via = nil
			line(reasonLine(reason, len(reason.Fields)))
			for _, id := range chain {
				line("  → " + string(id))
			}
		}
		for _, hazard := range p.Hazards {
			if hazard.Target == t.ID {
				fmt.Fprintf(&out, "  %s %s\n", s.paint(red, strings.ToUpper(string(hazard.Kind))), s.paint(plain, hazard.Message))
			}
		}
		out.WriteString("\n")
	}
	return out.String() + s.origin(p)
}

func whySkipped(p *affected.Plan, t graph.Target) []string {
	if i := slices.IndexFunc(p.Reused, func(r affected.Reused) bool { return r.ID == t.ID }); i >= 0 {
		return []string{fmt.Sprintf("It passed with the same inputs in pipeline #%d.", p.Reused[i].Pipeline)}
	}
	if !p.Keeps(t) || p.Base == "" {
		return []string{"The selection is narrowed to " + strings.Join(slices.Concat(p.Addons, p.Environments), ", ") + "."}
	}
	var paths []string
	for _, source := range t.Inputs.Sources() {
		for _, name := range append([]string{source.Origin.Path}, source.Also...) {
			if _, err := p.Tree.Files.Stat(name); err == nil && !slices.Contains(paths, name) {
				paths = append(paths, name)
			}
		}
	}
	slices.Sort(paths)
	lines := []string{"Its inputs are the same on the base and on head. They come from:"}
	for i, name := range paths {
		switch {
		case len(p.ChangedBehind(name)) > 0:
			lines = append(lines, "  "+name+"  (changed, but in nothing that this target reads)")
		case i < 2*maxListed:
			lines = append(lines, "  "+name)
		}
	}
	if more := len(paths) - len(lines) + 1; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, unchanged", more))
	}
	return lines
}
