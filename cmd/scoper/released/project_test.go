package released_test

import (
	"maps"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// pipeline is one of the default-branch pipelines that the release ran.
type pipeline struct {
	// name is its folder under pipelines.
	name   string
	id     int64
	status string
	// flags and variables are what its plan job was given.
	flags     []string
	variables map[string]string
}

var (
	everything = pipeline{name: "1-everything", id: 10, status: "success"}
	failed     = pipeline{name: "2-failed", id: 20, status: "failed", variables: map[string]string{"SCOPER_MIGRATE": "birch"}}
	reusing    = pipeline{name: "3-reusing", id: 30, status: "failed"}
	narrowed   = pipeline{
		name: "4-narrowed", id: 40, status: "success",
		flags:     []string{"--offline", "--addon-name=alder,birch", "--environment=stage", "--addons-dir=operators", "--migrate=birch"},
		variables: map[string]string{"SCOPER_ALL": "true"},
	}

	// pipelines has one for each folder under commits, in their order.
	pipelines = []pipeline{everything, failed, reusing, narrowed}
)

// file returns one of the pipeline's artifacts.
func (p pipeline) file(t *testing.T, name string) string {
	t.Helper()
	return pinned(t, filepath.Join("pipelines", p.name, name))
}

// plan is the part of plan.json that these tests ask about.
type plan struct {
	Base, Head string
	Targets    []struct{ ID, Change string }
	Reused     []struct{ ID string }
}

func (p pipeline) plan(t *testing.T) plan {
	t.Helper()
	return parse[plan](t, p.file(t, "plan.json"))
}

// work returns the ids of the targets that are to run.
func (p plan) work() []string {
	var ids []string
	for _, target := range p.Targets {
		if target.Change != "removed" {
			ids = append(ids, target.ID)
		}
	}
	return ids
}

func (p plan) reused() []string {
	var ids []string
	for _, target := range p.Reused {
		ids = append(ids, target.ID)
	}
	return ids
}

// record is record.json.
type record struct {
	Passed, Pending []string
}

// project is the repository and the GitLab in which the release ran.
type project struct {
	t      *testing.T
	repo   *repotest.Repo
	gitlab *gitlabtest.Server
	// files and head are those of the last commit.
	files repotest.Files
	head  string
	// env holds the variables of the next job.
	env map[string]string
}

// projectAt returns the project as it was when a pipeline began: the pipeline's
// commit is head, and GitLab holds the artifacts of those before it.
func projectAt(t *testing.T, current pipeline) *project {
	p := &project{t: t, repo: repotest.New(t), gitlab: gitlabtest.New(t), files: repotest.Files{}}
	p.env = p.gitlab.Env()
	p.env["GITLAB_TOKEN"] = gitlabtest.Token
	p.env["CI_PIPELINE_SOURCE"] = "push"
	p.env["CI_DEFAULT_BRANCH"] = "main"
	p.env["CI_COMMIT_BRANCH"] = "main"

	for i, next := range pipelines {
		files := p.files.With(pinnedFolder(t, "commits/"+strconv.Itoa(i+1)))
		if next.id == failed.id {
			files = files.Without("operators/elm")
		}
		p.push(files, next.id)
		require.Equal(t, next.plan(t).Head, p.head, "the repository is not the one that the artifacts name")

		if next.id == current.id {
			break
		}
		p.finish(next)
	}
	return p
}

// projectAfter returns the project once a pipeline has ended, and a commit that
// affects nothing has started the next.
func projectAfter(t *testing.T, last pipeline) *project {
	p := projectAt(t, last)
	p.finish(last)
	p.push(p.files.With(repotest.Files{"NOTES.md": "Later.\n"}), last.id+5)
	return p
}

func (p *project) push(files repotest.Files, pipelineID int64) {
	p.files = files
	p.head = p.repo.Commit(files)[0]
	p.env["CI_COMMIT_SHA"] = p.head
	p.env["CI_PIPELINE_ID"] = strconv.FormatInt(pipelineID, 10)
}

// finish gives GitLab the pipeline of head, with its released artifacts.
func (p *project) finish(ended pipeline) {
	planJob := gitlabtest.Job{Name: "scoper-plan", Artifacts: map[string]string{"scoper-out/plan.json": ended.file(p.t, "plan.json")}}
	p.gitlab.SetPipeline(gitlabtest.Pipeline{
		ID: ended.id, Ref: "main", Commit: p.head, Status: ended.status, Jobs: []gitlabtest.Job{planJob},
	})

	// Only the record of a pipeline that failed is ever read.
	if ended.status == "failed" {
		reportJob := gitlabtest.Job{Name: "scoper-report", Artifacts: map[string]string{"scoper-out/record.json": ended.file(p.t, "record.json")}}
		p.gitlab.SetPipeline(gitlabtest.Pipeline{ID: ended.id + 1, Parent: ended.id, Jobs: []gitlabtest.Job{reportJob}})
	}
}

// scoper runs a command on head, as a job of the current pipeline.
func (p *project) scoper(args ...string) outcome {
	p.t.Helper()
	return scoper(p.t, p.repo.Dir, p.env, append(args, "--head", "HEAD")...)
}

// planAgain runs the plan job of a pipeline with today's scoper. It returns the
// child pipeline, and the folder of the job's other artifacts.
func planAgain(t *testing.T, released pipeline) (child, out string) {
	p := projectAt(t, released)
	maps.Copy(p.env, released.variables)
	out = t.TempDir()

	args := append([]string{"pipeline", "--out", out}, released.flags...)
	return p.scoper(args...).succeeded(t), out
}
