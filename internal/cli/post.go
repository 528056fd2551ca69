package cli

import (
	"context"
	"errors"
	"fmt"

	"scoper/internal/client/gitlab"
)

// postOrPrint posts a section of the comment. If it cannot, it says why and prints
// the full report, so that no pipeline fails for want of a comment.
func (a *app) postOrPrint(ctx context.Context, section gitlab.Section, full string) error {
	address, err := a.post(ctx, section)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil {
		return a.print("The report is in " + address + "\n")
	}

	needsToken := errors.Is(err, gitlab.ErrNotConfigured) || errors.Is(err, gitlab.ErrNotAllowed)
	if needsToken {
		a.warnf("no comment was posted: %v. To get one, set %s to a token with the api scope, "+
			"in a variable that is not protected", err, gitlab.TokenVariable)
	} else {
		a.warnf("no comment was posted: %v", err)
	}

	return a.print(full)
}

// post adds a section to scoper's comment, or replaces it, and returns the comment's address.
func (a *app) post(ctx context.Context, section gitlab.Section) (string, error) {
	var target mergeRequest
	var err error

	if section.Part == gitlab.Deployment {
		target, err = a.mergedMergeRequest(ctx)
	} else {
		target, err = a.pipelineMergeRequest()
	}
	if err != nil {
		return "", err
	}

	section.Pipeline = a.job.TopPipelineID

	note, err := target.client.Publish(ctx, target.iid, section)
	if err != nil {
		return "", err
	}

	return fmt.Sprintf("%s/-/merge_requests/%d#note_%d", target.projectURL, target.iid, note), nil
}

// mergeRequest is where a comment goes, with a client for its project.
type mergeRequest struct {
	client     *gitlab.Client
	projectURL string
	iid        int64
}

// pipelineMergeRequest returns the merge request for which the pipeline runs.
func (a *app) pipelineMergeRequest() (mergeRequest, error) {
	if a.job.MergeRequestIID == 0 {
		return mergeRequest{}, errors.New("this is not the pipeline of a merge request")
	}

	project := a.job.MergeRequestProject

	client, err := gitlab.Connect(a.getenv, project.ID)
	if err != nil {
		return mergeRequest{}, err
	}

	return mergeRequest{client: client, projectURL: project.URL, iid: a.job.MergeRequestIID}, nil
}

// mergedMergeRequest returns the merge request that brought the job's commit to the default branch.
func (a *app) mergedMergeRequest(ctx context.Context) (mergeRequest, error) {
	project := a.job.Project

	client, err := gitlab.Connect(a.getenv, project.ID)
	if err != nil {
		return mergeRequest{}, err
	}

	merged, err := client.MergedBy(ctx, a.job.Commit, a.job.DefaultBranch)
	if err != nil {
		return mergeRequest{}, err
	}

	return mergeRequest{client: client, projectURL: project.URL, iid: merged.IID}, nil
}
