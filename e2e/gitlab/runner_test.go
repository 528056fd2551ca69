//go:build e2e

package gitlab

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/run/artifact"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

const (
	// stateDir is where gitlab-ci-local keeps builds, logs and artifacts.
	stateDir = ".gitlab-ci-local"
	// variablesFile passes a pipeline's variables to gitlab-ci-local.
	variablesFile = stateDir + "/variables.yml"
	// childFile is gitlab-ci-local's copy of the child pipeline.
	childFile = stateDir + "/includes/triggers/scoper-run.yml"
	// childJobPrefix comes before the name of a child pipeline's job in the log.
	childJobPrefix = "] -> "
)

var (
	// summaryLine matches a job in the summary that ends gitlab-ci-local's log. Its groups
	// are the result and the job's name.
	summaryLine = regexp.MustCompile(`(?m)^ (PASS|FAIL)  (?:\[.*\] -> )?(.*\S)`)
	// unsafeInFolderName matches what gitlab-ci-local encodes to name a folder after a job.
	unsafeInFolderName = regexp.MustCompile(`[^\w-]+`)
)

// outcome is what a pipeline and its child did.
type outcome struct {
	// statuses holds the status of each job that ran, by the job's name.
	statuses map[string]string
	log      string
}

// requireJobs fails the test unless scoper's own three jobs succeeded, and exactly the
// jobs in want ran beside them, with these statuses.
func (o outcome) requireJobs(t *testing.T, want map[string]string) {
	t.Helper()

	all := map[string]string{
		"scoper-plan":   "success",
		"scoper-run":    "success",
		"scoper-report": "success",
	}
	maps.Copy(all, want)
	require.Equal(t, all, o.statuses, o.log)
}

// runMergeRequest runs the pipeline of a merge request from diffBase to the last commit.
func (p *project) runMergeRequest(iid int64, diffBase string) outcome {
	return p.runPipeline("refs/merge-requests/head", "merge_request_event", map[string]string{
		"CI_MERGE_REQUEST_IID":                fmt.Sprint(iid),
		"CI_MERGE_REQUEST_EVENT_TYPE":         "detached",
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
		"CI_MERGE_REQUEST_DIFF_BASE_SHA":      diffBase,
	})
}

// merge commits files as a merged merge request, and runs the default branch's pipeline.
// It returns the merge request's IID and the pipeline's outcome.
func (p *project) merge(files repotest.Files) (int64, outcome) {
	commit := p.commit(files)
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Commits: []string{commit}})

	return iid, p.runPipeline("main", "push", nil)
}

// runPipeline runs .gitlab-ci.yml on the last commit, and records the pipeline and its
// jobs in the mock GitLab. It fails the test if the log shows the GitLab token.
func (p *project) runPipeline(ref, source string, predefined map[string]string) outcome {
	p.t.Helper()

	pipeline := gitlabtest.Pipeline{
		Ref:    ref,
		Commit: p.head,
		Source: source,
		Status: "running",
	}
	pipeline.ID = p.SetPipeline(pipeline)

	// Parent and child share an id, since gitlab-ci-local expands a trigger's variables
	// too late.
	variables := map[string]string{"CI_PIPELINE_ID": fmt.Sprint(pipeline.ID)}
	maps.Copy(variables, p.variables)
	maps.Copy(variables, predefined)
	p.resetStateDir(variables)

	log := p.runParentAndChild(source)

	pipeline.Jobs = p.finishedJobs(log)
	pipeline.Status = "success"
	statuses := map[string]string{}
	for _, job := range pipeline.Jobs {
		statuses[job.Name] = job.Status
		if job.Status == "failed" {
			pipeline.Status = "failed"
		}
	}
	p.SetPipeline(pipeline)

	require.NotContains(p.t, log, gitlabtest.Token)
	return outcome{statuses: statuses, log: log}
}

// resetStateDir removes what the last pipeline left, and writes the next one's variables.
func (p *project) resetStateDir(variables map[string]string) {
	dir := filepath.Join(p.repo.Dir, stateDir)
	require.NoError(p.t, os.RemoveAll(dir))
	require.NoError(p.t, os.MkdirAll(filepath.Join(dir, "artifacts"), 0o755))

	encoded, err := json.Marshal(variables)
	require.NoError(p.t, err)
	require.NoError(p.t, os.WriteFile(filepath.Join(p.repo.Dir, variablesFile), encoded, 0o600))
}

// runParentAndChild runs the jobs that GitLab would run, and returns their log.
func (p *project) runParentAndChild(source string) string {
	log := p.runJobs(source)

	// Unlike GitLab, gitlab-ci-local starts no `when: always` job once an earlier job has
	// been skipped. The report is such a job.
	childRan := strings.Contains(log, childJobPrefix)
	reportRan := strings.Contains(log, childJobPrefix+artifact.ReportJob)
	if childRan && !reportRan {
		log += p.runJobs("parent_pipeline", "--file", childFile, artifact.ReportJob)
	}
	return log
}

// runJobs runs gitlab-ci-local, and returns its log whether or not the jobs pass.
func (p *project) runJobs(source string, args ...string) string {
	args = append(args,
		"--force-shell-executor",
		"--shell-isolation",
		"--no-artifacts-to-source",
		"--variables-file", variablesFile,
		"--variable", "CI_PIPELINE_SOURCE="+source,
	)

	for _, job := range p.started {
		args = append(args, "--manual", job)
	}

	stdout, stderr, _ := p.run(nil, gitlabCILocal(p.t), args...)
	return stdout + stderr
}

// gitlabCILocal returns the path of the program that install.sh installs.
func gitlabCILocal(t *testing.T) string {
	tools := requireEnv(t, "SCOPER_TOOLS")
	return filepath.Join(tools, "gitlab-ci-local", "node_modules", ".bin", "gitlab-ci-local")
}

// finishedJobs returns the jobs in the summary of a log, with their artifacts. Only the
// summary tells how they ended: gitlab-ci-local's exit status ignores the child pipeline.
func (p *project) finishedJobs(log string) []gitlabtest.Job {
	var jobs []gitlabtest.Job
	for _, match := range summaryLine.FindAllStringSubmatch(log, -1) {
		result := match[1]
		name := match[2]

		job := gitlabtest.Job{Name: name, Status: "success", Artifacts: p.artifacts(name)}
		if result == "FAIL" {
			job.Status = "failed"
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// artifacts returns the files that a job of the last pipeline uploaded, by path.
func (p *project) artifacts(job string) map[string]string {
	dir := os.DirFS(filepath.Join(p.repo.Dir, stateDir, "artifacts", jobFolder(job)))

	files := map[string]string{}
	err := fs.WalkDir(dir, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return nil
		}

		content, err := fs.ReadFile(dir, path)
		if err != nil {
			return err
		}
		files[path] = string(content)
		return nil
	})

	// A job that uploaded nothing has no folder.
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(p.t, err)
	}
	return files
}

// jobFolder returns the name that gitlab-ci-local gives to the folder of a job.
func jobFolder(job string) string {
	return unsafeInFolderName.ReplaceAllStringFunc(job, func(unsafe string) string {
		return base64.RawURLEncoding.EncodeToString([]byte(unsafe))
	})
}
