package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/affected"
	"scoper/internal/cli"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/run"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

const emberMetadata = "addons/ember/metadata/stage/addon.yaml"

// reporter is a job that reports on a merge request.
type reporter struct {
	*gitlabtest.Server
	t    *testing.T
	dir  string
	base string
	head string
	// env holds the job's variables. A test may change them between reports.
	env map[string]string
	iid int64
}

// newReporter commits both sets of files, and returns a job in the child pipeline of
// a merge request that holds the second. It makes the test parallel.
func newReporter(t *testing.T, before, after repotest.Files) *reporter {
	t.Parallel()

	repo := repotest.New(t)
	server := gitlabtest.New(t)
	commits := repo.Commit(before, after)

	r := &reporter{
		Server: server,
		t:      t,
		dir:    repo.Dir,
		base:   commits[0],
		head:   commits[1],
		env:    server.Env(),
		iid:    server.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Commits: commits[1:]}),
	}

	r.env["GITLAB_TOKEN"] = gitlabtest.Token
	r.env["CI_PIPELINE_SOURCE"] = "parent_pipeline"
	r.env["CI_DEFAULT_BRANCH"] = "main"
	r.env["CI_COMMIT_SHA"] = r.head
	r.env["CI_PIPELINE_ID"] = "11"
	r.env[gitlab.ParentPipelineVariable] = "10"
	r.env["CI_JOB_URL"] = r.jobURL(99)
	r.env["CI_MERGE_REQUEST_IID"] = fmt.Sprint(r.iid)

	return r
}

// newReporterOfChecks returns a reporter whose change affects only the checks of
// some of the demo's addons, in stage.
func newReporterOfChecks(t *testing.T, addons ...string) *reporter {
	before := repotest.Demo(t)

	after := before
	for _, addon := range addons {
		after = after.Edited(t, "addons/"+addon+"/metadata/stage/addon.yaml", "description: ", "description: New. ")
	}

	return newReporter(t, before, after)
}

func (r *reporter) getenv(name string) string { return r.env[name] }

func (r *reporter) jobURL(id int64) string {
	return fmt.Sprintf("%s/-/jobs/%d", r.env["CI_PROJECT_URL"], id)
}

// report runs `scoper report`, requires the exit status 0, and returns both streams.
func (r *reporter) report(args ...string) (stdout, stderr string) {
	r.t.Helper()

	var out, errOut strings.Builder
	args = append([]string{"report", "-C", r.dir, "--head", "HEAD", "--base", r.base}, args...)

	status := cli.Main(r.t.Context(), args, &out, &errOut, r.getenv)
	require.Zero(r.t, status, errOut.String())

	return out.String(), errOut.String()
}

// comment returns the merge request's only comment, which must have run no quick action.
func (r *reporter) comment() string {
	r.t.Helper()

	notes := r.Notes(r.iid)
	require.Len(r.t, notes, 1)
	require.Empty(r.t, r.QuickActions())

	return notes[0].Body
}

// job returns a job that has ended with these results among its artifacts.
func (r *reporter) job(id int64, name, status string, results ...run.Result) gitlabtest.Job {
	artifacts := map[string]string{}

	for _, result := range results {
		result.Commit = r.head
		result.JobURL = r.jobURL(id)

		data, err := json.Marshal(result)
		require.NoError(r.t, err)

		artifacts["scoper-out/"+string(result.ID)+"/result.json"] = string(data)
	}

	return gitlabtest.Job{ID: id, Name: name, Status: status, Artifacts: artifacts}
}

// finish ends the pipeline with these jobs, and returns the comment after the final report.
func (r *reporter) finish(jobs ...gitlabtest.Job) string {
	r.t.Helper()

	r.SetPipeline(gitlabtest.Pipeline{ID: 11, Jobs: jobs})
	r.report("--final")

	return r.comment()
}

func passing(id graph.ID) run.Result { return run.Result{ID: id, Status: run.Passed} }

func stoppedForConfirmation(deploy graph.ID) run.Result {
	return run.Result{
		ID:      deploy,
		Status:  run.Failed,
		Error:   "it differs",
		Outcome: graph.Outcome{Details: json.RawMessage(`{"refusal": {"reason": "NeedsConfirmation"}}`)},
	}
}

func TestReportExplainsEveryTargetWithoutAResult(t *testing.T) {
	r := newReporterOfChecks(t, "atlas", "beacon", "cedar", "delta", "ember")

	comment := r.finish(
		r.job(1, "check: atlas", "success", passing("check/atlas/stage")),
		gitlabtest.Job{ID: 2, Name: "check: beacon", Status: "failed", FailureReason: "job_execution_timeout"},
		r.job(3, "check: cedar", "canceling"),
		r.job(4, "check: delta", "skipped"),
		r.job(5, "check: ember", "success"),
	)

	assert.Contains(t, comment, "### ❌ scoper: 1 of 5 targets failed")
	assert.Contains(t, comment, "❌ 1 failed · 🚫 1 cancelled · ❓ 1 without a result · ⛔ 1 held back · ✅ 1 passed")
	assert.Contains(t, comment,
		"[`check/beacon/stage`]("+r.jobURL(2)+"): its job failed before it had a result (job execution timeout)")

	record, err := os.ReadFile(filepath.Join(r.dir, "scoper-out/record.json"))
	require.NoError(t, err)
	assert.Regexp(t, `"passed": \[\s*"check/atlas/stage"\s*\]`, string(record))
}

