package base_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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

const (
	ember  = "addons/ember/metadata/stage/addon.yaml"
	beacon = "addons/beacon/metadata/stage/addon.yaml"
	cedar  = "addons/cedar/metadata/stage/addon.yaml"
)

// branch is main, with a pipeline for each push.
type branch struct {
	*testing.T
	repo   *repotest.Repo
	server *gitlabtest.Server
	env    map[string]string
	files  repotest.Files
	commit string
	last   int64
}

func newBranch(t *testing.T) *branch {
	b := &branch{T: t, repo: repotest.New(t), server: gitlabtest.New(t), files: repotest.Demo(t)}
	b.env = b.server.Env()
	maps.Copy(b.env, map[string]string{"GITLAB_CI": "true", "CI_COMMIT_BRANCH": "main", "CI_DEFAULT_BRANCH": "main", "GITLAB_TOKEN": gitlabtest.ReadOnlyToken})
	b.commit = b.repo.Commit(b.files)[0]
	return b
}

// edit pushes a change to a description, which affects one check.
func (b *branch) edit(file, old, now string) {
	b.files = b.files.Edited(b, file, "description: "+old, "description: "+now)
	b.env["CI_COMMIT_BEFORE_SHA"], b.commit = b.commit, b.repo.Commit(b.files)[0]
}

func (b *branch) plan() *affected.Plan {
	b.env["CI_PIPELINE_ID"] = fmt.Sprint(b.last + 1)
	getenv, repository := func(name string) string { return b.env[name] }, b.repo.Open()
	chooser := base.Chooser{Repository: repository, Job: gitlab.ReadJob(getenv), Getenv: getenv}
	origin, err := chooser.Choose(b.Context(), b.commit, "")
	require.NoError(b, err)
	files, err := repository.Commit(b.Context(), b.commit)
	require.NoError(b, err)
	c, err := load.Config(files, "")
	require.NoError(b, err)
	plan, err := affected.Make(b.Context(), load.NewTree(files, c, kinds.All()), origin, repository.Commit, chooser.Results())
	require.NoError(b, err)
	return plan
}

func (b *branch) selected() []graph.ID {
	plan := b.plan()
	require.Empty(b, plan.Fallback)
	var ids []graph.ID
	for _, s := range plan.Targets {
		ids = append(ids, s.ID)
	}
	return ids
}

// ran records a pipeline that left no artifacts.
func (b *branch) ran(status, source string, jobs ...gitlabtest.Job) {
	b.last++
	b.server.SetPipeline(gitlabtest.Pipeline{ID: b.last, Ref: "main", Commit: b.commit, Status: status, Source: source, Jobs: jobs})
}

func (b *branch) artifact(job, file string, value any) gitlabtest.Job {
	data, err := json.Marshal(value)
	require.NoError(b, err)
	return gitlabtest.Job{Name: job, Status: "success", Artifacts: map[string]string{artifact.Dir + "/" + file: string(data)}}
}

// failed runs the pipeline of the present commit, in which all but one target pass.
func (b *branch) failed(id graph.ID) {
	record := b.plan().Record(func(other graph.ID) bool { return other != id })
	b.ran("failed", "push")
	b.server.SetPipeline(gitlabtest.Pipeline{ID: 1000 + b.last, Parent: b.last, Jobs: []gitlabtest.Job{b.artifact(artifact.ReportJob, artifact.RecordFile, record)}})
}

func TestARedPipelinesWorkIsNotLost(t *testing.T) {
	b := newBranch(t)
	b.ran("success", "push")
	green := b.commit
	b.edit(ember, "Stands", "Sits")
	b.ran("failed", "push")
	b.edit(beacon, "Requires", "Needs")
	assert.Equal(t, []graph.ID{"check/beacon/stage", "check/ember/stage"}, b.selected())
	assert.Equal(t, green, b.plan().Base)

	b.ran("success", "push")
	b.edit(cedar, "Keeps", "Has")
	assert.Equal(t, []graph.ID{"check/cedar/stage"}, b.selected())
}

func TestARevertStillRuns(t *testing.T) {
	for _, status := range []string{"failed", "canceled", "running"} {
		b := newBranch(t)
		b.ran("success", "push")
		b.edit(ember, "Stands", "Sits")
		b.ran(status, "push")
		b.edit(ember, "Sits", "Stands")
		assert.Equal(t, []graph.ID{"check/ember/stage"}, b.selected(), status)
	}
}

