//go:build e2e

package gitlab

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoper/internal/run/artifact"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// programTimeout limits each program that a test runs. Without it a cycle of `needs`
// would hang the test, because gitlab-ci-local loops on one forever.
const programTimeout = 5 * time.Minute

// project is a repository that `scoper init` has set up, and its mock GitLab.
type project struct {
	*gitlabtest.Server
	t    *testing.T
	repo *repotest.Repo

	// files are those that the project starts with. Later commits do not change them.
	files repotest.Files
	// advice is what `scoper init` has printed.
	advice string
	// head is the id of the last commit.
	head string
	// variables are the project's CI/CD variables.
	variables map[string]string
	// env is the environment of every program that runs in the repository.
	env []string
	// started names the manual jobs that a person starts in every pipeline.
	started []string
}

// newProject commits the demo repository with extraConfig added to its .scoper.yaml.
// The mock GitLab reports that this commit's pipeline has succeeded.
func newProject(t *testing.T, extraConfig string) *project {
	const settings = "pipeline: {include: [ci/jobs.yml], extends: [.ours], tags: [linux]}\n"

	return newProjectWith(t, repotest.Files{"ci/jobs.yml": ".ours: {variables: {TEAM: sre}}\n"}, settings+extraConfig)
}

// newProjectWith is newProject for a repository that has these files before `scoper init`.
func newProjectWith(t *testing.T, own repotest.Files, extraConfig string) *project {
	p := &project{
		Server: gitlabtest.New(t),
		t:      t,
		repo:   repotest.New(t),
		env:    jobEnvironment(t),
	}
	p.variables = p.Env()
	p.variables["GITLAB_TOKEN"] = gitlabtest.Token

	// The mock serves no git, so a job's fetch goes to the repository's folder.
	origin := p.variables["CI_PROJECT_URL"] + ".git"
	p.repo.Git("", "remote", "add", "origin", origin)
	p.variables["GIT_CONFIG_COUNT"] = "1"
	p.variables["GIT_CONFIG_KEY_0"] = "url." + p.repo.Dir + ".insteadOf"
	p.variables["GIT_CONFIG_VALUE_0"] = origin

	p.files = repotest.Demo(t).Without(".gitlab-ci.yml").Without("ci").With(own)
	p.commit(p.files)
	p.files = p.files.With(p.scoperInit())

	// These rules would contact the registries that the demo names.
	p.files[".scoper.yaml"] += "checks: {severity: {index-image: 'off', test-harness: 'off'}}\n"
	p.files[".scoper.yaml"] += extraConfig

	p.commit(p.files)
	p.recordGreenPipeline()
	return p
}

// recordGreenPipeline gives the last commit a pipeline that has succeeded, with a real plan
// and a record of nothing undone.
func (p *project) recordGreenPipeline() {
	out := p.t.TempDir()
	p.mustRun(onDefaultBranch("push"), requireEnv(p.t, "SCOPER_BIN"), "pipeline", "--head", "HEAD", "--all", "--out", out)

	plan, err := os.ReadFile(filepath.Join(out, artifact.PlanFile))
	require.NoError(p.t, err)

	planJob := gitlabtest.Job{
		Name:      artifact.PlanJob,
		Status:    "success",
		Artifacts: map[string]string{path.Join(artifact.Dir, artifact.PlanFile): string(plan)},
	}
	reportJob := gitlabtest.Job{
		Name:      artifact.ReportJob,
		Status:    "success",
		Artifacts: map[string]string{path.Join(artifact.Dir, artifact.RecordFile): "{}"},
	}
	p.SetPipeline(gitlabtest.Pipeline{Ref: "main", Commit: p.head, Status: "success", Jobs: []gitlabtest.Job{planJob, reportJob}})
}

// onDefaultBranch returns the variables of a pipeline of the default branch.
func onDefaultBranch(source string) []string {
	return []string{"CI_PIPELINE_SOURCE=" + source, "CI_COMMIT_BRANCH=main", "CI_DEFAULT_BRANCH=main"}
}

// scoperInit runs `scoper init`, and returns the files that it sets up.
func (p *project) scoperInit() repotest.Files {
	p.advice = p.mustRun(nil, requireEnv(p.t, "SCOPER_BIN"), "init", "--image", "scoper")

	files := repotest.Files{}
	for _, name := range []string{".scoper.yaml", ".gitlab-ci.yml", "ci/scoper.yml"} {
		content, err := os.ReadFile(filepath.Join(p.repo.Dir, name))
		require.NoError(p.t, err)
		files[name] = string(content)
	}
	return files
}

// jobEnvironment returns an environment that has scoper on the path, and no variable of
// a pipeline that may be running these tests. Its HTTP proxy fails the test on a request
// for any host but loopback.
func jobEnvironment(t *testing.T) []string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a job asked for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)

	home := t.TempDir()
	require.NoError(t, os.Symlink(requireEnv(t, "SCOPER_BIN"), filepath.Join(home, "scoper")))

	return []string{
		"HOME=" + home,
		"PATH=" + home + string(os.PathListSeparator) + os.Getenv("PATH"),
		"NO_COLOR=1",
		"HTTP_PROXY=" + proxy.URL,
		"HTTPS_PROXY=" + proxy.URL,
		"NO_PROXY=127.0.0.1",
	}
}

// requireEnv returns an environment variable, and fails the test if it is not set.
func requireEnv(t *testing.T, variable string) string {
	value := os.Getenv(variable)
	require.NotEmpty(t, value, "%s is not set; run make test-e2e", variable)
	return value
}

// commit adds a commit of exactly these files, checks it out, and returns its id.
func (p *project) commit(files repotest.Files) string {
	p.head = p.repo.Commit(files)[0]
	p.repo.Checkout()
	return p.head
}

// run runs a program in the repository, and kills it if it takes too long.
func (p *project) run(extraEnv []string, program string, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(p.t.Context(), programTimeout)
	defer cancel()

	var outBuffer, errBuffer strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = p.repo.Dir
	cmd.Env = slices.Concat(p.env, extraEnv)
	cmd.Stdout = &outBuffer
	cmd.Stderr = &errBuffer
	cmd.WaitDelay = time.Second

	runErr := cmd.Run()
	return outBuffer.String(), errBuffer.String(), runErr
}

// mustRun runs a program that must succeed, and returns its standard output.
func (p *project) mustRun(extraEnv []string, program string, args ...string) string {
	p.t.Helper()

	stdout, stderr, err := p.run(extraEnv, program, args...)
	require.NoError(p.t, err, "%s%s", stdout, stderr)
	return stdout
}

// comment returns scoper's comment on a merge request. It fails the test unless there is
// exactly one, or if GitLab would have taken a line of any note for a quick action.
func (p *project) comment(iid int64) string {
	p.t.Helper()

	var comments []string
	for _, note := range p.Notes(iid) {
		if note.Author == gitlabtest.BotID {
			comments = append(comments, note.Body)
		}
	}

	require.Len(p.t, comments, 1)
	require.Empty(p.t, p.QuickActions())
	return comments[0]
}