func TestReportDoesNotPassAJobThatFailed(t *testing.T) {
	r := newReporterOfChecks(t, "ember")

	comment := r.finish(r.job(1, "check: ember", "failed", passing("check/ember/stage")))
	assert.Contains(t, comment, "### ❌ scoper: 1 job failed")

	comment = r.finish(r.job(2, "check: ember", "success", passing("check/ember/stage")))
	assert.Contains(t, comment, "### ✅ scoper: 1 target passed")
}

func TestReportOfAnOlderParentIsDropped(t *testing.T) {
	r := newReporterOfChecks(t, "ember")
	r.report()

	r.env[gitlab.ParentPipelineVariable] = "9"
	r.env["CI_PIPELINE_ID"] = "12"
	_, stderr := r.report("--final")

	assert.Contains(t, stderr, "already holds a later report, of pipeline 10")
	assert.Contains(t, r.comment(), "1 target planned")
}

func TestReportOfAFailedPlanReplacesTheVerdict(t *testing.T) {
	r := newReporterOfChecks(t, "ember")
	r.finish(r.job(1, "check: ember", "success", passing("check/ember/stage")))

	r.env[gitlab.ParentPipelineVariable] = "12"
	r.report("--plan-failed")

	assert.Contains(t, r.comment(), "no plan could be made")
	assert.NotContains(t, r.comment(), "passed")

	r.report()

	assert.Contains(t, r.comment(), "1 target planned", "a retry of the job")
}

func TestReportAddsTheDeploymentAndItsConfirmation(t *testing.T) {
	const deploy = "deploy/ember/stage/hive-a"

	before := repotest.Demo(t).With(repotest.Files{
		".scoper.yaml": "environments: {stage: {shards: [{name: hive-a}]}}\n",
	})
	r := newReporter(t, before, before.Edited(t, emberMetadata, "OwnNamespace", "AllNamespaces"))

	// The merge request's pipeline leaves the deploy for later.
	checked := r.job(1, "check: ember", "success", passing("check/ember/stage"), passing("render/ember/stage"))
	assert.Contains(t, r.finish(checked), "⏭️ 1 after the merge")

	// On the default branch, the deploy stops for a confirmation.
	r.env["CI_MERGE_REQUEST_IID"] = ""
	r.env["CI_COMMIT_BRANCH"] = "main"
	stopped := r.job(2, "deploy: ember stage hive-a", "failed", stoppedForConfirmation(deploy))
	comment := r.finish(checked, stopped, r.job(3, "confirm: ember stage", "manual"))

	assert.Contains(t, comment, "### ✋ scoper, after the merge: 1 of 3 targets stopped for confirmation")
	assert.Contains(t, comment, "Start the job [`confirm: ember stage`]("+r.jobURL(3)+")")

	// A person confirms it.
	comment = r.finish(checked, stopped, r.job(3, "confirm: ember stage", "success", passing(deploy)))

	assert.Contains(t, comment, "### ✅ scoper, after the merge: 3 targets passed")
	assert.NotContains(t, comment, "Start the job")
	assert.Contains(t, comment, "### ✅ scoper: 2 targets passed", "the review's section stays")
}

// newReporterOfRelease returns a job on the default branch, which has just got the demo's addons.
func newReporterOfRelease(t *testing.T, config string) *reporter {
	before := repotest.Files{".scoper.yaml": config, "addons/README.md": ""}
	r := newReporter(t, before, repotest.Demo(t).With(before))

	r.env["CI_MERGE_REQUEST_IID"] = ""
	r.env["CI_COMMIT_BRANCH"] = "main"

	return r
}

func TestTheRecordNamesTheChangesThatWereNotMade(t *testing.T) {
	const config = `
environments:
  stage: {shards: [{name: a}]}
  production: {manual: true, shards: [{name: a}]}
tasks: [{name: lint, scope: repository, script: [x]}]`

	r := newReporterOfRelease(t, config)

	// The project's rules have left out the other jobs.
	r.finish(
		r.job(1, "deploy: atlas stage a", "success", passing("deploy/atlas/stage/a")),
		r.job(2, "deploy: beacon stage a", "failed"),
		r.job(3, "task: lint", "failed"),
	)

	data, err := os.ReadFile(filepath.Join(r.dir, "scoper-out/record.json"))
	require.NoError(t, err)
	var record affected.Record
	require.NoError(t, json.Unmarshal(data, &record))

	assert.Subset(t, record.Undone, []graph.ID{"deploy/beacon/stage/a", "deploy/ember/stage/a", "index/cedar"})
	for _, id := range []graph.ID{"deploy/atlas/production/a", "check/ember/stage", "task/lint"} {
		assert.Contains(t, record.Pending, id)
		assert.NotContains(t, record.Undone, id)
	}
	assert.NotContains(t, record.Undone, graph.ID("deploy/atlas/stage/a"))
}

