package promote

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"scoper/internal/client/gitlab"
	"scoper/internal/finding"
)

// TokenVariable holds the token that may commit and open merge requests.
const TokenVariable = "SCOPER_PROMOTE_TOKEN"

// Promoter proposes releases to one branch of one project.
type Promoter struct {
	Client *gitlab.Client
	// Branch is the project's default branch if it is empty.
	Branch    string
	AddonsDir string
	// Job is the CI job that promotes. Its pipeline decides which proposal is newer.
	Job gitlab.Job
	// Apply allows writing. Without it, an Outcome says what would be written.
	Apply bool
}

// Outcome is what became of a release in one environment.
type Outcome struct {
	// Summary is one sentence.
	Summary string
	// Diff is the proposed change, if there is one.
	Diff string
	// MergeRequest is the address of the open merge request, if there is one.
	MergeRequest string
	// Held says which addons do not get the release, on purpose, and why.
	Held []string
	// Faults says what must be repaired before an addon can get the release.
	Faults []string
}

// Promote proposes a release to some addons, by id, in one environment. An addon
// that cannot have it does not keep it from the others.
func (p Promoter) Promote(ctx context.Context, release Release, environment string, addons []string) (Outcome, error) {
	var run *promotion
	err := gitlab.Converge(ctx, func() error {
		run = &promotion{Promoter: p, release: release, environment: environment,
			branch: "scoper-promote/" + inert(release.Source) + "/" + inert(environment)}
		if err := run.read(ctx); err != nil {
			return err
		}
		return run.perform(ctx, addons)
	})
	return run.Outcome, err
}

// promotion is one attempt, from reading the destination to writing to it.
type promotion struct {
	Promoter
	Outcome
	release     Release
	environment string
	// branch carries every release of this source to this environment, so there is
	// never more than one open merge request for them.
	branch string

	// start is the commit of the destination.
	start       string
	destination destination
	history     history
	addons      []string
	changes     []gitlab.FileChange
}

func (p *promotion) perform(ctx context.Context, addons []string) error {
	p.MergeRequest = p.history.open.URL
	// A dry run outside CI has no pipeline, and still shows its diff.
	if newest := p.history.pipeline; newest > p.Job.TopPipelineID && (p.Apply || p.Job.InCI) {
		p.Summary = fmt.Sprintf("left alone: pipeline %d is newer and has made its proposal", newest)
		return nil
	}
	for _, id := range addons {
		err := p.consider(ctx, id)
		if fault, ok := errors.AsType[unfitError](err); ok {
			p.Faults = append(p.Faults, fmt.Sprintf("%s cannot be promoted in %s: %v", id, p.environment, fault))
		} else if err != nil {
			return err
		}
	}
	switch open := p.history.open; {
	case len(p.changes) == 0:
		p.Summary = "nothing to propose"
		if open.IID != 0 {
			p.Held = append(p.Held, fmt.Sprintf("%s is still open, though there is nothing to propose in %s; close it unless it is wanted", open.URL, p.environment))
		}
		return nil
	case !p.Apply:
		p.Summary = p.wouldPropose()
		return nil
	}
	return p.propose(ctx)
}

func (p *promotion) wouldPropose() string {
	return fmt.Sprintf("would propose %s for %s", p.release.Version, strings.Join(p.addons, ", "))
}

func (p *promotion) read(ctx context.Context) (err error) {
	if p.Branch == "" {
		if p.Branch, err = p.Client.DefaultBranch(ctx); err != nil {
			return err
		}
	}
	// History first: a merge in between then shows as released, not as reverted.
	if p.history, err = readHistory(ctx, p.Client, p.branch, p.Branch); err != nil {
		return err
	}
	tip, err := p.Client.Tip(ctx, p.Branch)
	p.start, p.destination = tip.ID, newDestination(remote{p.Client, tip.ID}, p.AddonsDir)
	return err
}

// consider adds the change that gives one addon the release, if one is due.
func (p *promotion) consider(ctx context.Context, id string) error {
	c, err := p.destination.find(ctx, id, p.environment)
	if err != nil {
		return err
	}
	file, current := "", c.indexImage
	if c.usesImageSets {
		if file, current, err = p.destination.released(ctx, c, p.release.Version); err != nil {
			return err
		}
	}
	if current == p.release.IndexImage {
		return nil
	}
	objection := p.history.objection(p.release, c)
	if file != "" && !strings.Contains(p.release.IndexImage, "@") {
		// A dry run may know the image by its tag alone.
		objection = fmt.Sprintf("is released in %s, which is never overwritten; if the bundles have changed since, add a bundle or raise VERSION", file)
	} else if file != "" {
		objection = fmt.Sprintf("is released with another index in %s, which is never overwritten; add a bundle or raise VERSION to release this one", file)
	}
	if objection != "" {
		p.Held = append(p.Held, fmt.Sprintf("%s %s in %s %s", id, p.release.Version, p.environment, objection))
		return nil
	}
	return p.edit(c)
}

func (p *promotion) edit(c consumer) (err error) {
	change, before := gitlab.FileChange{Path: c.path}, c.file
	if c.usesImageSets {
		change, before = gitlab.FileChange{Path: path.Join(c.imageSetsDir, c.folder+".v"+p.release.Version+".yaml"), Create: true}, nil
		change.Content, err = p.release.imageSet(c.id)
	} else {
		change.Content, err = setIndexImage(c.file, p.release.IndexImage)
	}
	if err != nil {
		return unfit("%s: %w", change.Path, err)
	}
	p.addons, p.changes = append(p.addons, c.id), append(p.changes, change)
	p.Diff += diff(change, before)
	return nil
}

func diff(change gitlab.FileChange, before []byte) string {
	name := finding.Printable(change.Path)
	from := "a/" + name
	if change.Create {
		from = "/dev/null"
	}
	return udiff.Unified(from, "b/"+name, string(before), string(change.Content))
}
