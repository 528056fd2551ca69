//go:build e2e

// Package gitlab runs the shipped template, and the child pipelines that it
// generates, with gitlab-ci-local against a stand-in for GitLab's API.
package gitlab

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoper/internal/run/artifact"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// stateDir is where gitlab-ci-local keeps builds, logs and artifacts.
const stateDir = ".gitlab-ci-local"

// project is a repository that `scoper init` has set up, and its GitLab.
type project struct {
	*gitlabtest.Server
	t    *testing.T
	repo *repotest.Repo
	// files are those of the first commit, and head is the last commit.
	files repotest.Files
	head  string
	// variables are the project's CI/CD variables.
	variables map[string]string
	env       []string
}

func setting(t *testing.T, variable string) string {
	value := os.Getenv(variable)
	require.NotEmpty(t, value, "%s is not set; run make test-e2e", variable)
	return value
}

// newProject commits the demo with more settings, as if its pipeline had succeeded.
func newProject(t *testing.T, settings string) *project {
	p := &project{Server: gitlabtest.New(t), t: t, repo: repotest.New(t), env: jobEnvironment(t)}
	p.variables = p.Env()
	p.variables["GITLAB_TOKEN"] = gitlabtest.Token
	p.repo.Git("", "remote", "add", "origin", p.variables["CI_PROJECT_URL"]+".git")
	p.files = repotest.Demo(t).Without(".gitlab-ci.yml").Without("ci")
	p.commit(p.files)
	p.mustRun(nil, setting(t, "SCOPER_BIN"), "init", "--image", "scoper")
	for _, name := range []string{".scoper.yaml", ".gitlab-ci.yml", "ci/scoper.yml"} {
		content, err := os.ReadFile(filepath.Join(p.repo.Dir, name))
		require.NoError(t, err)
		p.files[name] = string(content)
	}
	// These rules would ask the registries that the demo names.
	p.files[".scoper.yaml"] += "checks: {severity: {index-image: 'off', test-harness: 'off'}}\n"
	p.files["ci/jobs.yml"] = ".ours: {variables: {TEAM: sre}}\n"
	p.files[".scoper.yaml"] += "pipeline: {include: [ci/jobs.yml], extends: [.ours], tags: [linux]}\n" + settings
	p.SetPipeline(gitlabtest.Pipeline{Ref: "main", Commit: p.commit(p.files), Status: "success"})
	return p
}

// jobEnvironment has scoper on the path and nothing of a pipeline that runs
// these tests. A request for any host but loopback fails the test.
func jobEnvironment(t *testing.T) []string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a job asked for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	home := t.TempDir()
	require.NoError(t, os.Symlink(setting(t, "SCOPER_BIN"), filepath.Join(home, "scoper")))
	return []string{
		"HOME=" + home, "PATH=" + home + string(os.PathListSeparator) + os.Getenv("PATH"), "NO_COLOR=1",
		"HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL, "NO_PROXY=127.0.0.1",
	}
}

func (p *project) commit(files repotest.Files) string {
	p.head = p.repo.Commit(files)[0]
	p.repo.Checkout()
	return p.head
}

// run kills a program that takes too long: gitlab-ci-local spins on a cycle of needs.
func (p *project) run(env []string, program string, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(p.t.Context(), 5*time.Minute)
	defer cancel()
	var out, said strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.repo.Dir, slices.Concat(p.env, env), &out, &said, time.Second
	err = cmd.Run()
	return out.String(), said.String(), err
}

func (p *project) mustRun(env []string, program string, args ...string) string {
	p.t.Helper()
	stdout, stderr, err := p.run(env, program, args...)
	require.NoError(p.t, err, "%s%s", stdout, stderr)
	return stdout
}

func (p *project) local() string {
	return filepath.Join(setting(p.t, "SCOPER_TOOLS"), "gitlab-ci-local", "node_modules", ".bin", "gitlab-ci-local")
}

// outcome is a pipeline that has ended.
type outcome struct {
	// statuses holds those of the parent's jobs and the child's, by name.
	statuses map[string]string
	log      string
}

