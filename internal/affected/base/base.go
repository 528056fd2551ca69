package base

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/snapshot"
)

// Chooser knows where scoper runs.
type Chooser struct {
	Repository *snapshot.Repository
	Job        gitlab.Job
	Getenv     func(string) string
	// Coverage is what this pipeline's own flags ask for. An earlier pipeline
	// that did less does not count as successful.
	Coverage affected.Coverage
}

// Choose returns the bases of the commit head, and why. revision is --base, or "".
func (c Chooser) Choose(ctx context.Context, head, revision string) (affected.Origin, error) {
	if !c.Repository.IsGit {
		return affected.Origin{}, fmt.Errorf(
			"%s is not a git repository, so there is nothing to compare with; pass --all", c.Repository.Root)
	}
	if head == "" {
		return fallback("the repository has no commit yet"), nil
	}
	if revision == "" {
		return c.forJob(ctx, head), nil
	}

	origin, err := c.mergeBase(ctx, revision, head, "as --base asks")
	if err != nil {
		return affected.Origin{}, fmt.Errorf("--base %w", err)
	}

	return origin, nil
}

// Complete adds to an Origin what later pipelines must know of the one for head.
func (c Chooser) Complete(ctx context.Context, origin affected.Origin, head string) affected.Origin {
	origin.Purpose = c.purpose()
	origin.Coverage = c.Coverage
	origin.Outdated = origin.Purpose == affected.Release && c.mayDescend(ctx, origin.Bases, head)

	return origin
}

// mayDescend reports whether one of the bases may be a descendant of head, as when two
// pushes get their pipelines out of order, or the branch is reset.
func (c Chooser) mayDescend(ctx context.Context, bases []affected.Base, head string) bool {
	return slices.ContainsFunc(bases, func(base affected.Base) bool {
		if base.Commit == head {
			return false
		}

		descends, err := c.Repository.IsAncestor(ctx, head, base.Commit)

		return descends || err != nil
	})
}

// purpose returns what the running pipeline is for.
func (c Chooser) purpose() affected.Purpose {
	switch c.Job.Kind {
	case gitlab.DefaultBranch:
		return affected.Release
	case gitlab.Schedule:
		return affected.Schedule
	default:
		return affected.Review
	}
}

// forJob chooses by the kind of pipeline, if any, in which scoper runs.
func (c Chooser) forJob(ctx context.Context, head string) affected.Origin {
	job := c.Job

	switch {
	case job.Kind == gitlab.Schedule || job.Kind == gitlab.Tag:
		return fallback(fmt.Sprintf("a %s pipeline selects everything", job.Kind))

	case job.Kind == gitlab.DefaultBranch:
		return c.forDefaultBranch(ctx, head)

	case job.DiffBase != "":
		return c.forMergeRequest(ctx, head)

	case job.InFork():
		return fallback("the merge request names no base, and a fork does not hold its target branch")

	default:
		return c.forBranch(ctx, head)
	}
}

// forBranch uses the merge base with the branch that head is to be merged into: the
// merge request's target if there is one, and otherwise the default branch.
func (c Chooser) forBranch(ctx context.Context, head string) affected.Origin {
	if c.Job.TargetBranch != "" {
		target := c.Repository.Branch(ctx, c.Job.TargetBranch)

		return c.mergeBaseOrFallback(ctx, target, head, "the merge request's target")
	}

	var defaultBranch string
	if c.Job.DefaultBranch != "" {
		defaultBranch = c.Repository.Branch(ctx, c.Job.DefaultBranch)
	} else {
		defaultBranch = c.Repository.DefaultBranch(ctx)
	}
	if defaultBranch == "" {
		return fallback("the default branch is not known (name it with --base)")
	}

	return c.mergeBaseOrFallback(ctx, defaultBranch, head, "the default branch")
}

// mergeBase uses the merge bases of a revision and head. why says what the revision
// is. Missing or unrelated history is no error, and gives a fallback.
func (c Chooser) mergeBase(ctx context.Context, revision, head, why string) (affected.Origin, error) {
	commits, err := c.mergeBases(ctx, revision, head)
	if errors.Is(err, snapshot.ErrNoHistory) || errors.Is(err, snapshot.ErrUnrelated) {
		return fallback(fmt.Sprintf("the merge base with %s is not known: %v", revision, err)), nil
	}
	if err != nil {
		return affected.Origin{}, err
	}

	what := "the merge base"
	if len(commits) > 1 {
		what = fmt.Sprintf("the %d merge bases", len(commits))
	}

	return originOf(commits, fmt.Sprintf("%s with %s, %s", what, revision, why)), nil
}

// mergeBases returns the merge bases of a revision and head. A merge is made from all
// of them, so one alone may hide what it changes.
func (c Chooser) mergeBases(ctx context.Context, revision, head string) ([]string, error) {
	commit, err := c.Repository.Resolve(ctx, revision)
	if err != nil {
		return nil, err
	}

	return c.Repository.MergeBases(ctx, commit, head)
}

// mergeBaseOrFallback is mergeBase for a revision that the user did not name, where
// every error gives a fallback.
func (c Chooser) mergeBaseOrFallback(ctx context.Context, revision, head, why string) affected.Origin {
	origin, err := c.mergeBase(ctx, revision, head, why)
	if err != nil {
		return unknownBase(err)
	}

	return origin
}

// originOf returns an Origin that compares head with the commits. The first is the
// one that the plan names as its base.
func originOf(commits []string, why string) affected.Origin {
	origin := affected.Origin{Why: why}
	for _, commit := range slices.Backward(commits) {
		origin.Bases = append(origin.Bases, affected.Base{Commit: commit})
	}

	return origin
}

// fallback returns an Origin that selects everything.
func fallback(why string) affected.Origin {
	return affected.Origin{Why: why, Fallback: why}
}

// unknownBase returns the fallback for an error in finding the base.
func unknownBase(err error) affected.Origin {
	return fallback("the base is not known: " + err.Error())
}
