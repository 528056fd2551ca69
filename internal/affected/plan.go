package affected

import (
	"slices"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// Version is the format of a plan's JSON.
const Version = 1

// Plan is the affected targets. It is a pure function of its Origin and head, and
// does not change once it is made.
type Plan struct {
	Version int `json:"version"`
	// Base is the oldest commit that head was compared with, or "".
	Base string `json:"base"`
	// Head is "" for a plain folder.
	Head string `json:"head"`
	// Uncommitted reports that head is the working tree, and differs from that commit.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Why says how the base was chosen, or why there is none.
	Why string `json:"baseReason"`
	// Fallback says why everything was selected, when nobody asked for that.
	Fallback string `json:"fallback,omitempty"`
	// Purpose and Coverage tell later pipelines what this one was given to do.
	Purpose Purpose `json:"purpose"`
	Coverage
	// Targets are in the order of graph.Compare.
	Targets []Selected     `json:"targets"`
	Hazards []graph.Hazard `json:"hazards"`
	// Warnings are about the configuration.
	Warnings []string `json:"warnings,omitempty"`
	// Retired are the addon ids that a base has and head has not.
	Retired []graph.Retired `json:"retired,omitempty"`
	// Reused are affected, and left out because they have passed with these inputs.
	Reused []Reused `json:"reused,omitempty"`
	// Ignored are the changed files that affect nothing.
	Ignored []string `json:"ignored"`
	// Skipped counts head's other targets.
	Skipped int `json:"skipped"`

	// Affected are the folders of head that have a selected or reused target, in order.
	Affected []string `json:"-"`
	// Origin makes this plan again.
	Origin Origin `json:"-"`
	// Tree is head.
	Tree *load.Tree `json:"-"`

	changed changedFiles
	renames renames
	// differing are the targets that differ from a base, whether or not they are selected.
	differing []Selected
	byID      map[graph.ID]*Selected
}

// Find returns a selected target, or nil.
func (p *Plan) Find(id graph.ID) *Selected { return p.byID[id] }

// ChangedBehind returns the changed files that are read at or below a path.
func (p *Plan) ChangedBehind(path string) []string { return p.changed.below(path) }

// Work returns the targets that are not removed, linked to each other.
func (p *Plan) Work() []graph.Target {
	work := make([]graph.Target, 0, len(p.Targets))
	for _, s := range p.Targets {
		if s.After != nil {
			work = append(work, *s.After)
		}
	}

	return graph.Link(work)
}

// Runnable returns the Work of the named kinds, or of all, ready to be performed.
// It leaves out what runs only by name.
//
// The targets that come from narrowed trees are loaded again.
func (p *Plan) Runnable(kindNames ...string) []graph.Target {
	wanted := map[graph.ID]bool{}
	wantedKinds := map[string]bool{}
	var folders []string
	var ready, aboutRemoved []graph.Target

	for _, s := range p.Targets {
		isNamedKind := len(kindNames) == 0 || slices.Contains(kindNames, s.Kind)
		if s.After == nil || s.After.OnlyByName || !isNamedKind {
			continue
		}

		// No folder has it, and it comes from the whole tree.
		if s.After.AboutRemoved {
			aboutRemoved = append(aboutRemoved, *s.After)

			continue
		}

		if s.canPerform {
			ready = append(ready, *s.After)

			continue
		}

		wanted[s.ID] = true
		wantedKinds[s.Kind] = true
		if s.Addon != "" {
			folders = append(folders, s.Addon)
		}
	}

	finders := p.Tree.FindersWhere(func(kind *graph.Kind) bool { return wantedKinds[kind.Name] })
	targets := p.Tree.Targets(slices.Compact(folders), finders...)

	targets = slices.DeleteFunc(targets, func(t graph.Target) bool { return !wanted[t.ID] })

	targets = append(ready, targets...)
	slices.SortFunc(targets, graph.Compare)

	return append(targets, aboutRemoved...)
}

// IsWhole reports whether the plan selects everything, rather than what a change affects.
func (p *Plan) IsWhole() bool { return p.Origin.Everything != "" || p.Fallback != "" }

// OnlyByName returns the ids of the Work that Runnable leaves out.
func (p *Plan) OnlyByName() []graph.ID {
	var ids []graph.ID
	for _, s := range p.Targets {
		if s.After != nil && s.After.OnlyByName {
			ids = append(ids, s.ID)
		}
	}

	return ids
}

// Enforced returns what --gate must say for some of the plan's targets. One of an
// Enforceable kind may fail a pipeline only if its own files have changed, or if another
// target's change releases it. Without a base that is not known, and the newest ones may.
func (p *Plan) Enforced(targets []graph.Target) []string {
	var enforced []string
	if p.Base == "" || p.Fallback != "" {
		enforced = append(enforced, graph.EnforceNewest)
	}

	for _, t := range targets {
		selected := p.Find(t.ID)
		if !slices.ContainsFunc(selected.Reasons, Reason.isOwnFile) {
			continue
		}

		var ids []graph.ID
		if t.Kind.Enforceable {
			ids = append(ids, t.ID)
		}
		if t.Kind.Enforces != nil {
			ids = append(ids, t.Kind.Enforces(graph.Change{Before: selected.Before, After: selected.After})...)
		}

		for _, id := range ids {
			if !slices.Contains(enforced, string(id)) {
				enforced = append(enforced, string(id))
			}
		}
	}

	if len(enforced) == 0 {
		return []string{graph.EnforceNone}
	}

	return enforced
}

// Existing returns the enforced ids whose targets the change does not add.
func (p *Plan) Existing(enforced []string) []string {
	return filter(enforced, func(word string) bool {
		if word == graph.EnforceNewest || word == graph.EnforceNone {
			return false
		}

		selected := p.Find(graph.ID(word))

		return selected == nil || selected.Change != Added
	})
}
