package affected

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/snapshot"
	"scoper/internal/target"
)

// Origin is all that a plan depends on beside head. A child pipeline is given
// it, so that its report plans the same again.
type Origin struct {
	Purpose Purpose `json:"purpose"`
	// Bases are the commits that head is compared with, newest first. A target is
	// affected if it differs from any of them.
	Bases []Base `json:"bases,omitempty"`
	// Why says how they were chosen, or why there are none.
	Why string `json:"why"`
	// Fallback says why they are missing or not enough.
	Fallback string `json:"fallback,omitempty"`
	// Everything says who asked for all targets.
	Everything string `json:"everything,omitempty"`
	// Migrate lists addons whose migrations are selected again.
	Migrate []string `json:"migrate,omitempty"`
	// AddonsDir overrides the configuration's.
	AddonsDir string `json:"addonsDir,omitempty"`
	Coverage
}

// Purpose says what a pipeline is for. It has no bearing on which targets are
// affected, only on which of them get jobs.
type Purpose string

// Only a Release changes anything outside GitLab.
const (
	Review   Purpose = "review"  // merge requests, branches, tags, and local runs
	Release  Purpose = "release" // the default branch
	Schedule Purpose = "schedule"
)

// Base is a commit to compare with.
type Base struct {
	Commit string `json:"commit"`
	// Pipeline ran for the commit and did not succeed as a whole. It is 0 otherwise.
	Pipeline int64 `json:"pipeline,omitempty"`
}

// Commits gives the snapshot of a commit id.
type Commits func(ctx context.Context, id string) (*snapshot.Snapshot, error)

// Make plans head against the Origin's bases. earlier may be nil, and then no
// result is reused.
func Make(ctx context.Context, head *target.Tree, origin Origin, commits Commits, earlier Results) (*Plan, error) {
	p := &Plan{
		Version: Version, Head: head.Files.Commit, Uncommitted: head.Files.Dirty, Why: origin.Why, Fallback: origin.Fallback,
		Coverage: origin.Coverage, Origin: origin, Tree: head, changed: map[string][]string{},
		Targets: []Selected{}, Hazards: []target.Hazard{}, Ignored: []string{},
	}
	total := make(chan int, 1)
	go func() { total <- head.Count() }()
	differing := p.compareAll(ctx, commits)
	if err := p.checkNames(); err != nil {
		return nil, err
	}
	if why := cmp.Or(origin.Everything, p.Fallback); why != "" {
		p.force(p.keptFolders(), target.Kinds(), why)
	} else if earlier != nil {
		p.reuse(ctx, differing, earlier)
	}
	if err := p.offerMigrations(); err != nil {
		return nil, err
	}
	p.settle()
	p.Reused = slices.DeleteFunc(p.Reused, func(r Reused) bool { return p.Find(r.ID) != nil })
	p.warnOfUnusedEnvironments()
	p.narrow()
	p.Skipped = max(<-total-len(p.Work()), 0)
	if err := cmp.Or(ctx.Err(), head.Files.Err(), p.checkNotVoid()); err != nil {
		return nil, err
	}
	return p, nil
}

// compareAll selects what differs from any base, taking each target from the
// oldest that differs in it. It returns the differing targets of each commit.
func (p *Plan) compareAll(ctx context.Context, commits Commits) map[string][]target.ID {
	differing, seen, explains := map[string][]target.ID{}, map[target.ID]bool{}, map[string]bool{}
	for _, base := range slices.Backward(p.Origin.Bases) {
		if _, compared := differing[base.Commit]; compared {
			continue
		}
		p.Base, differing[base.Commit] = cmp.Or(p.Base, base.Commit), nil
		files, err := commits(ctx, base.Commit)
		if err != nil {
			p.Fallback = cmp.Or(p.Fallback, fmt.Sprintf("the base %s cannot be read: %v", base.Commit, err))
			continue
		}
		d := compare(files, p.Tree, p.Origin.AddonsDir)
		for _, s := range d.selected {
			if differing[base.Commit] = append(differing[base.Commit], s.ID); !seen[s.ID] {
				seen[s.ID], p.Targets = true, append(p.Targets, s)
			}
			for _, r := range s.Reasons {
				explains[r.Path] = true
			}
		}
		p.assess(d.selected)
		maps.Copy(p.changed, d.changed)
		if p.Fallback = cmp.Or(p.Fallback, d.unsure); d.unsure == "" {
			p.Ignored = sorted(append(p.Ignored, d.paths...))
		}
	}
	p.Ignored = slices.DeleteFunc(p.Ignored, func(path string) bool { return explains[path] })
	return differing
}