func TestOneRedAddonDoesNotReplayTheOthers(t *testing.T) {
	b := newBranch(t)
	b.ran("success", "push")
	b.edit(ember, "Stands", "Sits")
	b.failed("check/ember/stage")
	b.edit(beacon, "Requires", "Needs")
	b.failed("check/ember/stage")
	b.edit(cedar, "Keeps", "Has")
	assert.Equal(t, []graph.ID{"check/cedar/stage", "check/ember/stage"}, b.selected())
	assert.Equal(t, []affected.Reused{{ID: "check/beacon/stage", Pipeline: 3}}, b.plan().Reused)

	// beacon passed with these inputs, but a pipeline since has had others.
	b.edit(beacon, "Needs", "Wants")
	b.ran("failed", "push")
	b.edit(beacon, "Wants", "Needs")
	assert.Equal(t, []graph.ID{"check/beacon/stage", "check/cedar/stage", "check/ember/stage"}, b.selected())
}

func TestWhatARedPipelineMayHaveDeployedCounts(t *testing.T) {
	b := newBranch(t)
	b.ran("success", "push")
	b.files = b.files.Edited(t, ember, "id: ember", "id: two")
	b.edit(ember, "Stands", "Sits")
	b.ran("failed", "push")
	b.files = b.files.Edited(t, ember, "id: two", "id: three")
	b.edit(ember, "Sits", "Lies")
	plan := b.plan()
	assert.Equal(t, []graph.Retired{{Environment: "stage", ID: "ember", Addon: "ember"}, {Environment: "stage", ID: "two", Addon: "ember"}}, plan.Retired)
	assert.Contains(t, fmt.Sprint(plan.Hazards), "The id changes from two to three")
}

func TestOnlyAWholeRunOfAnAncestorCounts(t *testing.T) {
	narrowed := affected.Narrowing{Addons: []string{"atlas"}}
	for name, succeed := range map[string]func(*branch){
		"narrowed by hand":        func(b *branch) { b.ran("success", "web", b.artifact(artifact.PlanJob, artifact.PlanFile, narrowed)) },
		"narrowed by a push":      func(b *branch) { b.ran("success", "push", b.artifact(artifact.PlanJob, artifact.PlanFile, narrowed)) },
		"by hand, without a plan": func(b *branch) { b.ran("success", "web") },
		"a schedule": func(b *branch) {
			b.ran("success", "schedule", b.artifact(artifact.PlanJob, artifact.PlanFile, affected.Narrowing{}))
		},
		"offline": func(b *branch) {
			b.ran("success", "push", b.artifact(artifact.PlanJob, artifact.PlanFile, affected.Coverage{Offline: true}))
		},
		"a plan that cannot be had just now": func(b *branch) {
			b.ran("success", "push", b.artifact(artifact.PlanJob, artifact.PlanFile, narrowed))
			b.server.Inject(gitlabtest.Fault{PathSuffix: artifact.PlanFile, Status: 400})
		},
		"pushed away": func(b *branch) {
			b.ran("success", "push")
			b.commit = b.repo.Git("", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit-tree", "-m", "Undo", "-p", "main~", "main~^{tree}")
		},
	} {
		b := newBranch(t)
		b.ran("success", "push")
		b.edit(ember, "Stands", "Sits")
		succeed(b)
		assert.Equal(t, []graph.ID{"check/ember/stage"}, b.selected(), name)
	}
	b := newBranch(t)
	b.ran("success", "web", b.artifact(artifact.PlanJob, artifact.PlanFile, affected.Narrowing{}))
	assert.Empty(t, b.selected(), "a whole run by hand counts")
}

func TestAnUnknownBaseSelectsEverything(t *testing.T) {
	for want, spoil := range map[string]func(*branch){
		"there is none":           func(b *branch) { b.ran("failed", "push") },
		"that may read pipelines": func(b *branch) { b.ran("success", "push"); delete(b.env, "GITLAB_TOKEN") },
		"history is missing": func(b *branch) {
			b.server.SetPipeline(gitlabtest.Pipeline{ID: 1, Ref: "main", Commit: strings.Repeat("a", 40), Status: "success"})
			b.last = 1
		},
	} {
		b := newBranch(t)
		spoil(b)
		b.files = b.files.Without("addons/ember")
		b.edit(beacon, "Requires", "Needs")
		plan := b.plan()
		assert.Contains(t, plan.Fallback, want)
		assert.Zero(t, plan.Skipped, want)
		assert.Equal(t, affected.Removed, plan.Find("render/ember/stage").Change, "the push still shows what it removes")
	}
}
