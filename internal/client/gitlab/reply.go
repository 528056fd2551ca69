package gitlab

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// errIncomplete is for a reply that has null, or nothing, where GitLab always has
// a value. It must not pass for a fact, such as that there are no pipelines.
var errIncomplete = errors.New("the answer is incomplete")

// errPagesRepeat is for a list that would never end.
var errPagesRepeat = errors.New("the next page of the list is one that was already read")

// isComplete reports whether a decoded object is there, and has the fields on
// which scoper's decisions rest.
func isComplete[T any](object *T) bool {
	if object == nil {
		return false
	}

	switch o := any(object).(type) {
	case *api.PipelineInfo:
		return o.ID != 0 && o.SHA != "" && o.Status != ""
	case *api.Job:
		return o.ID != 0 && o.Name != ""
	case *api.Bridge:
		// A trigger job has no pipeline until it has started.
		return o.Name != "" && (o.DownstreamPipeline == nil || o.DownstreamPipeline.ID != 0)
	case *api.BasicMergeRequest:
		return o.IID != 0 && o.State != ""
	case *api.MergeRequest:
		return o.IID != 0
	case *api.Note:
		return o.ID != 0
	case *api.User:
		return o.ID != 0
	case *api.Branch:
		return o.Commit != nil && o.Commit.ID != ""
	case *api.TreeNode:
		return o.Name != "" && o.Type != "" && o.Mode != ""
	default:
		return true
	}
}

// complete passes on the results of a request for one object, with an error if
// that object is incomplete.
func complete[T any](object *T, resp *api.Response, err error) (*T, *api.Response, error) {
	if err == nil && !isComplete(object) {
		return nil, resp, errIncomplete
	}
	return object, resp, err
}

// listFunc requests the page of a list that the options choose.
type listFunc[T any] func(options ...api.RequestOptionFunc) ([]*T, *api.Response, error)

// listLazily yields the items of every page of a list, and requests a page only
// when it is needed. The headers say where a list ends; a short page does not.
func listLazily[T any](ctx context.Context, list listFunc[T]) iter.Seq2[*T, error] {
	return api.Scan2(readPage(ctx, list))
}

// listAll returns the items of every page of a list.
func listAll[T any](ctx context.Context, list listFunc[T]) ([]*T, error) {
	return api.ScanAndCollect(readPage(ctx, list))
}

// nextPage is how a reply names the page that follows it. It is zero for the last.
type nextPage struct {
	link   string
	number int64
}

// readPage returns a function that requests one page, the first for nil, and
// accepts it only if every item is complete and the list advances.
func readPage[T any](
	ctx context.Context, list listFunc[T],
) func(api.PaginationOptionFunc) ([]*T, *api.Response, error) {
	isIncomplete := func(item *T) bool { return !isComplete(item) }
	followed := map[nextPage]bool{}

	return func(page api.PaginationOptionFunc) ([]*T, *api.Response, error) {
		if page == nil {
			clear(followed)
		}

		items, resp, err := list(api.WithContext(ctx), page)

		switch {
		case page != nil && api.StatusCode(err) == http.StatusNotFound:
			// The first page has shown that the list exists, so this is no ErrNotFound.
			return nil, resp, fmt.Errorf("a later page is answered with %d", http.StatusNotFound)
		case err != nil:
			return nil, resp, err
		case items == nil || slices.ContainsFunc(items, isIncomplete):
			return nil, resp, errIncomplete
		}

		next := nextPage{link: resp.NextLink, number: resp.NextPage}
		if followed[next] {
			return nil, resp, errPagesRepeat
		}
		followed[next] = true

		return items, resp, nil
	}
}
