// Package base chooses what head is compared with, for each kind of pipeline and
// for a local checkout. Where it cannot tell, it asks for everything.
package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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
	// that did less is no base.
	Coverage affected.Coverage
}

// Choose returns the bases of the commit head, and why. revision is --base, or "".
func (c Chooser) Choose(ctx context.Context, head, revision string) (affected.Origin, error) {
	job := c.Job
	switch {
	case !c.Repository.IsGit:
		return affected.Origin{}, fmt.Errorf("%s is not a git repository, so there is nothing to compare with; pass --all", c.Repository.Root)
	case head == "":
		return fallback("the repository has no commit yet"), nil
	case revision != "":
		origin, err := c.mergeBase(ctx, revision, head, "as --base asks")
		if err != nil {
			return origin, fmt.Errorf("--base %w", err)
		}
		return origin, nil
	case job.Kind == gitlab.Schedule || job.Kind == gitlab.Tag:
		why := fmt.Sprintf("a %s pipeline selects everything", job.Kind)
		return affected.Origin{Why: why, Fallback: why}, nil
	case job.Kind == gitlab.DefaultBranch:
		return c.sinceLastSuccess(ctx, head), nil
	case job.DiffBase != "":
		return c.mergeRequest(ctx, head), nil
	case job.InFork():
		return fallback("the merge request names no base, and a fork does not hold its target branch"), nil
	}
	branch, why := cmp.Or(job.TargetBranch, job.DefaultBranch), "the default branch"
	if job.TargetBranch != "" {
		why = "the merge request's target"
	}
	if branch != "" {
		branch = c.Repository.Branch(ctx, branch)
	} else if branch = c.Repository.DefaultBranch(ctx); branch == "" {
		return fallback("the default branch is not known (name it with --base)"), nil
	}
	return orFallback(c.mergeBase(ctx, branch, head, why)), nil
}

// Purpose returns what the running pipeline is for.
func (c Chooser) Purpose() affected.Purpose {
	switch c.Job.Kind {
	case gitlab.DefaultBranch:
		return affected.Release
	case gitlab.Schedule:
		return affected.Schedule
	}
	return affected.Review
}

func fallback(why string) affected.Origin { return affected.Origin{Why: why, Fallback: why} }

func orFallback(origin affected.Origin, err error) affected.Origin {
	if err != nil {
		return fallback("the base is not known: " + err.Error())
	}
	return origin
}

func one(commit, why string) affected.Origin {
	return affected.Origin{Bases: []affected.Base{{Commit: commit}}, Why: why}
}

func (c Chooser) mergeBase(ctx context.Context, revision, head, why string) (affected.Origin, error) {
	commit, err := c.Repository.Resolve(ctx, revision)
	if err == nil {
		commit, err = c.Repository.MergeBase(ctx, commit, head)
	}
	if errors.Is(err, snapshot.ErrNoHistory) || errors.Is(err, snapshot.ErrUnrelated) {
		return fallback(fmt.Sprintf("the merge base with %s is not known: %v", revision, err)), nil
	}
	return one(commit, fmt.Sprintf("the merge base with %s, %s", revision, why)), err
}

// mergeRequest takes GitLab's word for the base of the pipeline's own commit,
// which spares fetching the history between the two.
func (c Chooser) mergeRequest(ctx context.Context, head string) affected.Origin {
	why := map[gitlab.Kind]string{
		gitlab.Detached:     "the merge request's diff base",
		gitlab.MergedResult: "the target branch of the merged result",
		gitlab.MergeTrain:   "the merge train's previous entry",
	}[c.Job.Kind]
	if head != c.Job.Commit {
		return orFallback(c.mergeBase(ctx, c.Job.DiffBase, head, why))
	}
	commit, err := c.Repository.Resolve(ctx, c.Job.DiffBase)
	return orFallback(one(commit, why), err)
}
