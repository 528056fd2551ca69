package base

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/run/artifact"
)

// maxPipelines limits the search for a pipeline that succeeded.
const maxPipelines = 500

// forDefaultBranch compares with the last successful pipeline and those since. If
// that pipeline cannot be found, it selects everything.
func (c Chooser) forDefaultBranch(ctx context.Context, head string) affected.Origin {
	origin, err := c.sinceLastSuccess(ctx, head)
	if err == nil {
		return origin
	}

	if isOutOfReach(err) {
		err = fmt.Errorf("%w (give the job a %s that may read pipelines)", err, gitlab.TokenVariable)
	}
	origin = fallback(fmt.Sprintf("the last successful pipeline on %s is not known: %v", c.Job.Branch, err))

	// The push still shows what is removed and what will be destroyed.
	if commit, ok := c.commitBeforePush(ctx); ok {
		origin.Bases = []affected.Base{{Commit: commit}}
		origin.Why = "the commit before this push"
	}

	return origin
}

// commitBeforePush returns where the branch was before the push that started this
// pipeline, and reports whether that is known.
func (c Chooser) commitBeforePush(ctx context.Context) (string, bool) {
	// GitLab gives all zeros where there is no such commit.
	before := c.Getenv("CI_COMMIT_BEFORE_SHA")
	if strings.Trim(before, "0") == "" {
		return "", false
	}

	commit, err := c.Repository.Resolve(ctx, before)

	return commit, err == nil
}

// sinceLastSuccess returns as bases the last ancestor whose pipeline succeeded, and
// the commit of every pipeline since. Any of those may have deployed something, so
// a change that head has reverted still counts.
func (c Chooser) sinceLastSuccess(ctx context.Context, head string) (affected.Origin, error) {
	client, err := gitlab.Connect(c.Getenv, c.Job.Project.ID)
	if err != nil {
		return affected.Origin{}, err
	}

	var bases []affected.Base // newest first

	for pipeline, err := range client.Pipelines(ctx, c.Job.Branch) {
		if err != nil {
			return affected.Origin{}, err
		}
		if len(bases) == maxPipelines {
			return affected.Origin{}, fmt.Errorf("none of the last %d succeeded", maxPipelines)
		}
		if !c.isEarlierRelease(pipeline) {
			continue
		}

		commit, err := c.Repository.Resolve(ctx, pipeline.Commit)
		if err != nil {
			return affected.Origin{}, err
		}

		if pipeline.Status == gitlab.Success && c.coveredEnough(ctx, client, pipeline) {
			isAncestor, err := c.Repository.IsAncestor(ctx, commit, head)
			if err != nil {
				return affected.Origin{}, err
			}

			if isAncestor {
				why := describeLastSuccess(c.Job.Branch, pipeline.ID, len(bases))
				bases = append(bases, affected.Base{Commit: commit})

				return affected.Origin{Bases: bases, Why: why}, nil
			}
		}

		bases = append(bases, affected.Base{Commit: commit, Pipeline: pipeline.ID})
	}

	return affected.Origin{}, errors.New("there is none")
}

// isEarlierRelease reports whether a pipeline is older than the running one, and may
// have applied something. Of any other, neither the success nor the commit counts.
func (c Chooser) isEarlierRelease(pipeline gitlab.Pipeline) bool {
	isOlder := c.Job.TopPipelineID == 0 || pipeline.ID < c.Job.TopPipelineID
	appliesNothing := pipeline.Source == "schedule" || pipeline.Source == "external"

	return isOlder && !appliesNothing
}

// coveredEnough reports whether an earlier pipeline covered all that this one does,
// as its plan tells. If the plan is gone or may not be read, only a pipeline that a
// push started is trusted: the others take variables, which may have limited them.
func (c Chooser) coveredEnough(ctx context.Context, client *gitlab.Client, pipeline gitlab.Pipeline) bool {
	var coverage affected.Coverage

	err := readArtifact(ctx, client, pipeline.ID, artifact.PlanJob, artifact.PlanFile, &coverage)
	if isOutOfReach(err) {
		return pipeline.Source == "push"
	}

	return err == nil && coverage.Covers(c.Coverage)
}

// describeLastSuccess names the bases: a successful pipeline, and a count of later ones.
func describeLastSuccess(branch string, pipeline int64, later int) string {
	success := fmt.Sprintf("the last successful pipeline on %s, #%d", branch, pipeline)

	switch later {
	case 0:
		return success
	case 1:
		return success + ", and the one since"
	default:
		return fmt.Sprintf("%s, and the %d since", success, later)
	}
}

// Results reads the records of earlier pipelines. It is nil without access to GitLab.
func (c Chooser) Results() affected.Results {
	client, err := gitlab.Connect(c.Getenv, c.Job.Project.ID)
	if err != nil {
		return nil
	}

	return func(ctx context.Context, pipeline int64) (affected.Record, error) {
		var record affected.Record
		err := readArtifact(ctx, client, pipeline, artifact.ReportJob, artifact.RecordFile, &record)

		return record, err
	}
}

// readArtifact decodes a JSON file that a job of a pipeline has left in artifact.Dir.
func readArtifact(ctx context.Context, client *gitlab.Client, pipeline int64, job, file string, into any) error {
	data, err := client.Artifact(ctx, pipeline, job, artifact.Dir+"/"+file)
	if err != nil {
		return err
	}

	return json.Unmarshal(data, into)
}

// isOutOfReach reports whether GitLab said that something is missing, or may not be read.
func isOutOfReach(err error) bool {
	return errors.Is(err, gitlab.ErrNotFound) || errors.Is(err, gitlab.ErrNotAllowed)
}
