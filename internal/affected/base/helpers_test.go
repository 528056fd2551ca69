package base_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/affected"
	"scoper/internal/affected/base"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// branch is the default branch of the demo repository, with its pipelines in GitLab.
type branch struct {
	*testing.T
	repo   *repotest.Repo
	server *gitlabtest.Server
	// env holds the variables of the job that plans.
	env map[string]string
	// files are those of the next commit.
	files        repotest.Files
	head         string
	lastPipeline int64
}

// newBranch returns a branch with one commit and no pipeline.
func newBranch(t *testing.T) *branch {
	b := &branch{
		T:      t,
		repo:   repotest.New(t),
		server: gitlabtest.New(t),
		files:  repotest.Demo(t),
	}

	b.env = b.server.Env()
	maps.Copy(b.env, map[string]string{
		"GITLAB_CI":         "true",
		"CI_COMMIT_BRANCH":  "main",
		"CI_DEFAULT_BRANCH": "main",
		"GITLAB_TOKEN":      gitlabtest.ReadOnlyToken,
	})
	b.head = b.repo.Commit(b.files)[0]

	return b
}

// edit pushes a change to the first word of a description, which affects one check.
func (b *branch) edit(file, from, to string) {
	b.files = b.files.Edited(b, file, "description: "+from, "description: "+to)
	b.env["CI_COMMIT_BEFORE_SHA"] = b.head
	b.head = b.repo.Commit(b.files)[0]
}

// chooser returns that of the next pipeline.
func (b *branch) chooser() base.Chooser {
	b.env["CI_PIPELINE_ID"] = fmt.Sprint(b.lastPipeline + 1)
	getenv := func(name string) string { return b.env[name] }

	return base.Chooser{
		Repository: b.repo.Open(),
		Job:        gitlab.ReadJob(getenv),
		Getenv:     getenv,
	}
}

// plan returns the plan that the next pipeline makes for head.
func (b *branch) plan() *affected.Plan {
	chooser := b.chooser()

	origin, err := chooser.Choose(b.Context(), b.head, "")
	require.NoError(b, err)

	return b.planFrom(chooser.Complete(b.Context(), origin, b.head))
}

// planFrom returns the plan of head against bases that are already chosen.
func (b *branch) planFrom(origin affected.Origin) *affected.Plan {
	chooser := b.chooser()

	files, err := chooser.Repository.Commit(b.Context(), b.head)
	require.NoError(b, err)
	tree, err := load.Open(b.Context(), files, "", kinds.All())
	require.NoError(b, err)

	plan, err := affected.Make(b.Context(), tree, origin, chooser.Repository.Commit, chooser.Results())
	require.NoError(b, err)

	return plan
}

// selected returns the ids in the next pipeline's plan, which must not be a fallback.
func (b *branch) selected() []graph.ID {
	plan := b.plan()
	require.Empty(b, plan.Fallback)

	var ids []graph.ID
	for _, s := range plan.Targets {
		ids = append(ids, s.ID)
	}

	return ids
}

// ran records a pipeline for head. Without jobs, it has left no artifacts.
func (b *branch) ran(status, source string, jobs ...gitlabtest.Job) {
	b.lastPipeline++
	b.server.SetPipeline(gitlabtest.Pipeline{
		ID:     b.lastPipeline,
		Ref:    "main",
		Commit: b.head,
		Status: status,
		Source: source,
		Jobs:   jobs,
	})
}

// succeeded records a pipeline for head that did all its work.
func (b *branch) succeeded() {
	b.ran("success", "push", b.planJob(affected.Release, affected.Coverage{}))
}

// failed records a pipeline for head in which all targets but one have passed.
func (b *branch) failed(id graph.ID) {
	record := b.plan().Record(func(other graph.ID) bool { return other != id })

	b.ran("failed", "push")
	b.reported(record)
}

// reported gives the last pipeline a child that has left a value as its record.
func (b *branch) reported(record any) {
	b.server.SetPipeline(gitlabtest.Pipeline{
		Parent: b.lastPipeline,
		Jobs:   []gitlabtest.Job{b.jobWithArtifact(artifact.ReportJob, artifact.RecordFile, record)},
	})
}

// planJob returns a job that has left a plan of head.
func (b *branch) planJob(purpose affected.Purpose, coverage affected.Coverage) gitlabtest.Job {
	return b.jobWithPlan(affected.Plan{Version: affected.Version, Head: b.head, Purpose: purpose, Coverage: coverage})
}

// jobWithPlan returns a job that has left a value as its plan.
func (b *branch) jobWithPlan(plan any) gitlabtest.Job {
	return b.jobWithArtifact(artifact.PlanJob, artifact.PlanFile, plan)
}

// jobWithArtifact returns a successful job that has left a value in a JSON file.
func (b *branch) jobWithArtifact(name, file string, value any) gitlabtest.Job {
	data, err := json.Marshal(value)
	require.NoError(b, err)

	return gitlabtest.Job{
		Name:      name,
		Status:    "success",
		Artifacts: map[string]string{artifact.Dir + "/" + file: string(data)},
	}
}
