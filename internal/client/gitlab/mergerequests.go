package gitlab

import (
	"context"
	"fmt"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// State says what has become of a merge request.
type State string

// The states of a merge request. One that is being merged is Locked.
const (
	Opened State = "opened"
	Closed State = "closed"
	Locked State = "locked"
	Merged State = "merged"
)

// MergeRequest is a merge request between two branches.
type MergeRequest struct {
	IID          int64
	State        State
	Title        string
	Description  string
	SourceBranch string
	TargetBranch string
	URL          string
}

func mergeRequest(m *api.BasicMergeRequest) MergeRequest {
	return MergeRequest{
		IID: m.IID, State: State(m.State), Title: m.Title, Description: m.Description,
		SourceBranch: m.SourceBranch, TargetBranch: m.TargetBranch, URL: m.WebURL,
	}
}

// MergedBy returns the merge request that brought a commit to a branch. The
// error is ErrNotFound for a commit that was pushed directly.
func (c *Client) MergedBy(ctx context.Context, commit, branch string) (MergeRequest, error) {
	found, err := all(ctx, func(options ...api.RequestOptionFunc) ([]*api.BasicMergeRequest, *api.Response, error) {
		return c.api.Commits.ListMergeRequestsByCommit(c.project, commit, options...)
	})
	if err != nil {
		return MergeRequest{}, c.explain(err, "looking for the merge request of %.8s", commit)
	}
	// Every branch that was started or rebased since holds the commit as well.
	for _, m := range found {
		ended := commit == m.MergeCommitSHA || commit == m.SquashCommitSHA || commit == m.SHA
		if state := State(m.State); ended && m.TargetBranch == branch && (state == Merged || state == Locked) {
			return mergeRequest(m), nil
		}
	}
	return MergeRequest{}, fmt.Errorf("the merge request of %.8s: %w", commit, ErrNotFound)
}

// MergeRequestsFrom returns the merge requests, in any state and newest first,
// from one branch of the project to another. Those from a fork's branch of the
// same name are left out: anybody can open one.
func (c *Client) MergeRequestsFrom(ctx context.Context, source, target string) ([]MergeRequest, error) {
	query := &api.ListProjectMergeRequestsOptions{
		ListOptions: api.ListOptions{PerPage: perPage}, State: new("all"), OrderBy: new("created_at"), Sort: new("desc"),
		SourceBranch: &source, TargetBranch: &target,
	}
	found, err := all(ctx, func(options ...api.RequestOptionFunc) ([]*api.BasicMergeRequest, *api.Response, error) {
		return c.api.MergeRequests.ListProjectMergeRequests(c.project, query, options...)
	})
	var own []MergeRequest
	for _, m := range found {
		if m.SourceProjectID == m.TargetProjectID {
			own = append(own, mergeRequest(m))
		}
	}
	return own, c.explain(err, "listing the merge requests from %s", source)
}

// SaveMergeRequest opens a merge request, whose branch goes when it is merged.
// With an IID, it sets that one's title and description. Call it in Converge.
func (c *Client) SaveMergeRequest(ctx context.Context, m MergeRequest) (MergeRequest, error) {
	var saved *api.MergeRequest
	var resp *api.Response
	var err error
	if m.IID == 0 {
		saved, resp, err = c.api.MergeRequests.CreateMergeRequest(c.project, &api.CreateMergeRequestOptions{
			Title: &m.Title, Description: &m.Description,
			SourceBranch: &m.SourceBranch, TargetBranch: &m.TargetBranch, RemoveSourceBranch: new(true),
		}, once(ctx)...)
	} else {
		saved, resp, err = c.api.MergeRequests.UpdateMergeRequest(c.project, m.IID,
			&api.UpdateMergeRequestOptions{Title: &m.Title, Description: &m.Description}, once(ctx)...)
	}
	if err != nil {
		return MergeRequest{}, c.explainWrite(resp, err, "saving the merge request from %s", m.SourceBranch)
	}
	return mergeRequest(&saved.BasicMergeRequest), nil
}
