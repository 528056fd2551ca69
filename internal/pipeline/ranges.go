package pipeline

import (
	"strings"

	"scoper/internal/format/shell"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// targetNames returns the arguments that name a job's targets, quoted.
func (p *Pipeline) targetNames(job *Job) []string {
	var names []string
	if p.Ranged && job.packed() {
		names = asRanges(job.Targets)
	} else {
		for _, t := range job.Targets {
			names = append(names, string(t.ID))
		}
	}

	for i, name := range names {
		names[i] = shell.Quote(name)
	}

	return names
}

// idPattern is an id without its addon.
type idPattern struct {
	prefix string
	suffix string
}

func patternOf(t graph.Target) idPattern {
	parts := strings.Split(string(t.ID), "/")
	prefix := strings.Join(parts[:t.Kind.AddonIndex()], "/") + "/"

	if t.Kind.SuffixDiffersByAddon {
		return idPattern{prefix: prefix}
	}

	return idPattern{prefix: prefix, suffix: strings.TrimPrefix(string(t.ID), prefix+t.Addon)}
}

// asRanges names the targets, and joins the ids that differ only in their addon
// into one range, such as check/atlas...delta/stage.
func asRanges(targets []graph.Target) []string {
	type rangeStart struct {
		index int // in names
		addon string
	}

	var names []string
	starts := map[idPattern]rangeStart{}

	for _, t := range targets {
		canBeInRange := t.Addon != "" && !t.AboutRemoved && !strings.Contains(t.Addon, load.RangeMark)
		if !canBeInRange {
			names = append(names, string(t.ID))

			continue
		}

		pattern := patternOf(t)
		if start, begun := starts[pattern]; begun {
			names[start.index] = pattern.prefix + start.addon + load.RangeMark + t.Addon + pattern.suffix
		} else {
			starts[pattern] = rangeStart{index: len(names), addon: t.Addon}
			names = append(names, string(t.ID))
		}
	}

	return names
}
