package promote

import (
	"context"
	"errors"
	"fmt"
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
	// Branch is what the merge requests target. Empty means the default branch.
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
	// MergeRequest is the URL of the open merge request, if there is one.
	MergeRequest string
	// Held says which addons do not get the release, on purpose, and why.
	Held []string
	// Problems says what must be repaired before an addon can get the release.
	Problems []string
}

// Promote proposes a release to some addons, by id, in one environment. An addon
// that cannot have it does not keep it from the others.
func (p Promoter) Promote(
	ctx context.Context, release Release, environment string, addons []string,
) (Outcome, error) {
	var attempt *promotion
	err := gitlab.Converge(ctx, func() error {
		attempt = &promotion{
			Promoter:     p,
			release:      release,
			environment:  environment,
			sourceBranch: "scoper-promote/" + escapeName(release.Source) + "/" + escapeName(environment),
		}
		if err := attempt.readFromGitLab(ctx); err != nil {
			return err
		}
		return attempt.planAndPropose(ctx, addons)
	})
	return attempt.outcome, err
}

// promotion is one attempt, from reading the destination to writing to it.
type promotion struct {
	Promoter
	release     Release
	environment string
	// sourceBranch carries every release of this source to this environment, so
	// there is never more than one open merge request for them.
	sourceBranch string

	// These are read from GitLab.
	targetBranch string
	targetCommit string
	destination  *destination
	history      history

	// These are the plan: changes[i] gives the release to the addon changedAddons[i].
	changes       []gitlab.FileChange
	changedAddons []string

	outcome Outcome
}

// readFromGitLab reads the history, and then fixes the commit of the target branch
// at which the destination will be read.
func (p *promotion) readFromGitLab(ctx context.Context) error {
	p.targetBranch = p.Branch
	if p.targetBranch == "" {
		defaultBranch, err := p.Client.DefaultBranch(ctx)
		if err != nil {
			return err
		}
		p.targetBranch = defaultBranch
	}

	// The order matters. If a proposal is merged between the two reads, it then
	// shows as released. The other way round, it would look merged and reverted.
	history, err := readHistory(ctx, p.Client, p.sourceBranch, p.targetBranch)
	if err != nil {
		return err
	}
	tip, err := p.Client.Tip(ctx, p.targetBranch)
	if err != nil {
		return err
	}

	p.history = history
	p.targetCommit = tip.ID
	p.destination = newDestination(remoteTree{client: p.Client, commit: tip.ID}, p.AddonsDir)
	return nil
}

// planAndPropose works out the changes for the addons, proposes them unless this is
// a dry run, and fills in the outcome.
func (p *promotion) planAndPropose(ctx context.Context, addons []string) error {
	p.outcome.MergeRequest = p.history.open.URL

	// A dry run outside CI has no pipeline to compare, and still shows its diff.
	localDryRun := !p.Apply && !p.Job.InCI
	superseded := p.history.newestPipeline > p.Job.TopPipelineID
	if superseded && !localDryRun {
		p.outcome.Summary = fmt.Sprintf("left alone: pipeline %d is newer and has made its proposal",
			p.history.newestPipeline)
		return nil
	}

	if err := p.plan(ctx, addons); err != nil {
		return err
	}

	if len(p.changes) == 0 {
		p.outcome.Summary = "nothing to propose"
		if p.history.hasOpenProposal() {
			message := fmt.Sprintf("%s is still open, though there is nothing to propose in %s; "+
				"close it unless it is wanted", p.history.open.URL, p.environment)
			p.outcome.Held = append(p.outcome.Held, message)
		}
		return nil
	}

	if !p.Apply {
		p.outcome.Summary = p.dryRunSummary()
		return nil
	}
	return p.propose(ctx)
}

func (p *promotion) dryRunSummary() string {
	addons := strings.Join(p.changedAddons, ", ")
	return fmt.Sprintf("would propose %s for %s", p.release.Version, addons)
}

// plan collects the changes for all the addons. A problem with one addon goes into
// the outcome, and any other error ends the promotion.
func (p *promotion) plan(ctx context.Context, addons []string) error {
	for _, id := range addons {
		err := p.planAddon(ctx, id)
		if problem, ok := errors.AsType[addonError](err); ok {
			message := fmt.Sprintf("%s cannot be promoted in %s: %v", id, p.environment, problem)
			p.outcome.Problems = append(p.outcome.Problems, message)
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// planAddon adds the change that gives one addon the release, unless the addon has
// it already or must not get it.
func (p *promotion) planAddon(ctx context.Context, id string) error {
	addon, err := p.destination.findAddon(ctx, id, p.environment)
	if err != nil {
		return err
	}

	currentImage := addon.indexImage
	var existing imageSet
	if addon.usesImageSets {
		existing, err = p.destination.findImageSet(ctx, addon, p.release.Version)
		if err != nil {
			return err
		}
		currentImage = existing.indexImage
	}
	if currentImage == p.release.IndexImage {
		return nil
	}

	if existing.path != "" {
		p.holdBack(id, whyNotOverwritten(existing.path, p.release))
		return nil
	}
	if reason := p.history.whyRejected(p.release, addon); reason != "" {
		p.holdBack(id, reason)
		return nil
	}
	return p.addChange(addon)
}

// whyNotOverwritten explains that an imageset file has the release's version, but
// another value for indexImage.
func whyNotOverwritten(file string, release Release) string {
	// A dry run may know the image by its tag alone, and then cannot tell whether
	// the file has the same index.
	knownByDigest := strings.Contains(release.IndexImage, "@")
	if !knownByDigest {
		return fmt.Sprintf("is released in %s, which is never overwritten; "+
			"if the bundles have changed since, add a bundle or raise VERSION", file)
	}
	return fmt.Sprintf("is released with another index in %s, which is never overwritten; "+
		"add a bundle or raise VERSION to release this one", file)
}

// holdBack notes in the outcome that an addon does not get the release. The reason
// completes a sentence whose subject is the release.
func (p *promotion) holdBack(id, reason string) {
	message := fmt.Sprintf("%s %s in %s %s", id, p.release.Version, p.environment, reason)
	p.outcome.Held = append(p.outcome.Held, message)
}

// addChange adds the change that gives an addon the release to the plan, and to the
// outcome's diff.
func (p *promotion) addChange(addon consumer) error {
	change, err := p.release.changeFor(addon)
	if err != nil {
		return err
	}

	p.changes = append(p.changes, change)
	p.changedAddons = append(p.changedAddons, addon.id)
	p.outcome.Diff += unifiedDiff(change, addon.metadata)
	return nil
}

// unifiedDiff shows a change as git would. before is the file's old content, and is
// ignored if the change creates the file.
func unifiedDiff(change gitlab.FileChange, before []byte) string {
	name := finding.Printable(change.Path)
	after := string(change.Content)
	if change.Create {
		return udiff.Unified("/dev/null", "b/"+name, "", after)
	}
	return udiff.Unified("a/"+name, "b/"+name, string(before), after)
}