// review runs the pipeline of a merge request from a commit to head.
func (p *project) review(iid int64, from string) outcome {
	return p.pipeline("refs/merge-requests/head", "merge_request_event", map[string]string{
		"CI_MERGE_REQUEST_IID": fmt.Sprint(iid), "CI_MERGE_REQUEST_EVENT_TYPE": "detached",
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "CI_MERGE_REQUEST_DIFF_BASE_SHA": from,
	})
}

// merge commits files as a merged merge request, and runs the default branch's pipeline.
func (p *project) merge(files repotest.Files) (int64, outcome) {
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Commits: []string{p.commit(files)}})
	return iid, p.pipeline("main", "push", nil)
}

// pipeline runs .gitlab-ci.yml, and tells the server how it ended. Parent and
// child share an id, since gitlab-ci-local expands a trigger's variables too late.
func (p *project) pipeline(ref, source string, predefined map[string]string) outcome {
	p.t.Helper()
	record := gitlabtest.Pipeline{Ref: ref, Commit: p.head, Source: source, Status: "running"}
	record.ID = p.SetPipeline(record)
	variables := map[string]string{"CI_PIPELINE_ID": fmt.Sprint(record.ID)}
	maps.Copy(variables, p.variables)
	maps.Copy(variables, predefined)
	encoded, err := json.Marshal(variables)
	require.NoError(p.t, err)
	state := filepath.Join(p.repo.Dir, stateDir)
	require.NoError(p.t, errors.Join(os.RemoveAll(state), os.MkdirAll(filepath.Join(state, "artifacts"), 0o755),
		os.WriteFile(filepath.Join(state, "variables.yml"), encoded, 0o600)))

	o := outcome{statuses: map[string]string{}, log: p.runJobs(source)}
	if strings.Contains(o.log, "] -> ") && !strings.Contains(o.log, "] -> "+artifact.ReportJob) {
		// Unlike GitLab, it starts no `when: always` job once an earlier job is skipped.
		o.log += p.runJobs("parent_pipeline", "--file", stateDir+"/includes/triggers/scoper-run.yml", artifact.ReportJob)
	}
	// Its exit status ignores the child, so the summary is what tells.
	record.Status = "success"
	for _, line := range regexp.MustCompile(`(?m)^ (PASS|FAIL)  (?:\[.*\] -> )?(.*\S)`).FindAllStringSubmatch(o.log, -1) {
		job := gitlabtest.Job{Name: line[2], Status: "success", Artifacts: p.artifacts(line[2])}
		if line[1] == "FAIL" {
			job.Status, record.Status = "failed", "failed"
		}
		record.Jobs, o.statuses[job.Name] = append(record.Jobs, job), job.Status
	}
	p.SetPipeline(record)
	require.NotContains(p.t, o.log, gitlabtest.Token)
	return o
}

// runJobs returns the log, whether or not the jobs pass.
func (p *project) runJobs(source string, args ...string) string {
	stdout, stderr, _ := p.run(nil, p.local(), append(args, "--force-shell-executor", "--shell-isolation", "--no-artifacts-to-source",
		"--variables-file", stateDir+"/variables.yml", "--variable", "CI_PIPELINE_SOURCE="+source)...)
	return stdout + stderr
}

func folderOf(job string) string {
	return regexp.MustCompile(`[^\w-]+`).ReplaceAllStringFunc(job, func(odd string) string { return base64.RawURLEncoding.EncodeToString([]byte(odd)) })
}

// artifacts returns what a job of the last pipeline has uploaded.
func (p *project) artifacts(job string) map[string]string {
	files, found := os.DirFS(filepath.Join(p.repo.Dir, stateDir, "artifacts", folderOf(job))), map[string]string{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		found[name] = string(content)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(p.t, err)
	}
	return found
}

// comment returns the one note on a merge request.
func (p *project) comment(iid int64) string {
	p.t.Helper()
	notes := slices.DeleteFunc(p.Notes(iid), func(n gitlabtest.Note) bool { return n.Author != gitlabtest.BotID })
	require.Len(p.t, notes, 1)
	require.Empty(p.t, p.QuickActions())
	return notes[0].Body
}
