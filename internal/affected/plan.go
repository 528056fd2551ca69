// Package affected turns revisions into a plan: the targets whose inputs differ,
// and why.
//
// The cost follows the change. The changed paths, seen through every symbolic
// link, give the touched folders. Each kind of target adds the folders that may
// read those. Only these candidates are loaded, on both revisions, and a target
// is affected when its inputs differ. When anything is unsure, more is selected
// and the plan says so.
package affected

import (
	"cmp"
	"slices"

	"scoper/internal/snapshot"
	"scoper/internal/target"
)

// Version is the format of a plan's JSON.
const Version = 1

// Plan is the affected targets. It is a pure function of its Origin and head.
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
	Coverage
	Targets []Selected      `json:"targets"`
	Hazards []target.Hazard `json:"hazards"`
	// Warnings are about the configuration.
	Warnings []string `json:"warnings,omitempty"`
	// Retired are the addon ids that a base has and head has not.
	Retired []Retired `json:"retired,omitempty"`
	// Reused are affected, and left out because they have passed with these inputs.
	Reused []Reused `json:"reused,omitempty"`
	// Ignored are the changed files that affect nothing.
	Ignored []string `json:"ignored"`
	// Skipped counts head's other targets.
	Skipped int `json:"skipped"`

	// Origin makes this plan again.
	Origin Origin `json:"-"`
	// Tree is head.
	Tree *target.Tree `json:"-"`
	// changed maps each path under which a change can be read to the changed files.
	changed map[string][]string
	byID    map[target.ID]*Selected
}

// Coverage says how much of its work a pipeline was asked to do.
type Coverage struct {
	Narrowing
	// Offline jobs publish and deploy nothing.
	Offline bool `json:"offline,omitempty"`
}

// Covers reports whether a pipeline did at least what another is asked to.
func (c Coverage) Covers(other Coverage) bool {
	includes := func(kept, wanted []string) bool {
		return len(kept) == 0 || len(wanted) > 0 && !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(kept, name) })
	}
	return includes(c.Addons, other.Addons) && includes(c.Environments, other.Environments) && (!c.Offline || other.Offline)
}

// Narrowing keeps some addons or environments. Empty lists keep all.
type Narrowing struct {
	Addons       []string `json:"addons,omitempty"`
	Environments []string `json:"environments,omitempty"`
}

// Narrows reports whether anything is left out.
func (n Narrowing) Narrows() bool { return len(n.Addons)+len(n.Environments) > 0 }

// Change says what became of a target.
type Change string

// Without a base, every target counts as Modified.
const (
	Added    Change = "added"
	Modified Change = "modified"
	Removed  Change = "removed"
)

// Selected is one target of a plan.
type Selected struct {
	ID          target.ID `json:"id"`
	Kind        string    `json:"kind"`
	Change      Change    `json:"change"`
	Addon       string    `json:"addon,omitempty"`
	Environment string    `json:"environment,omitempty"`
	Shard       string    `json:"shard,omitempty"`
	Reasons     []Reason  `json:"reasons"`

	// Before is the target on the base, and After on head. Either may be nil.
	// Their inputs serve to compare; Runnable gives those to perform.
	Before, After *target.Target `json:"-"`
}

func selected(change Change, before, after *target.Target, reasons []Reason) Selected {
	s := Selected{Change: change, Before: before, After: after, Reasons: reasons}
	t := s.Target()
	s.ID, s.Kind, s.Addon, s.Environment, s.Shard = t.ID, t.ID.Kind(), t.Addon, t.Environment, t.Shard
	return s
}

// Target returns the target on head or, if it is removed, on the base.
func (s Selected) Target() target.Target {
	if s.After != nil {
		return *s.After
	}
	return *s.Before
}

// Reused is a target that an earlier pipeline has done.
type Reused struct {
	ID       target.ID `json:"id"`
	Pipeline int64     `json:"pipeline"`
}

// Find returns a selected target, or nil.
func (p *Plan) Find(id target.ID) *Selected {
	return p.byID[id]
}

// settle puts the targets in order, once they have changed.
func (p *Plan) settle() {
	slices.SortFunc(p.Targets, func(a, b Selected) int { return target.Compare(a.Target(), b.Target()) })
	p.byID = make(map[target.ID]*Selected, len(p.Targets))
	for i, s := range p.Targets {
		p.byID[s.ID] = &p.Targets[i]
	}
}

// Work returns the targets that are not removed, linked to each other.
func (p *Plan) Work() []target.Target {
	var work []target.Target
	for _, s := range p.Targets {
		if s.After != nil {
			work = append(work, *s.After)
		}
	}
	target.Link(work)
	return work
}

// Runnable returns the Work of the named kinds, or of all, with whole inputs. It
// leaves out what runs only by name.
func (p *Plan) Runnable(kindNames ...string) []target.Target {
	wanted := map[target.ID]bool{}
	var folders []string
	var kinds []*target.Kind
	for _, s := range p.Targets {
		if s.After == nil || s.After.OnlyByName || len(kindNames) > 0 && !slices.Contains(kindNames, s.Kind) {
			continue
		}
		wanted[s.ID] = true
		if s.Addon != "" {
			folders = append(folders, s.Addon)
		}
		if kind := target.KindOf(s.Kind); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return slices.DeleteFunc(p.Tree.Targets(slices.Compact(folders), kinds...), func(t target.Target) bool { return !wanted[t.ID] })
}

// Gate returns what --gate must say for some of the plan's targets. Released
// bundles often fail validators that are newer than they are, so only one whose
// own folder changed may fail a pipeline or, without a base, each operator's newest.
func (p *Plan) Gate(targets []target.Target) []string {
	var gate []string
	if p.Base == "" || p.Fallback != "" {
		gate = append(gate, target.GateNewest)
	}
	for _, t := range targets {
		if t.ID.Kind() == target.Bundle && slices.ContainsFunc(p.Find(t.ID).Reasons, func(r Reason) bool {
			return !r.Forced && !r.Global && !r.isConfig()
		}) {
			gate = append(gate, string(t.ID))
		}
	}
	if gate == nil {
		return []string{target.GateNone}
	}
	return gate
}

// ChangedBehind returns the changed files that are read at or below a path.
func (p *Plan) ChangedBehind(path string) []string {
	var files []string
	for alias, behind := range p.changed {
		if snapshot.Within(alias, path) {
			files = append(files, behind...)
		}
	}
	return sorted(files)
}

func sorted[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}
