package affected

import (
	"slices"

	"scoper/internal/graph"
)

// Origin is all that a plan depends on beside head. A child pipeline is given
// it, so that its report makes the same plan again.
type Origin struct {
	Purpose Purpose `json:"purpose"`
	// Bases are the commits that head is compared with, newest first. A target is
	// affected if it differs from any of them.
	Bases []Base `json:"bases,omitempty"`
	// Why says how they were chosen, or why there are none.
	Why string `json:"why"`
	// Fallback says why they are missing or not enough. Everything is then selected.
	Fallback string `json:"fallback,omitempty"`
	// Everything says who asked for all targets.
	Everything string `json:"everything,omitempty"`
	// Migrate lists addons whose migrations are selected again.
	Migrate []string `json:"migrate,omitempty"`
	// Unfinished lists targets that earlier pipelines may have left under way or held
	// back. They count as affected.
	Unfinished []graph.ID `json:"unfinished,omitempty"`
	// Watched is what this pipeline passes on to the next. It does not shape the plan.
	Watched []Watch `json:"-"`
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
	// Pipeline ran for the commit, and may have done part of its work. It is 0 if
	// there are no results to look for.
	Pipeline int64 `json:"pipeline,omitempty"`
}

// Coverage says how much of its work a pipeline was asked to do.
type Coverage struct {
	Narrowing
	// Offline jobs publish and deploy nothing.
	Offline bool `json:"offline,omitempty"`
	// AddonsDir overrides the configuration's.
	AddonsDir string `json:"addonsDir,omitempty"`
	// BaseGiven says that --base chose the base, so that older changes were not looked at.
	BaseGiven bool `json:"baseGiven,omitempty"`
	// Outdated says that an earlier pipeline ran for a descendant of the commit. What that
	// one deployed stays, since a shard refuses an older commit.
	Outdated bool `json:"outdated,omitempty"`
}

// Shortfall says how a pipeline did less than another is asked to, or returns "".
func (c Coverage) Shortfall(wanted Coverage) string {
	switch {
	case c.Offline && !wanted.Offline:
		return "ran offline"
	case c.AddonsDir != wanted.AddonsDir:
		return "had another --addons-dir"
	case c.BaseGiven:
		return "was limited by --base"
	case c.Outdated:
		return "ran after the pipeline of a newer commit"
	case !keepsAll(c.Addons, wanted.Addons):
		return "was limited to some addons"
	case !keepsAll(c.Environments, wanted.Environments):
		return "was limited to some environments"
	default:
		return ""
	}
}

// keepsAll reports whether one list of a Narrowing keeps all that another does.
func keepsAll(kept, wanted []string) bool {
	if len(kept) == 0 {
		return true
	}
	if len(wanted) == 0 {
		return false
	}

	for _, name := range wanted {
		if !slices.Contains(kept, name) {
			return false
		}
	}

	return true
}

// Narrowing keeps some addons or environments. An empty list keeps all.
type Narrowing struct {
	Addons       []string `json:"addons,omitempty"`
	Environments []string `json:"environments,omitempty"`
}

// Narrows reports whether anything is left out.
func (n Narrowing) Narrows() bool { return len(n.Addons) > 0 || len(n.Environments) > 0 }

// Names lists the kept addons, then the kept environments.
func (n Narrowing) Names() []string { return slices.Concat(n.Addons, n.Environments) }

// Keeps reports whether a target is of a kept addon, or of none, and likewise for its environment.
func (n Narrowing) Keeps(t graph.Target) bool {
	return keeps(n.Addons, t.Addon) && keeps(n.Environments, t.Environment)
}

func keeps(kept []string, name string) bool {
	return name == "" || len(kept) == 0 || slices.Contains(kept, name)
}