// checkNames refuses what would make an empty plan out of a typing mistake.
func (p *Plan) checkNames() error {
	dir := p.Tree.Config.AddonsDir
	// The change may have removed the last addon.
	if _, err := p.Tree.Files.ReadDir(dir); err != nil && (len(p.ChangedBehind(dir)) == 0 || !errors.Is(err, fs.ErrNotExist)) {
		return target.NoAddonsError(dir, err)
	}
	if !p.Narrows() && len(p.Origin.Migrate) == 0 {
		return nil
	}
	addons, environments := slices.Clone(p.Tree.Folders()), p.Tree.Environments()
	for _, s := range p.Targets {
		addons, environments = append(addons, s.Addon), append(environments, s.Environment)
	}
	for _, name := range slices.Concat(p.Addons, p.Origin.Migrate) {
		if !slices.Contains(addons, name) {
			return fmt.Errorf("%s has no addon folder named %q%s", dir, name, finding.DidYouMean(name, addons))
		}
	}
	for _, name := range p.Environments {
		if !slices.Contains(environments, name) {
			return fmt.Errorf("no addon is in an environment named %q%s", name,
				cmp.Or(finding.DidYouMean(name, environments), "; there are: "+strings.Join(p.Tree.Environments(), ", ")))
		}
	}
	return nil
}

// checkNotVoid refuses a plan that is empty because it looks in the wrong place.
func (p *Plan) checkNotVoid() error {
	dir := p.Tree.Config.AddonsDir
	switch {
	case len(p.Targets) > 0:
	case p.Skipped == 0 && len(p.ChangedBehind(dir)) == 0:
		return target.NoAddonsError(dir, errors.New("none of its folders has metadata or bundles"))
	case p.Origin.Everything != "" && p.Narrows():
		return fmt.Errorf("no target is of %s", strings.Join(slices.Concat(p.Addons, p.Environments), " and "))
	}
	return nil
}

func (p *Plan) keptFolders() []string {
	if len(p.Addons) > 0 {
		return sorted(slices.Clone(p.Addons))
	}
	return p.Tree.Folders()
}

// force selects the targets of the folders that no change has, and returns how many there are in all.
func (p *Plan) force(folders []string, kinds []*target.Kind, why string) int {
	seen := map[target.ID]bool{}
	for _, s := range p.Targets {
		seen[s.ID] = true
	}
	targets := p.Tree.Narrow(folders).Targets(folders, kinds...)
	for i, t := range targets {
		if !seen[t.ID] {
			reason := newReason(p.Tree.Addons.Path(t.Addon))
			reason.Note, reason.Forced = why, true
			p.Targets = append(p.Targets, selected(Modified, nil, &targets[i], []Reason{reason}))
		}
	}
	return len(targets)
}

func (p *Plan) offerMigrations() error {
	for _, folder := range p.Origin.Migrate {
		if p.force([]string{folder}, []*target.Kind{target.KindOf(target.Migrate)}, "its migration was asked for") == 0 {
			return fmt.Errorf("%s has no entry in `migrations` of the configuration; add one", folder)
		}
	}
	return nil
}

// narrow keeps a target that is about no addon or environment wherever one of
// those kept may need it.
func (p *Plan) narrow() {
	if !p.Narrows() {
		return
	}
	var environments []string
	for _, folder := range p.Addons {
		environments = append(environments, p.Tree.Addons.Environments(folder)...)
	}
	p.Targets = slices.DeleteFunc(p.Targets, func(s Selected) bool {
		return !p.Keeps(s.Target()) || len(p.Addons) > 0 && s.Addon == "" && s.Environment != "" && !slices.Contains(environments, s.Environment)
	})
	p.settle()
	p.Hazards = slices.DeleteFunc(p.Hazards, func(h target.Hazard) bool { return p.Find(h.Target) == nil })
	p.Retired = slices.DeleteFunc(p.Retired, func(r Retired) bool { return !p.Keeps(target.Target{Addon: r.Addon, Environment: r.Environment}) })
}

// Keeps reports whether a target is of a kept addon, or of none, and likewise for its environment.
func (n Narrowing) Keeps(t target.Target) bool {
	among := func(name string, kept []string) bool {
		return name == "" || len(kept) == 0 || slices.Contains(kept, name)
	}
	return among(t.Addon, n.Addons) && among(t.Environment, n.Environments)
}
