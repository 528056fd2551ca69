package gitlab

import (
	"context"
	"fmt"
	"net/http"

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
	// IID is its number within the project, as in !123.
	IID          int64
	State        State
	Title        string
	Description  string
	SourceBranch string
	TargetBranch string
	URL          string
}

func toMergeRequest(mr *api.BasicMergeRequest) MergeRequest {
	return MergeRequest{
		IID:          mr.IID,
		State:        State(mr.State),
		Title:        mr.Title,
		Description:  mr.Description,
		SourceBranch: mr.SourceBranch,
		TargetBranch: mr.TargetBranch,
		URL:          mr.WebURL,
	}
}

// errPushedDirectly is the ErrNotFound of a commit that GitLab knows, and no merge request brought.
var errPushedDirectly = fmt.Errorf("%w", ErrNotFound)

// MergedBy returns the merge request that brought a commit to a branch. The
// error is ErrNotFound for a commit that was pushed directly.
func (c *Client) MergedBy(ctx context.Context, commit, branch string) (MergeRequest, error) {
	list := func(options ...api.RequestOptionFunc) ([]*api.BasicMergeRequest, *api.Response, error) {
		return c.api.Commits.ListMergeRequestsByCommit(c.project, commit, options...)
	}
	candidates, err := listAll(ctx, list)
	if err != nil {
		return MergeRequest{}, c.wrapError(err, "looking for the merge request of %.8s", commit)
	}

	// Every branch that was started or rebased since holds the commit as well, so
	// the candidates include their merge requests.
	for _, mr := range candidates {
		endsInCommit := commit == mr.MergeCommitSHA || commit == mr.SquashCommitSHA || commit == mr.SHA
		merged := State(mr.State) == Merged || State(mr.State) == Locked
		if endsInCommit && merged && mr.TargetBranch == branch {
			return toMergeRequest(mr), nil
		}
	}
	return MergeRequest{}, fmt.Errorf("the merge request of %.8s: %w", commit, errPushedDirectly)
}

// MergeRequestsFrom returns the merge requests, in any state and newest first,
// from one branch of the project to another. Those from a fork's branch of the
// same name are left out: anybody can open one.
func (c *Client) MergeRequestsFrom(
	ctx context.Context, source, target string,
) ([]MergeRequest, error) {
	query := &api.ListProjectMergeRequestsOptions{
		ListOptions:  api.ListOptions{PerPage: perPage},
		State:        new("all"),
		OrderBy:      new("created_at"),
		Sort:         new("desc"),
		SourceBranch: &source,
		TargetBranch: &target,
	}
	list := func(options ...api.RequestOptionFunc) ([]*api.BasicMergeRequest, *api.Response, error) {
		return c.listMergeRequests(query, options)
	}
	candidates, err := listAll(ctx, list)
	if err != nil {
		return nil, c.wrapError(err, "listing the merge requests from %s", source)
	}

	var mergeRequests []MergeRequest
	for _, mr := range candidates {
		fromFork := mr.SourceProjectID != mr.TargetProjectID
		if !fromFork {
			mergeRequests = append(mergeRequests, toMergeRequest(mr))
		}
	}
	return mergeRequests, nil
}

// listMergeRequests requests a page of the project's merge requests. The library's
// function for that panics on a null item, and takes a null list for an empty one.
func (c *Client) listMergeRequests(
	query *api.ListProjectMergeRequestsOptions, options []api.RequestOptionFunc,
) ([]*api.BasicMergeRequest, *api.Response, error) {
	path := "projects/" + api.PathEscape(c.project) + "/merge_requests"
	request, err := c.api.NewRequest(http.MethodGet, path, query, options)
	if err != nil {
		return nil, nil, err
	}

	var page []*api.BasicMergeRequest
	resp, err := c.api.Do(request, &page)
	return page, resp, err
}

// SaveMergeRequest opens a merge request, whose branch is deleted when it is
// merged. If mr has an IID, it sets the title and description of that merge
// request instead. Call it inside Converge.
func (c *Client) SaveMergeRequest(ctx context.Context, mr MergeRequest) (MergeRequest, error) {
	saved, resp, err := complete(c.createOrUpdateMergeRequest(ctx, mr))
	if err != nil {
		err = c.wrapWriteError(resp, err, "saving the merge request from %s", mr.SourceBranch)
		return MergeRequest{}, err
	}
	return toMergeRequest(&saved.BasicMergeRequest), nil
}

// createOrUpdateMergeRequest sends the request of SaveMergeRequest, once.
func (c *Client) createOrUpdateMergeRequest(
	ctx context.Context, mr MergeRequest,
) (*api.MergeRequest, *api.Response, error) {
	if mr.IID == 0 {
		request := &api.CreateMergeRequestOptions{
			Title:              &mr.Title,
			Description:        &mr.Description,
			SourceBranch:       &mr.SourceBranch,
			TargetBranch:       &mr.TargetBranch,
			RemoveSourceBranch: new(true),
		}
		return c.api.MergeRequests.CreateMergeRequest(c.project, request, withoutRetries(ctx)...)
	}

	request := &api.UpdateMergeRequestOptions{Title: &mr.Title, Description: &mr.Description}
	return c.api.MergeRequests.UpdateMergeRequest(c.project, mr.IID, request, withoutRetries(ctx)...)
}
