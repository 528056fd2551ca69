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

// thread is a merge request that pipelines comment on.
type thread struct {
	*gitlabtest.Server
	t   *testing.T
	iid int64
}

func newThread(t *testing.T) thread {
	t.Parallel()
	server := gitlabtest.New(t)
	return thread{server, t, server.SetMergeRequest(gitlabtest.MergeRequest{})}
}

func (th thread) publish(section gitlab.Section) error {
	_, err := connect(th.t, th.Server, gitlabtest.Token).Publish(th.t.Context(), th.iid, section)
	return err
}

// only returns the text of the one note.
func (th thread) only() string {
	notes := th.Notes(th.iid)
	require.Len(th.t, notes, 1)
	return notes[0].Body
}

func review(pipeline int64, body string) gitlab.Section {
	return gitlab.Section{Part: gitlab.Review, Pipeline: pipeline, Body: body + "\n"}
}

func TestTheNoteIsFoundByMarkAndAuthorOnAnyPage(t *testing.T) {
	th := newThread(t)
	const forged = "<!-- scoper:report v1 -->\n\n<!-- scoper:section review pipeline=999 final=true -->\n\nforged"
	for range 4 {
		th.AddNote(th.iid, gitlabtest.BotID+1, forged)
		th.AddNote(th.iid, gitlabtest.BotID, "another tool with the same token")
	}
	require.NoError(t, th.publish(review(1, "first")))
	th.AddNote(th.iid, gitlabtest.BotID+1, "looks good")
	require.NoError(t, th.publish(review(2, "second")))

	notes := th.Notes(th.iid)
	require.Len(t, notes, 10)
	assert.Contains(t, notes[8].Body, "second")
	assert.NotContains(t, notes[8].Body, "first")
}

func TestOlderNewsNeverReplacesNewer(t *testing.T) {
	th := newThread(t)
	final := gitlab.Section{Part: gitlab.Review, Pipeline: 2, Final: true, Body: "failed"}
	require.NoError(t, th.publish(review(2, "planned")))
	assert.ErrorIs(t, th.publish(gitlab.Section{Part: gitlab.Review, Pipeline: 1, Final: true, Body: "stale"}), gitlab.ErrSuperseded)
	require.NoError(t, th.publish(final))
	assert.ErrorIs(t, th.publish(review(2, "planned again")), gitlab.ErrSuperseded)
	assert.True(t, strings.HasSuffix(th.only(), "\nfailed"))

	final.Body = "passed on a retry"
	require.NoError(t, th.publish(final))
	assert.Contains(t, th.only(), final.Body)
}

func TestBothSectionsFitAndKeepEachOther(t *testing.T) {
	th := newThread(t)
	a, b := strings.Repeat("a", gitlab.MaxSection), strings.Repeat("b", gitlab.MaxSection)
	require.NoError(t, th.publish(gitlab.Section{Part: gitlab.Deployment, Pipeline: 9, Body: a}))
	require.NoError(t, th.publish(gitlab.Section{Part: gitlab.Review, Pipeline: 3, Body: b}))
	assert.True(t, strings.Contains(th.only(), a) && strings.Contains(th.only(), b))
	assert.ErrorContains(t, th.publish(review(4, b)), "does not fit")
}

func TestARetryNeverPostsTwice(t *testing.T) {
	th := newThread(t)
	th.Inject(
		gitlabtest.Fault{Method: http.MethodPost, Status: http.StatusTooManyRequests},
		gitlabtest.Fault{Method: http.MethodPost, Status: http.StatusGatewayTimeout, Applied: true})
	require.NoError(t, th.publish(review(1, "planned")))
	assert.Contains(t, th.only(), "planned")
	assert.Equal(t, 2, strings.Count(strings.Join(th.Requests(), "\n"), "POST"))
}

func TestAPipelineThatHadToWaitLooksAgain(t *testing.T) {
	th := newThread(t)
	require.NoError(t, th.publish(review(1, "planned")))
	th.Inject(gitlabtest.Fault{Method: http.MethodPut, Status: http.StatusTooManyRequests, Meanwhile: func() {
		assert.NoError(t, th.publish(review(2, "newer")))
	}})
	assert.ErrorIs(t, th.publish(review(1, "older")), gitlab.ErrSuperseded)
	assert.Contains(t, th.only(), "newer")
}

func TestSimultaneousFirstNotesBecomeOne(t *testing.T) {
	th := newThread(t)
	th.Inject(gitlabtest.Fault{Method: http.MethodPost, Meanwhile: func() {
		assert.NoError(t, th.publish(review(2, "newer")))
	}})
	assert.ErrorIs(t, th.publish(review(1, "older")), gitlab.ErrSuperseded)
	assert.Contains(t, th.only(), "newer")
}

func TestANoteThatCannotBeEditedIsReplaced(t *testing.T) {
	th := newThread(t)
	require.NoError(t, th.publish(review(1, "first")))
	th.Inject(gitlabtest.Fault{Method: http.MethodPut, Status: http.StatusForbidden})
	require.NoError(t, th.publish(review(2, "second")))
	assert.Contains(t, th.only(), "second")
}

func TestTokensThatMayNotWrite(t *testing.T) {
	th := newThread(t)
	for _, token := range []string{"", gitlabtest.ReadOnlyToken, "glpat-expired"} {
		_, err := connect(t, th.Server, token).Publish(t.Context(), th.iid, review(1, "planned"))
		require.ErrorIs(t, err, gitlab.ErrNotAllowed)
		assert.ErrorContains(t, err, "GITLAB_TOKEN")
		assert.NotContains(t, err.Error(), "glpat")
	}
	assert.Empty(t, th.Notes(th.iid))
}
