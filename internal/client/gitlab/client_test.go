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

// connect uses the job token if token is empty.
func connect(t *testing.T, server *gitlabtest.Server, token string) *gitlab.Client {
	t.Helper()
	env := server.Env()
	env["GITLAB_TOKEN"] = token
	client, err := gitlab.Connect(lookup(env), gitlabtest.ProjectPath)
	require.NoError(t, err)
	return client
}

func lookup(env map[string]string) func(string) string {
	return func(name string) string { return env[name] }
}

func TestThereIsNoClientWithoutSettings(t *testing.T) {
	for want, env := range map[string]map[string]string{
		"CI_API_V4_URL is not set":     {"GITLAB_TOKEN": "t"},
		"CI_API_V4_URL is not an http": {"GITLAB_TOKEN": "t", "CI_API_V4_URL": "gitlab.example.com"},
		"GITLAB_TOKEN is not set":      {"CI_API_V4_URL": "http://127.0.0.1/api/v4"},
	} {
		_, err := gitlab.Connect(lookup(env), "1")
		assert.ErrorIs(t, err, gitlab.ErrNotConfigured)
		assert.ErrorContains(t, err, want)
	}
}

func TestPipelinesComeNewestFirstAndOnlyAsNeeded(t *testing.T) {
	t.Parallel()
	server := gitlabtest.New(t)
	for n := range 20 {
		id := server.SetPipeline(gitlabtest.Pipeline{Ref: "main", Commit: fmt.Sprint(n), Status: "failed"})
		server.SetPipeline(gitlabtest.Pipeline{Ref: "main", Parent: id})
		server.SetPipeline(gitlabtest.Pipeline{Ref: "topic"})
	}
	server.Inject(gitlabtest.Fault{Status: http.StatusTooManyRequests}, gitlabtest.Fault{Status: http.StatusBadGateway})

	var commits []string
	for p, err := range connect(t, server, gitlabtest.Token+"\n").Pipelines(t.Context(), "main") {
		require.NoError(t, err)
		assert.Equal(t, gitlab.Failed, p.Status)
		if commits = append(commits, p.Commit); len(commits) == 5 {
			break
		}
	}
	assert.Equal(t, []string{"19", "18", "17", "16", "15"}, commits)
	assert.Len(t, server.Requests(), 4, "two failures and two pages")
}

func TestJobsAndArtifactsOfChildren(t *testing.T) {
	server := gitlabtest.New(t)
	parent := server.SetPipeline(gitlabtest.Pipeline{Jobs: []gitlabtest.Job{{Name: "plan", Status: "success"}}})
	server.SetPipeline(gitlabtest.Pipeline{Parent: parent, Jobs: []gitlabtest.Job{
		{Name: "a"}, {Name: "b"}, {Name: "c"},
		{Name: "report", Status: "canceled", Artifacts: map[string]string{"out/all results.json": "{}"}},
	}})
	client := connect(t, server, "")

	_, err := client.Jobs(t.Context(), parent)
	require.ErrorIs(t, err, gitlab.ErrNotAllowed)
	assert.ErrorContains(t, err, "CI_JOB_TOKEN")

	server.LetJobTokenReadPipelines()
	jobs, err := client.Jobs(t.Context(), parent)
	require.NoError(t, err)
	require.Len(t, jobs, 5)
	assert.Equal(t, gitlab.Canceled, jobs[4].Status)

	content, err := client.Artifact(t.Context(), parent, "report", "out/all results.json")
	require.NoError(t, err)
	assert.Equal(t, "{}", string(content))
	_, err = client.Artifact(t.Context(), parent, "report", "other.json")
	assert.ErrorIs(t, err, gitlab.ErrNotFound)
	_, err = client.Artifact(t.Context(), parent, "other", "out/all results.json")
	assert.ErrorIs(t, err, gitlab.ErrNotFound)
}

func TestTheTokenDoesNotFollowADownload(t *testing.T) {
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "token=%s", r.Header.Get("Private-Token"))
	}))
	defer store.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/jobs") {
			fmt.Fprint(w, `[{"id": 1, "name": "report"}]`)
			return
		}
		http.Redirect(w, r, store.URL, http.StatusFound)
	}))
	defer server.Close()

	client, err := gitlab.Connect(lookup(map[string]string{"CI_SERVER_URL": server.URL, "GITLAB_TOKEN": "secret"}), "1")
	require.NoError(t, err)
	content, err := client.Artifact(t.Context(), 1, "report", "file")
	require.NoError(t, err)
	assert.Equal(t, "token=", string(content))
}

func TestMergedByIgnoresOthersThatHoldTheCommit(t *testing.T) {
	server := gitlabtest.New(t)
	want := server.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Commits: []string{"a", "b"}})
	server.SetMergeRequest(gitlabtest.MergeRequest{Commits: []string{"b"}})
	server.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Target: "release", Commits: []string{"b"}})
	server.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Commits: []string{"b", "c"}})
	client := connect(t, server, gitlabtest.Token)

	found, err := client.MergedBy(t.Context(), "b", "main")
	require.NoError(t, err)
	assert.Equal(t, want, found.IID)
	_, err = client.MergedBy(t.Context(), "pushed", "main")
	assert.ErrorIs(t, err, gitlab.ErrNotFound)
}
