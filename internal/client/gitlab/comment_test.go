package gitlab_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/testutil/gitlabtest"
)

const mergeCommit = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"

// newMergedThread is a merge request that has brought mergeCommit to main.
func newMergedThread(t *testing.T) thread {
	th := newThread(t)
	th.SetMergeRequest(gitlabtest.MergeRequest{IID: th.iid, State: "merged", Commits: []string{mergeCommit}})
	return th
}

func (th thread) comment(key, body string) error {
	client := connect(th.t, th.Server, gitlabtest.Token)
	return client.CommentOnCommit(th.t.Context(), mergeCommit, "main", key, body)
}

func TestEachKeyGetsOneCommentBesideTheReport(t *testing.T) {
	th := newMergedThread(t)
	require.NoError(t, th.publish(review(1, "planned")))
	keys := []string{"oak-tree", "oak_tree", "oak", "oak -->\n/merge"}

	for _, body := range []string{"first", "again"} {
		for _, key := range keys {
			require.NoError(t, th.comment(key, body))
		}
	}
	require.NoError(t, th.publish(review(2, "deployed")))

	notes := th.Notes(th.iid)
	require.Len(t, notes, 1+len(keys))
	assert.Contains(t, notes[0].Body, "deployed")
	for _, note := range notes[1:] {
		assert.Regexp(t, `^<!-- [^->\n]+ -->\nfirst$`, note.Body)
	}
	assert.Empty(t, th.QuickActions())
}

func TestAnotherUsersCopyOfACommentDoesNotCount(t *testing.T) {
	th := newMergedThread(t)
	require.NoError(t, th.comment("key", "rolled back"))

	iid := th.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Commits: []string{"b"}})
	th.AddNote(iid, gitlabtest.BotID+1, th.onlyNote())
	client := connect(t, th.Server, gitlabtest.Token)

	require.NoError(t, client.CommentOnCommit(t.Context(), "b", "main", "key", "rolled back"))

	assert.Len(t, th.Notes(iid), 2)
}

func TestOnlyTheMergeRequestThatBroughtACommitGetsTheComment(t *testing.T) {
	th := newThread(t)
	th.SetMergeRequest(gitlabtest.MergeRequest{IID: th.iid, Commits: []string{mergeCommit}})
	th.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Target: "other", Commits: []string{mergeCommit}})

	require.NoError(t, th.comment("key", "rolled back"))

	assert.NotContains(t, strings.Join(th.Requests(), "\n"), "POST")
}

func TestAProjectThatCannotBeSeenIsNoDirectPush(t *testing.T) {
	th := newMergedThread(t)
	th.Inject(gitlabtest.Fault{PathSuffix: "/merge_requests", Status: http.StatusNotFound})

	assert.ErrorIs(t, th.comment("key", "rolled back"), gitlab.ErrNotFound)
}

func TestARetriedCommentIsPostedOnce(t *testing.T) {
	th := newMergedThread(t)
	th.Inject(gitlabtest.Fault{Method: http.MethodPost, Status: http.StatusGatewayTimeout, Applied: true})

	require.NoError(t, th.comment("key", "rolled back"))

	assert.Contains(t, th.onlyNote(), "rolled back")
}

func TestSimultaneousCommentsBecomeOne(t *testing.T) {
	th := newMergedThread(t)
	th.Inject(gitlabtest.Fault{
		Method:    http.MethodPost,
		Meanwhile: func() { assert.NoError(t, th.comment("key", "from one shard")) },
	})

	require.NoError(t, th.comment("key", "from another"))

	assert.Contains(t, th.onlyNote(), "from one shard")
}

func TestACommentNeedsATokenThatMayWrite(t *testing.T) {
	th := newMergedThread(t)

	for _, token := range []string{useJobToken, gitlabtest.ReadOnlyToken} {
		err := connect(t, th.Server, token).CommentOnCommit(t.Context(), mergeCommit, "main", "key", "rolled back")

		assert.ErrorIs(t, err, gitlab.ErrNotAllowed, token)
	}
	assert.Empty(t, th.Notes(th.iid))
}
