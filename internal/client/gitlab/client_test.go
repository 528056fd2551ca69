package gitlab_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/testutil/gitlabtest"
)

// useJobToken is the GITLAB_TOKEN with which a client falls back to the job's token.
const useJobToken = ""

// connect returns a client of the server, with token as its GITLAB_TOKEN.
func connect(t *testing.T, server *gitlabtest.Server, token string) *gitlab.Client {
	t.Helper()

	env := server.Env()
	env["GITLAB_TOKEN"] = token
	client, err := gitlab.Connect(getenvFrom(env), gitlabtest.ProjectPath)
	require.NoError(t, err)
	return client
}

func getenvFrom(env map[string]string) func(string) string {
	return func(name string) string { return env[name] }
}

func TestThereIsNoClientWithoutSettings(t *testing.T) {
	tests := []struct {
		env     map[string]string
		wantErr string
	}{
		{
			env:     map[string]string{"GITLAB_TOKEN": "t"},
			wantErr: "CI_API_V4_URL is not set",
		},
		{
			env:     map[string]string{"GITLAB_TOKEN": "t", "CI_API_V4_URL": "gitlab.example.com"},
			wantErr: "CI_API_V4_URL is not an http",
		},
		{
			env:     map[string]string{"CI_API_V4_URL": "http://127.0.0.1/api/v4"},
			wantErr: "GITLAB_TOKEN is not set",
		},
	}

	for _, test := range tests {
		_, err := gitlab.Connect(getenvFrom(test.env), "1")

		assert.ErrorIs(t, err, gitlab.ErrNotConfigured)
		assert.ErrorContains(t, err, test.wantErr)
	}
}

func TestPipelinesComeNewestFirstAndOnlyAsNeeded(t *testing.T) {
	t.Parallel()
	server := gitlabtest.New(t)
	for n := range 20 {
		parent := server.SetPipeline(gitlabtest.Pipeline{
			Ref:    "main",
			Commit: fmt.Sprint(n),
			Status: "failed",
		})
		server.SetPipeline(gitlabtest.Pipeline{Ref: "main", Parent: parent})
		server.SetPipeline(gitlabtest.Pipeline{Ref: "topic"})
	}
	server.Inject(
		gitlabtest.Fault{Status: http.StatusTooManyRequests},
		gitlabtest.Fault{Status: http.StatusBadGateway},
	)
	client := connect(t, server, gitlabtest.Token+"\n")

	var commits []string
	for pipeline, err := range client.Pipelines(t.Context(), "main") {
		require.NoError(t, err)
		assert.Equal(t, gitlab.Failed, pipeline.Status)
		commits = append(commits, pipeline.Commit)
		if len(commits) == 5 {
			break
		}
	}

	assert.Equal(t, []string{"19", "18", "17", "16", "15"}, commits)
	assert.Len(t, server.Requests(), 4, "two failures and two pages")
}

func TestJobsAndArtifactsOfChildren(t *testing.T) {
	const artifact = "out/all results.json"
	server := gitlabtest.New(t)
	parent := server.SetPipeline(gitlabtest.Pipeline{
		Jobs: []gitlabtest.Job{{Name: "plan", Status: "success"}},
	})
	server.SetPipeline(gitlabtest.Pipeline{
		Parent: parent,
		Jobs: []gitlabtest.Job{
			{Name: "a"},
			{Name: "b"},
			{Name: "c"},
			{Name: "report", Status: "canceled", Artifacts: map[string]string{artifact: "{}"}},
		},
	})
	client := connect(t, server, useJobToken)

	_, err := client.Jobs(t.Context(), parent)
	require.ErrorIs(t, err, gitlab.ErrNotAllowed)
	assert.ErrorContains(t, err, "CI_JOB_TOKEN")

	server.LetJobTokenReadPipelines()
	jobs, err := client.Jobs(t.Context(), parent)
	require.NoError(t, err)
	require.Len(t, jobs, 5)
	assert.Equal(t, gitlab.Canceled, jobs[4].Status)

	content, err := client.Artifact(t.Context(), parent, "report", artifact)
	require.NoError(t, err)
	assert.Equal(t, "{}", string(content))

	_, err = client.Artifact(t.Context(), parent, "report", "other.json")
	assert.ErrorIs(t, err, gitlab.ErrNotFound)

	_, err = client.Artifact(t.Context(), parent, "other", artifact)
	assert.ErrorIs(t, err, gitlab.ErrNotFound)
}

func TestTheTokenDoesNotFollowADownload(t *testing.T) {
	objectStore := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "token=%s", r.Header.Get("Private-Token"))
	}))
	defer objectStore.Close()

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/jobs") {
			fmt.Fprint(w, `[{"id": 1, "name": "report"}]`)
			return
		}
		http.Redirect(w, r, objectStore.URL, http.StatusFound)
	}))
	defer server.Close()

	env := map[string]string{"CI_SERVER_URL": server.URL, "GITLAB_TOKEN": "secret"}
	client, err := gitlab.Connect(getenvFrom(env), "1")
	require.NoError(t, err)

	content, err := client.Artifact(t.Context(), 1, "report", "file")

	require.NoError(t, err)
	assert.Equal(t, "token=", string(content))
}

func TestMergedByIgnoresOthersThatHoldTheCommit(t *testing.T) {
	server := gitlabtest.New(t)
	want := server.SetMergeRequest(gitlabtest.MergeRequest{
		State:   "merged",
		Commits: []string{"a", "b"},
	})
	others := []gitlabtest.MergeRequest{
		{Commits: []string{"b"}},
		{State: "merged", Target: "release", Commits: []string{"b"}},
		{State: "merged", Commits: []string{"b", "c"}},
	}
	for _, other := range others {
		server.SetMergeRequest(other)
	}
	client := connect(t, server, gitlabtest.Token)

	found, err := client.MergedBy(t.Context(), "b", "main")
	require.NoError(t, err)
	assert.Equal(t, want, found.IID)

	_, err = client.MergedBy(t.Context(), "pushed", "main")
	assert.ErrorIs(t, err, gitlab.ErrNotFound)
}
