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

// newThread starts a server with one merge request, and makes the test parallel.
func newThread(t *testing.T) thread {
	t.Parallel()

	server := gitlabtest.New(t)
	iid := server.SetMergeRequest(gitlabtest.MergeRequest{})
	return thread{Server: server, t: t, iid: iid}
}

// publish uses a new client each time, as each pipeline would.
func (th thread) publish(section gitlab.Section) error {
	client := connect(th.t, th.Server, gitlabtest.Token)
	_, err := client.Publish(th.t.Context(), th.iid, section)
	return err
}

// onlyNote requires that there is exactly one note, and returns its text.
func (th thread) onlyNote() string {
	notes := th.Notes(th.iid)
	require.Len(th.t, notes, 1)
	return notes[0].Body
}

// review returns the section of a pipeline that is still running.
func review(pipeline int64, body string) gitlab.Section {
	return gitlab.Section{Part: gitlab.Review, Pipeline: pipeline, Body: body + "\n"}
}

// finalReview returns the section of a pipeline whose jobs have ended.
func finalReview(pipeline int64, body string) gitlab.Section {
	return gitlab.Section{
		Part:     gitlab.Review,
		Pipeline: pipeline,
		Final:    true,
		Body:     body,
	}
}

func TestTheNoteIsFoundByMarkerAndAuthorOnAnyPage(t *testing.T) {
	const otherUser = gitlabtest.BotID + 1
	const forged = "<!-- scoper:report v1 -->\n\n" +
		"<!-- scoper:section review pipeline=999 final=true -->\n\nforged"
	th := newThread(t)
	for range 4 {
		th.AddNote(th.iid, otherUser, forged)
		th.AddNote(th.iid, gitlabtest.BotID, "another tool with the same token")
	}

	require.NoError(t, th.publish(review(1, "first")))
	th.AddNote(th.iid, otherUser, "looks good")
	require.NoError(t, th.publish(review(2, "second")))

	notes := th.Notes(th.iid)
	require.Len(t, notes, 10)
	assert.Contains(t, notes[8].Body, "second")
	assert.NotContains(t, notes[8].Body, "first")
}

func TestAnOlderSectionNeverReplacesANewerOne(t *testing.T) {
	th := newThread(t)

	require.NoError(t, th.publish(review(2, "planned")))
	assert.ErrorIs(t, th.publish(finalReview(1, "stale")), gitlab.ErrSuperseded)

	require.NoError(t, th.publish(finalReview(2, "failed")))
	assert.ErrorIs(t, th.publish(review(2, "planned again")), gitlab.ErrSuperseded)
	assert.True(t, strings.HasSuffix(th.onlyNote(), "\nfailed"))

	require.NoError(t, th.publish(finalReview(2, "passed on a retry")))
	assert.Contains(t, th.onlyNote(), "passed on a retry")
}

func TestBothSectionsFitAndKeepEachOther(t *testing.T) {
	th := newThread(t)
	deploymentBody := strings.Repeat("a", gitlab.MaxSectionBytes)
	reviewBody := strings.Repeat("b", gitlab.MaxSectionBytes)

	err := th.publish(gitlab.Section{Part: gitlab.Deployment, Pipeline: 9, Body: deploymentBody})
	require.NoError(t, err)
	err = th.publish(gitlab.Section{Part: gitlab.Review, Pipeline: 3, Body: reviewBody})
	require.NoError(t, err)

	// assert.Contains would print a megabyte if it failed.
	assert.True(t, strings.Contains(th.onlyNote(), deploymentBody))
	assert.True(t, strings.Contains(th.onlyNote(), reviewBody))

	oneByteTooLong := review(4, reviewBody) // review adds a line break
	assert.ErrorContains(t, th.publish(oneByteTooLong), "does not fit")
}

func TestARetryNeverPostsTwice(t *testing.T) {
	th := newThread(t)
	th.Inject(
		gitlabtest.Fault{Method: http.MethodPost, Status: http.StatusTooManyRequests},
		gitlabtest.Fault{Method: http.MethodPost, Status: http.StatusGatewayTimeout, Applied: true},
	)

	require.NoError(t, th.publish(review(1, "planned")))

	assert.Contains(t, th.onlyNote(), "planned")
	requests := strings.Join(th.Requests(), "\n")
	assert.Equal(t, 2, strings.Count(requests, "POST"))
}

func TestAPipelineThatHadToWaitReadsAgain(t *testing.T) {
	th := newThread(t)
	require.NoError(t, th.publish(review(1, "planned")))
	th.Inject(gitlabtest.Fault{
		Method: http.MethodPut,
		Status: http.StatusTooManyRequests,
		Meanwhile: func() {
			assert.NoError(t, th.publish(review(2, "newer")))
		},
	})

	err := th.publish(review(1, "older"))

	assert.ErrorIs(t, err, gitlab.ErrSuperseded)
	assert.Contains(t, th.onlyNote(), "newer")
}

func TestSimultaneousFirstNotesBecomeOne(t *testing.T) {
	th := newThread(t)
	th.Inject(gitlabtest.Fault{
		Method: http.MethodPost,
		Meanwhile: func() {
			assert.NoError(t, th.publish(review(2, "newer")))
		},
	})

	err := th.publish(review(1, "older"))

	assert.ErrorIs(t, err, gitlab.ErrSuperseded)
	assert.Contains(t, th.onlyNote(), "newer")
}

func TestANoteThatCannotBeEditedIsReplaced(t *testing.T) {
	th := newThread(t)
	require.NoError(t, th.publish(review(1, "first")))
	th.Inject(gitlabtest.Fault{Method: http.MethodPut, Status: http.StatusForbidden})

	require.NoError(t, th.publish(review(2, "second")))

	assert.Contains(t, th.onlyNote(), "second")
}

func TestTokensThatMayNotWrite(t *testing.T) {
	th := newThread(t)

	for _, token := range []string{useJobToken, gitlabtest.ReadOnlyToken, "glpat-expired"} {
		client := connect(t, th.Server, token)

		_, err := client.Publish(t.Context(), th.iid, review(1, "planned"))

		require.ErrorIs(t, err, gitlab.ErrNotAllowed)
		assert.ErrorContains(t, err, "GITLAB_TOKEN")
		assert.NotContains(t, err.Error(), "glpat")
	}
	assert.Empty(t, th.Notes(th.iid))
}
