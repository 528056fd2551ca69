package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
)

// forMergeRequest uses the base that GitLab names, which spares fetching the target
// branch. GitLab names it for the pipeline's own commit only, so any other head needs
// a merge base.
func (c Chooser) forMergeRequest(ctx context.Context, head string) affected.Origin {
	why := describeDiffBase(c.Job.Kind)
	if head != c.Job.Commit {
		return c.mergeBaseOrFallback(ctx, c.Job.DiffBase, head, why)
	}

	diffBase, err := c.Repository.Resolve(ctx, c.Job.DiffBase)
	if err != nil {
		return unknownBase(err)
	}

	commits := []string{diffBase}
	if c.Job.Kind != gitlab.Detached {
		// Head is the merge itself.
		return originOf(commits, why)
	}

	others, err := c.otherMergeBases(ctx, diffBase, head)
	if err != nil {
		origin := originOf(commits, why)
		origin.Fallback = fmt.Sprintf("the merge request may have a second merge base: %v", err)

		return origin
	}

	if len(others) > 0 {
		why += ", and each other merge base with its target"
	}

	return originOf(append(commits, others...), why)
}

// otherMergeBases returns the merge bases that GitLab does not name. There can be
// some only if the source branch has a merge commit.
func (c Chooser) otherMergeBases(ctx context.Context, diffBase, head string) ([]string, error) {
	hasMerges, err := c.Repository.HasMerges(ctx, diffBase, head)
	if err != nil || !hasMerges {
		return nil, err
	}
	if c.Job.InFork() {
		return nil, errors.New("it has a merge commit, and a fork does not hold the target branch; rebase it")
	}

	target := c.Repository.Branch(ctx, cmp.Or(c.Job.TargetBranch, c.Job.DefaultBranch))

	commits, err := c.mergeBases(ctx, target, head)
	if err != nil || len(commits) == 1 {
		return nil, err
	}

	return slices.DeleteFunc(commits, func(commit string) bool { return commit == diffBase }), nil
}

// describeDiffBase says what a Job's DiffBase is in a kind of pipeline.
func describeDiffBase(kind gitlab.Kind) string {
	switch kind {
	case gitlab.Detached:
		return "the merge request's diff base"
	case gitlab.MergedResult:
		return "the target branch of the merged result"
	case gitlab.MergeTrain:
		return "the merge train's previous entry"
	default:
		return ""
	}
}
