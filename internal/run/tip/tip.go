// Package tip keeps an older pipeline from undoing the work of a newer one, which
// GitLab does not reliably do.
//
// A [Check] compares a target's inputs at head with those at the tip of the default
// branch. While they are equal, it does not matter which pipeline does the work.
// Once they differ, the target is superseded, and the work is the newer commit's.
package tip

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"scoper/internal/config"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/run"
	"scoper/internal/snapshot"
)

// Check serves the targets of one run. It is safe for concurrent use.
type Check struct {
	Repository *snapshot.Repository
	Branch     string
	Head       *load.Tree
	// AddonsDir is as for load.Config.
	AddonsDir string

	// fetches counts those that have begun.
	fetches atomic.Int64
	// mu is held during a fetch, and guards what the last one gave.
	mu      sync.Mutex
	last    *Tip
	lastErr error
}

// Tip is the branch as one fetch has found it.
type Tip struct {
	// Commit is "" if the repository has no remote.
	Commit string

	branch string
	// tree is nil if there is nothing to compare, or if the configuration is not valid.
	tree          *load.Tree
	configInvalid bool
	globalDiffers bool
}

// Guard fetches the tip, and returns what Tip.Guard does. It suits run.Runner.CheckTip.
func (c *Check) Guard(ctx context.Context, t graph.Target) error {
	tip, err := c.Fetch(ctx)
	if err != nil {
		return err
	}

	return tip.Guard(t)
}

// Fetch returns the tip as it was at some time during the call. Callers that have
// waited together share a fetch.
func (c *Check) Fetch(ctx context.Context) (*Tip, error) {
	begunBefore := c.fetches.Load()

	c.mu.Lock()
	defer c.mu.Unlock()

	if c.fetches.Load() == begunBefore {
		c.fetches.Add(1)

		// If loading panics, those who wait must not take the tip before for this one.
		c.lastErr = errors.New("it could not be loaded")
		c.last, c.lastErr = c.fetch(ctx)
	}

	if c.lastErr != nil {
		return nil, fmt.Errorf("the tip of %s could not be fetched, so a newer commit may have taken over; "+
			"retry the job: %w", c.Branch, c.lastErr)
	}

	return c.last, nil
}

func (c *Check) fetch(ctx context.Context) (*Tip, error) {
	commit, err := c.Repository.FetchTip(ctx, c.Branch)

	switch {
	case errors.Is(err, snapshot.ErrNoRemote):
		return &Tip{}, nil
	case err != nil:
		return nil, err
	case commit == c.Head.Files.Commit:
		return &Tip{Commit: commit}, nil
	case c.last != nil && commit == c.last.Commit:
		return c.last, nil
	default:
		return c.load(ctx, commit)
	}
}

// load opens a tip that is not head, under its own configuration.
func (c *Check) load(ctx context.Context, commit string) (*Tip, error) {
	files, err := c.Repository.Commit(ctx, commit)
	if err != nil {
		return nil, err
	}

	tip := &Tip{Commit: commit, branch: c.Branch}

	tree, err := load.Open(c.Head.Context(), files, c.AddonsDir, c.Head.Finders)
	if readErr := files.Err(); readErr != nil {
		return nil, readErr
	}
	if _, invalid := errors.AsType[*config.Error](err); invalid {
		tip.configInvalid = true

		return tip, nil
	}
	if err != nil {
		return nil, err
	}

	tip.tree = tree
	tip.globalDiffers = graph.Digest(tree.Global()) != graph.Digest(c.Head.Global())

	return tip, nil
}

// Tree returns the tip, or nil if that is head or the repository has no remote. It fails
// if the tip's configuration cannot be loaded.
func (t *Tip) Tree() (*load.Tree, error) {
	if t.configInvalid {
		return nil, t.superseded(invalidConfiguration)
	}

	return t.tree, nil
}

const invalidConfiguration = "this scoper cannot load its configuration"

// Guard returns nil if a target of head may go on, and a *run.SupersededError if it
// may not. Any other error means that nobody can tell.
func (t *Tip) Guard(target graph.Target) error {
	if t.configInvalid {
		return t.superseded(invalidConfiguration)
	}
	if t.tree == nil {
		return nil
	}

	difference := t.difference(target)
	if err := t.tree.Err(); err != nil {
		return fmt.Errorf("reading the tip of %s: %w", t.branch, err)
	}
	if difference != "" {
		return t.superseded(difference)
	}

	return nil
}

// difference says why a plan from head to the tip would select a target, or returns "".
func (t *Tip) difference(target graph.Target) string {
	atTip, found := t.find(target)

	switch {
	case !found:
		return "it does not have the target"
	case atTip.Digest() != target.Digest():
		return "it changes the target's inputs"
	case t.globalDiffers && !target.Kind.IgnoresGlobal:
		return "it changes a global file"
	default:
		return ""
	}
}

// find returns the tip's target that has the id of one of head's.
func (t *Tip) find(target graph.Target) (graph.Target, bool) {
	finders := t.tree.FindersWhere(func(kind *graph.Kind) bool { return kind == target.Kind })

	var candidates []graph.Target
	switch {
	case target.AboutRemoved:
		candidates = t.tree.FindAboutRemoved(target.ID)
	case target.Addon == "":
		candidates = t.tree.Targets(nil, finders...)
	default:
		candidates = t.tree.TargetsOf(target.Addon, finders...)
	}

	for _, candidate := range candidates {
		if candidate.ID == target.ID {
			return candidate, true
		}
	}

	return graph.Target{}, false
}

func (t *Tip) superseded(why string) error {
	return &run.SupersededError{Branch: t.branch, Commit: t.Commit, Why: why}
}
