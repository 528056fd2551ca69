package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
)

// These limit the search for a pipeline that did all its work.
const (
	maxPipelines = 500
	// maxDoubts counts the successful ones that are passed over. Plans expire oldest
	// first, so there is little hope beyond a few. Those with work under way do not
	// count, since one sleeping cluster can give many.
	maxDoubts = 20
)

// maxHints limits the bases of a plan that selects everything.
const maxHints = 10

// search is how far the default branch's pipelines were followed back.
type search struct {
	// success is the newest pipeline that provably did all its work, or nil.
	success *gitlab.Pipeline
	// since are the pipelines after it, newest first.
	since []gitlab.Pipeline
	// doubts say why the successful ones among those do not count.
	doubts []string
	// withUnfinishedWork counts the doubts that are about work under way.
	withUnfinishedWork int

	// unfinished is from all those pipelines, and watched from the successful ones, the newest first.
	unfinished []graph.ID
	watched    []affected.Watch
}

// forDefaultBranch compares with the last pipeline that did all its work, and with
// every pipeline since. Any of those may have deployed something, so a change that
// head has reverted still counts. If that pipeline cannot be found, it selects everything.
func (c Chooser) forDefaultBranch(ctx context.Context, head string) affected.Origin {
	client, err := gitlab.Connect(c.Getenv, c.Job.Project.ID)
	if err != nil {
		return c.withoutSuccess(ctx, search{}, err)
	}

	found, err := c.searchPipelines(ctx, client, head)
	if err != nil {
		return c.withoutSuccess(ctx, found, err)
	}

	var bases []affected.Base
	for _, pipeline := range found.since {
		commit, err := c.Repository.Resolve(ctx, pipeline.Commit)
		if err != nil {
			return c.withoutSuccess(ctx, found, err)
		}

		bases = append(bases, affected.Base{Commit: commit, Pipeline: pipeline.ID})
	}
	bases = append(bases, affected.Base{Commit: found.success.Commit})

	handedOver, stillWatched := followWatches(ctx, client, found.watched)

	return affected.Origin{
		Bases:      bases,
		Why:        found.describe(c.Job.Branch),
		Unfinished: slices.Concat(found.unfinished, handedOver),
		Watched:    stillWatched,
	}
}

// searchPipelines goes back to the last ancestor of head whose pipeline did all its
// work. If it fails, it still returns what it has seen.
func (c Chooser) searchPipelines(ctx context.Context, client *gitlab.Client, head string) (search, error) {
	var found search

	for pipeline, err := range client.Pipelines(ctx, c.Job.Branch) {
		if err != nil {
			return found, err
		}
		if len(found.since) == maxPipelines || len(found.doubts)-found.withUnfinishedWork == maxDoubts {
			return found, fmt.Errorf("none of the last %d counts", len(found.since))
		}
		if !c.isEarlierRelease(pipeline) {
			continue
		}

		if pipeline.Status == gitlab.Success {
			left, doubt := c.readEvidence(ctx, client, pipeline)
			if doubt == nil {
				doubt = c.proveSuccess(ctx, client, pipeline, left, head)
			}

			found.add(pipeline, left, doubt)
			if doubt == nil {
				return found, nil
			}
		}

		// Work under way is no failure, so nobody who mends a red pipeline looks at it.
		if pipeline.Status == gitlab.Failed {
			found.unfinished = append(found.unfinished, unfinishedOfFailed(ctx, client, pipeline.ID)...)
		}

		found.since = append(found.since, pipeline)
	}

	return found, errors.New("there is none")
}

// add takes in a successful pipeline. Without a doubt, it is the one that was sought.
func (s *search) add(pipeline gitlab.Pipeline, left evidence, doubt error) {
	s.unfinished = append(s.unfinished, left.unfinished()...)

	for _, watch := range left.plan.Watched {
		// What a pipeline passes on, it has from the base that is still to be found.
		isPassedOn := watch.Pipeline != 0
		if isPassedOn && doubt != nil {
			continue
		}

		watch.Pipeline = cmp.Or(watch.Pipeline, pipeline.ID)
		s.watched = append(s.watched, watch)
	}

	if doubt == nil {
		s.success = &pipeline

		return
	}

	s.doubts = append(s.doubts, fmt.Sprintf("#%d %v", pipeline.ID, doubt))
	if errors.Is(doubt, errUnfinished) {
		s.withUnfinishedWork++
	}
}

// isEarlierRelease reports whether a pipeline is older than the running one, and may
// have applied something. Of any other, neither the success nor the commit counts.
func (c Chooser) isEarlierRelease(pipeline gitlab.Pipeline) bool {
	isOlder := c.Job.TopPipelineID == 0 || pipeline.ID < c.Job.TopPipelineID

	// GitLab also lists the merge requests whose source is the branch.
	appliesNothing := slices.Contains([]string{"schedule", "external", "merge_request_event"}, pipeline.Source)

	return isOlder && !appliesNothing
}

// withoutSuccess selects everything. The newest pipelines and the push are still its
// bases, because they show what is removed and what will be destroyed.
func (c Chooser) withoutSuccess(ctx context.Context, found search, cause error) affected.Origin {
	if isOutOfReach(cause) {
		cause = fmt.Errorf("%w (give the job a %s that may read pipelines)", cause, gitlab.TokenVariable)
	}

	origin := fallback(fmt.Sprintf("the last successful pipeline on %s is not known: %v%s",
		c.Job.Branch, cause, found.describeDoubts()))

	for _, revision := range c.hints(found) {
		if commit, err := c.Repository.Resolve(ctx, revision); err == nil {
			origin.Bases = append(origin.Bases, affected.Base{Commit: commit})
		}
	}

	if len(origin.Bases) > 0 {
		origin.Why = "the branch as it was before this pipeline"
	}

	return origin
}

// hints returns the commit before this push, and those of the newest pipelines, each once.
func (c Chooser) hints(found search) []string {
	var commits []string

	// GitLab gives all zeros where there is no such commit.
	if before := c.Getenv("CI_COMMIT_BEFORE_SHA"); strings.Trim(before, "0") != "" {
		commits = append(commits, before)
	}

	for _, pipeline := range found.since[:min(len(found.since), maxHints)] {
		if !slices.Contains(commits, pipeline.Commit) {
			commits = append(commits, pipeline.Commit)
		}
	}

	return commits
}

// describe names the bases: a successful pipeline, and a count of later ones.
func (s search) describe(branch string) string {
	text := fmt.Sprintf("the last successful pipeline on %s, #%d", branch, s.success.ID)

	switch len(s.since) {
	case 0:
	case 1:
		text += ", and the one since"
	default:
		text += fmt.Sprintf(", and the %d since", len(s.since))
	}

	return text + s.describeDoubts()
}

// describeDoubts returns the first few doubts in brackets, after a space, or "".
func (s search) describeDoubts() string {
	const maxShown = 3

	if len(s.doubts) == 0 {
		return ""
	}

	shown := strings.Join(s.doubts[:min(len(s.doubts), maxShown)], "; ")
	if len(s.doubts) > maxShown {
		shown += fmt.Sprintf("; and %d more", len(s.doubts)-maxShown)
	}

	return " (green, but not counted: " + shown + ")"
}
