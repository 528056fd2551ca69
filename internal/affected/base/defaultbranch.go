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

// maxPipelines bounds the search for a pipeline that succeeded.
const maxPipelines = 500

// sinceLastSuccess returns the last ancestor whose pipeline succeeded, and the
// commit of every pipeline since. Any of those may have deployed something, so
// a change that head has reverted still counts.
func (c Chooser) sinceLastSuccess(ctx context.Context, head string) affected.Origin {
	origin, err := c.walkPipelines(ctx, head)
	if errors.Is(err, gitlab.ErrNotAllowed) || errors.Is(err, gitlab.ErrNotFound) {
		err = fmt.Errorf("%w (give the job a %s that may read pipelines)", err, gitlab.TokenVariable)
	}
	if err != nil {
		why := fmt.Sprintf("the last successful pipeline on %s is not known: %v", c.Job.Branch, err)
		origin = fallback(why)
		// The push still shows what is removed and what will be destroyed.
		if before := c.Getenv("CI_COMMIT_BEFORE_SHA"); strings.Trim(before, "0") != "" {
			if commit, err := c.Repository.Resolve(ctx, before); err == nil {
				origin.Bases, origin.Why = []affected.Base{{Commit: commit}}, "the commit before this push"
			}
		}
	}
	return origin
}

func (c Chooser) walkPipelines(ctx context.Context, head string) (affected.Origin, error) {
	var origin affected.Origin
	client, err := gitlab.Connect(c.Getenv, c.Job.Project.ID)
	if err != nil {
		return origin, err
	}
	for pipeline, err := range client.Pipelines(ctx, c.Job.Branch) {
		switch {
		case err != nil:
			return origin, err
		case len(origin.Bases) == maxPipelines:
			return origin, fmt.Errorf("none of the last %d succeeded", maxPipelines)
		case c.Job.TopPipelineID != 0 && pipeline.ID >= c.Job.TopPipelineID,
			// These apply nothing, so neither their success nor their commit counts.
			pipeline.Source == "schedule", pipeline.Source == "external":
			continue
		}
		commit, err := c.Repository.Resolve(ctx, pipeline.Commit)
		if err != nil {
			return origin, err
		}
		if pipeline.Status == gitlab.Success && c.wasWhole(ctx, client, pipeline) {
			if ancestor, err := c.Repository.IsAncestor(ctx, commit, head); err != nil {
				return origin, err
			} else if ancestor {
				origin.Why = fmt.Sprintf("the last successful pipeline on %s, #%d%s", c.Job.Branch, pipeline.ID, since(len(origin.Bases)))
				origin.Bases = append(origin.Bases, affected.Base{Commit: commit})
				return origin, nil
			}
		}
		origin.Bases = append(origin.Bases, affected.Base{Commit: commit, Pipeline: pipeline.ID})
	}
	return origin, errors.New("there is none")
}

func since(pipelines int) string {
	switch pipelines {
	case 0:
		return ""
	case 1:
		return ", and the one since"
	}
	return fmt.Sprintf(", and the %d since", pipelines)
}

// wasWhole reports whether a pipeline covered all that this one does. Where its
// plan is gone or out of reach, only a push is trusted: the other sources take variables.
func (c Chooser) wasWhole(ctx context.Context, client *gitlab.Client, pipeline gitlab.Pipeline) bool {
	data, err := client.Artifact(ctx, pipeline.ID, artifact.PlanJob, artifact.Dir+"/"+artifact.PlanFile)
	if errors.Is(err, gitlab.ErrNotFound) || errors.Is(err, gitlab.ErrNotAllowed) {
		return pipeline.Source == "push"
	}
	var coverage affected.Coverage
	return err == nil && json.Unmarshal(data, &coverage) == nil && coverage.Covers(c.Coverage)
}

// Results reads the records of earlier pipelines. It is nil without access to GitLab.
func (c Chooser) Results() affected.Results {
	client, err := gitlab.Connect(c.Getenv, c.Job.Project.ID)
	if err != nil {
		return nil
	}
	return func(ctx context.Context, pipeline int64) (affected.Record, error) {
		var record affected.Record
		data, err := client.Artifact(ctx, pipeline, artifact.ReportJob, artifact.Dir+"/"+artifact.RecordFile)
		if err == nil {
			err = json.Unmarshal(data, &record)
		}
		return record, err
	}
}