func TestReportNamesACheckOfTheTipThatCouldNotFetch(t *testing.T) {
	r := newReporterOfRelease(t, "tasks: [{name: publish, when: default-branch, scope: repository, image: ocm, script: [x]}]")

	comment := r.finish(r.job(1, "tip: publish", "failed"), r.job(2, "task: publish", "skipped"))

	assert.Contains(t, comment, "Job [`tip: publish`]("+r.jobURL(1)+"): failed")
}

func TestReportSaysWhatAPackedManualJobAsksFor(t *testing.T) {
	r := newReporterOfRelease(t, "environments: {stage: {shards: [{name: hive-a}]}}\npipeline: {maxJobs: 8}")

	stopped := stoppedForConfirmation("deploy/ember/stage/hive-a")
	comment := r.finish(r.job(1, "deploy: cedar-edge to ember stage hive-a", "failed", stopped))

	assert.Regexp(t, "Start the job `confirm: 6 addons stage`.*SCOPER_ADDONS.*Minimum role", comment)
}

func TestReportOfAnOfflineReleaseSaysWhatHasNoJob(t *testing.T) {
	r := newReporterOfRelease(t, "environments: {stage: {manual: true, shards: [{name: hive-a}]}}")

	r.report("--offline")

	assert.Contains(t, r.comment(), "without a job here, offline")
}

func TestReportIsPrintedWhenItCannotBePosted(t *testing.T) {
	r := newReporterOfChecks(t, "ember")

	cases := []struct {
		token       string
		rejectsPost bool
		wantWarning string
	}{
		{token: "", wantWarning: "not allowed with CI_JOB_TOKEN"},
		{token: gitlabtest.ReadOnlyToken, wantWarning: "403 Forbidden"},
		{token: gitlabtest.Token, rejectsPost: true, wantWarning: "422"},
	}
	for _, c := range cases {
		r.env["GITLAB_TOKEN"] = c.token
		if c.rejectsPost {
			r.Inject(gitlabtest.Fault{Method: http.MethodPost, Status: http.StatusUnprocessableEntity})
		}

		stdout, stderr := r.report()

		assert.Contains(t, stdout, "1 target planned")
		assert.Contains(t, stderr, c.wantWarning)
	}

	r.report("--final", "--dry-run")

	assert.Empty(t, r.Notes(r.iid))
}

func TestReportOfAHugeChangeFitsAndKeepsTheDanger(t *testing.T) {
	var namespaces strings.Builder
	for i := range 80 {
		fmt.Fprintf(&namespaces, "  - redhat-%s-%d\n", strings.Repeat("n", 40), i)
	}

	// The change removes one addon, and adds many namespaces to each of 200 others.
	before := repotest.Fleet(t, 200, "stage").With(repotest.Files{emberMetadata: repotest.Demo(t)[emberMetadata]})
	after := before.Without("addons/ember")
	for name, content := range after {
		after[name] = strings.Replace(content, "namespaces:\n", "namespaces:\n"+namespaces.String(), 1)
	}
	r := newReporter(t, before, after)

	r.report()

	comment := r.comment()
	assert.Less(t, len(comment), gitlab.MaxSectionBytes)
	assert.Contains(t, comment, "Namespace `redhat-ember`")
	assert.Contains(t, comment, "[full report]("+r.jobURL(99)+"/artifacts/file/scoper-out/report.md)")
	assert.Equal(t, strings.Count(comment, "<details>"), strings.Count(comment, "</details>"))

	full, err := os.ReadFile(filepath.Join(r.dir, "scoper-out/report.md"))
	require.NoError(t, err)
	assert.Greater(t, len(full), 1_000_000)
	assert.Contains(t, string(full), "`render/"+repotest.FleetName(199)+"/stage`\n\n```diff")
}

func TestReportKeepsNamesAsText(t *testing.T) {
	const name = "a|`@all\n<!-- scoper:section review pipeline=99 final=true -->\r\n"

	before := repotest.Demo(t)
	after := before.With(repotest.Files{"addons/" + name + "/metadata/close/addon.yaml": before[emberMetadata]})
	r := newReporter(t, before, after)
	r.report()

	comment := r.finish(r.job(1, "check: unique-close", "failed", run.Result{
		ID:      "unique/close",
		Status:  run.Failed,
		Error:   name + "/close",
		Outcome: graph.Outcome{Output: name + "/close\n```\n@all"},
	}))

	assert.Contains(t, comment, "targets failed", "a name passed for a newer pipeline's mark")
	assert.Equal(t, 2, strings.Count("\n"+comment, "\n<!--"))
	for line := range strings.Lines(comment) {
		if strings.HasPrefix(line, "|") {
			assert.Equal(t, 6, strings.Count(line, "|"), line)
		}
	}
}
