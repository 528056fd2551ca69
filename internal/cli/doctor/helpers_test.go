package doctor_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	api "gitlab.com/gitlab-org/api/client-go/v3"

	"scoper/ci/templates"
	"scoper/internal/cli"
	"scoper/internal/output/checklist"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

const (
	passed    = checklist.Passed
	failed    = checklist.Failed
	unchecked = checklist.Unchecked
)

// The tokens of a person, and of the pipelines.
const (
	ownToken      = "glpat-of-a-person"
	pipelineToken = "glpat-of-the-pipelines"
)

const include = `include:
  - local: ci/scoper.yml
    inputs:
      image: registry.example.com/tools/scoper:1.0.0
`

const withShards = `environments:
  production:
    shards: [{name: hive-a}]
`

// project is a clone on a laptop, and its GitLab. At first all is well with both.
type project struct {
	t      *testing.T
	gitlab *gitlabtest.Server
	repo   *repotest.Repo
	env    map[string]string
}

func newProject(t *testing.T) *project {
	// The clients for shards and registries read the process's own environment.
	for _, variable := range []string{"HOME", "DOCKER_CONFIG", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "kubeconfig"))

	p := &project{t: t, gitlab: gitlabtest.New(t), repo: repotest.New(t)}
	p.env = map[string]string{"CI_SERVER_URL": p.gitlab.URL, "GITLAB_TOKEN": ownToken}

	files := repotest.Fleet(t, 2, "production").With(repotest.Files{
		".gitlab-ci.yml": include,
		"ci/scoper.yml":  templates.Scoper,
	})
	p.repo.Commit(files)
	p.repo.Checkout()
	p.repo.Git("", "remote", "add", "origin", p.gitlab.URL+"/"+gitlabtest.ProjectPath+".git")

	p.gitlab.Push("main", files)
	p.setRole(api.OwnerPermissions)
	p.gitlab.SetToken(pipelineToken, gitlabtest.AccessToken{Role: api.ReporterPermissions, Scopes: []string{"api"}})
	p.gitlab.Configure(func(s *gitlabtest.Settings) {
		s.PipelinesMustSucceed = true
		s.Variables = []api.ProjectVariable{{Key: "GITLAB_TOKEN", Value: pipelineToken, Masked: true}}
	})

	return p
}

// setRole changes the role of the person's token.
func (p *project) setRole(role api.AccessLevelValue) {
	p.gitlab.SetToken(ownToken, gitlabtest.AccessToken{Role: role, Scopes: []string{"api"}})
}

// enterJob turns the laptop into a job of the default branch.
func (p *project) enterJob() {
	p.env = p.gitlab.Env()
	p.env["GITLAB_CI"] = "true"
	p.env["CI_PIPELINE_SOURCE"] = "push"
	p.env["CI_DEFAULT_BRANCH"] = "main"
	p.env["CI_COMMIT_BRANCH"] = "main"
	p.env["CI_COMMIT_REF_PROTECTED"] = "true"
	p.env["GITLAB_TOKEN"] = pipelineToken
}

// write changes a file of the working tree.
func (p *project) write(name, content string) {
	path := filepath.Join(p.repo.Dir, name)
	require.NoError(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(p.t, os.WriteFile(path, []byte(content), 0o644))
}

// result is what one run of the command has found.
type result struct {
	t *testing.T
	checklist.List
	json string
}

// doctor runs the command, and checks what must hold for any result.
func (p *project) doctor(args ...string) result {
	p.t.Helper()

	var stdout, stderr strings.Builder
	getenv := func(name string) string { return p.env[name] }
	args = append([]string{"-C", p.repo.Dir, "doctor", "-o", "json"}, args...)
	status := cli.Main(p.t.Context(), args, &stdout, &stderr, getenv)

	r := result{t: p.t, json: stdout.String()}
	require.Empty(p.t, stderr.String())
	require.NoError(p.t, json.Unmarshal([]byte(r.json), &r.List))
	require.Equal(p.t, 1, r.Version)
	require.Equal(p.t, min(r.Count(failed), 1), status)
	require.NotContains(p.t, r.json, "glpat-")

	names := map[string]bool{}
	for _, line := range r.Lines {
		require.NotContains(p.t, names, line.Name)
		names[line.Name] = true

		require.NotEmpty(p.t, line.Message, line.Name)
		require.Equal(p.t, line.Status == passed, line.Fix == "", "%+v", line)
	}

	return r
}

// has asserts the status of a line, and that its text holds all the phrases.
func (r result) has(name string, status checklist.Status, phrases ...string) {
	r.t.Helper()

	for _, line := range r.Lines {
		if line.Name != name {
			continue
		}

		text := line.Message + "\n" + strings.Join(line.Details, "\n") + "\n" + line.Fix
		assert.Equal(r.t, status, line.Status, "%s: %s", name, text)
		for _, phrase := range phrases {
			assert.Contains(r.t, text, phrase, name)
		}

		return
	}

	assert.Fail(r.t, "no line is named "+name, r.json)
}

// names returns those of the lines that have a status.
func (r result) names(status checklist.Status) []string {
	var names []string
	for _, line := range r.Lines {
		if line.Status == status {
			names = append(names, line.Name)
		}
	}

	return names
}

// serve starts a server on loopback, and returns its URL.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)

	return server.URL
}

// serveNothing starts a server that takes requests and never answers.
func serveNothing(t *testing.T) string {
	return serve(t, func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
}
