package base_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoper/internal/affected"
	"scoper/internal/affected/base"
	"scoper/internal/client/gitlab"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/memo"
	generator "scoper/internal/pipeline"
	results "scoper/internal/run"
	"scoper/internal/run/artifact"
	"scoper/internal/snapshot"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/proptest"
	"scoper/internal/testutil/repotest"
)

var (
	addons       = []string{"ash", "birch", "cherry"}
	environments = []string{"stage", "production"}
)

const projectConfig = `
environments:
  stage: {shards: [{name: a}]}
  production: {shards: [{name: a}]}
tasks:
  - name: announce
    scope: environment
    inputs: ["addons/{addon}/metadata/{environment}"]
    when: default-branch
    script: [announce]
  - name: celebrate
    scope: environment
    inputs: ["addons/{addon}/metadata/{environment}"]
    after: [deploy]
    when: default-branch
    script: [celebrate]
`

// place is an addon in one environment.
type place struct{ addon, environment string }

// effects returns the targets that leave something behind for a place.
func (at place) effects() []graph.ID {
	return []graph.ID{
		graph.NewID(kinds.Deploy, at.addon, at.environment, "a"),
		graph.NewID(kinds.Task, "announce", at.addon, at.environment),
		graph.NewID(kinds.Task, "celebrate", at.addon, at.environment),
	}
}

// services are the repository and the GitLab that many cases share.
type services struct {
	repo       *repotest.Repo
	repository *snapshot.Repository
	server     *gitlabtest.Server
	metadata   string
	listings   memo.Map[string, *snapshot.Snapshot]
}

// list lists each commit once, which saves most of the git processes.
func (s *services) list(ctx context.Context, commit string) (*snapshot.Snapshot, error) {
	return s.listings.Get(commit, func() (*snapshot.Snapshot, error) { return s.repository.Commit(ctx, commit) })
}

// renewed returns empty services. The old ones may be nil.
func (s *services) renewed(t *testing.T) *services {
	if s != nil {
		s.repository.Close()
	}
	repo := repotest.New(t)

	return &services{repo: repo, repository: repo.Open(), server: gitlabtest.New(t), metadata: repotest.Demo(t)[ember]}
}

// project is a branch, its pipelines, and what their jobs have done to the world.
type project struct {
	*rapid.T
	*services
	branch string

	commits []string
	// releases holds the release of each place, for each of the commits.
	releases  []map[place]string
	pipelines []gitlabtest.Pipeline
	excused   map[int64]bool
	// parents holds the parent of each of the commits but the first.
	parents map[string]string
	// world holds the release that each target with an effect last applied.
	world map[graph.ID]string
	// deployed holds the commit that each deploy last ran for.
	deployed map[graph.ID]string
}

// newProject returns a branch with one commit, whose name is made from a number.
func newProject(t *rapid.T, shared *services, number int) *project {
	p := &project{
		T:        t,
		services: shared,
		branch:   fmt.Sprint("main-", number),
		excused:  map[int64]bool{},
		parents:  map[string]string{},
		world:    map[graph.ID]string{},
		deployed: map[graph.ID]string{},
	}

	releases := map[place]string{}
	for _, addon := range addons {
		for _, environment := range environments {
			releases[place{addon, environment}] = "one"
		}
	}
	p.commit(releases)

	return p
}

func (p *project) head() string                   { return p.commits[len(p.commits)-1] }
func (p *project) headReleases() map[place]string { return p.releases[len(p.releases)-1] }

func (p *project) commit(releases map[place]string) {
	// The README keeps a commit from being one that the branch has had before.
	files := repotest.Files{".scoper.yaml": projectConfig, "README.md": fmt.Sprint(len(p.commits))}
	for at, release := range releases {
		metadata := strings.ReplaceAll(p.metadata, "ember", at.addon) + "commonLabels: {release: " + release + "}\n"
		files["addons/"+at.addon+"/metadata/"+at.environment+"/addon.yaml"] = metadata
	}

	commit := p.repo.Commit(files)[0]
	if len(p.commits) > 0 {
		p.parents[commit] = p.head()
	}

	p.commits = append(p.commits, commit)
	p.releases = append(p.releases, releases)
}

// reset forces the branch back to an earlier commit. To the pipelines, that is the same as
// two pushes that get theirs out of order.
func (p *project) reset() {
	earlier := rapid.IntRange(0, len(p.commits)-1).Draw(p.T, "earlier")

	p.repo.ResetTo(p.commits[earlier])
	p.commits = append(p.commits, p.commits[earlier])
	p.releases = append(p.releases, p.releases[earlier])
}

// isNewer reports whether a commit descends from head. It may be "".
func (p *project) isNewer(commit string) bool {
	for commit != "" {
		commit = p.parents[commit]
		if commit == p.head() {
			return true
		}
	}

	return false
}

// push makes a commit that changes a few places, reverts to an earlier commit, or follows a reset.
func (p *project) push() {
	switch proptest.Pick(p.T, "edit", "edit", "edit", "edit", "revert", "force") {
	case "revert":
		p.commit(proptest.Pick(p.T, p.releases...))

	case "force":
		p.reset()
		p.commit(p.headReleases())

	default:
		releases := maps.Clone(p.headReleases())
		for range proptest.Pick(p.T, 2, 1, 3, 0) {
			at := place{proptest.Pick(p.T, addons...), proptest.Pick(p.T, environments...)}
			releases[at] = proptest.Pick(p.T, "one", "two", "three")
		}
		p.commit(releases)
	}
}

// plan returns the plan of the next pipeline.
func (p *project) plan(run pipelineRun) *affected.Plan {
	ctx := context.Background()

	env := p.server.Env()
	maps.Copy(env, map[string]string{
		"GITLAB_TOKEN":       gitlabtest.ReadOnlyToken,
		"CI_PIPELINE_SOURCE": run.source,
		"CI_COMMIT_BRANCH":   p.branch,
		"CI_DEFAULT_BRANCH":  p.branch,
	})
	if run.beforeDefault {
		env["CI_DEFAULT_BRANCH"] = "master"
	}
	getenv := func(name string) string { return env[name] }
	chooser := base.Chooser{Repository: p.repository, Job: gitlab.ReadJob(getenv), Getenv: getenv, Coverage: run.coverage}

	givenBase := ""
	if run.coverage.BaseGiven {
		givenBase = p.head()
	}
	origin, err := chooser.Choose(ctx, p.head(), givenBase)
	require.NoError(p, err)
	origin = chooser.Complete(ctx, origin, p.head())

	files, err := p.list(ctx, p.head())
	require.NoError(p, err)
	tree, err := load.Open(context.Background(), files, "", kinds.All())
	require.NoError(p, err)

	plan, err := affected.Make(ctx, tree, origin, p.list, chooser.Results())
	require.NoError(p, err)

	return plan
}

// run plans a pipeline for head, performs its targets, and lists it in GitLab.
func (p *project) run(run pipelineRun) *affected.Plan {
	plan := p.plan(run)
	applies := plan.Purpose == affected.Release && !run.coverage.Offline

	// The first release's artifacts cannot show the first two, and it handed nothing over.
	if plan.Outdated || run.ending == excused || run.ending == handedOver {
		run.firstRelease = false
	}

	var unfinished map[graph.ID]results.Status
	if run.ending == handedOver && applies {
		unfinished = p.drawHandovers(plan.Work())
	}

	passed := map[graph.ID]bool{}
	var undone []graph.ID
	for _, t := range plan.Work() {
		mustPass := run.ending == green || run.ending == handedOver
		passed[t.ID] = unfinished[t.ID] == "" && (mustPass || rapid.Bool().Draw(p.T, "passes"))
		if applies && unfinished[t.ID] != results.Held {
			p.apply(t, passed[t.ID])
		}
		if t.ChangesWorld() && !passed[t.ID] {
			undone = append(undone, t.ID)
		}
	}

	child, err := generator.New(plan, generator.Options{})
	require.NoError(p, err)

	pipeline := gitlabtest.Pipeline{
		Ref:    p.branch,
		Commit: p.head(),
		Source: run.source,
		Status: cmp.Or(map[ending]string{red: "failed", cancelled: "canceled"}[run.ending], "success"),
		Jobs:   []gitlabtest.Job{p.jobLeaving(run, artifact.PlanJob, artifact.PlanFile, child.SavedPlan())},
	}

	mustReport := run.ending != cancelled && run.ending != handedOver
	if mustReport || rapid.Bool().Draw(p.T, "reports") {
		record := plan.Record(func(id graph.ID) bool { return passed[id] })
		if !run.firstRelease {
			record.Undone = undone
			record.Unfinished = slices.Sorted(maps.Keys(unfinished))
		}
		pipeline.Jobs = append(pipeline.Jobs, p.jobLeaving(run, artifact.ReportJob, artifact.RecordFile, record))
	}

	pipeline.ID = p.server.SetPipeline(pipeline)
	p.pipelines = append(p.pipelines, pipeline)
	p.excused[pipeline.ID] = run.ending == excused

	return plan
}

// drawHandovers returns the statuses of some targets that hand over, and of those that they hold back.
func (p *project) drawHandovers(work []graph.Target) map[graph.ID]results.Status {
	var underWay []results.Result
	var others []graph.Target

	for _, t := range work {
		if t.Kind.HandsOver && rapid.Bool().Draw(p.T, "hands over") {
			underWay = append(underWay, results.NewResult(t, results.UnderWay))
		} else {
			others = append(others, t)
		}
	}

	held, err := results.Obstructed(others, underWay)
	require.NoError(p, err)

	statuses := map[graph.ID]results.Status{}
	for _, result := range slices.Concat(underWay, held) {
		statuses[result.ID] = result.Status
	}

	return statuses
}

// apply leaves a target's effect, if it has one. One that does not pass may stop halfway.
func (p *project) apply(t graph.Target, passes bool) {
	at := place{t.Addon, t.Environment}
	release := p.headReleases()[at]
	if !slices.Contains(at.effects(), t.ID) {
		return
	}

	// A shard keeps a newer commit, and the deploy succeeds.
	if t.Kind.Name == kinds.Deploy {
		if p.isNewer(p.deployed[t.ID]) {
			return
		}
		p.deployed[t.ID] = p.head()
	}

	if passes || p.world[t.ID] == release {
		p.world[t.ID] = release
	} else {
		p.world[t.ID] = proptest.Pick(p.T, p.world[t.ID], release, "half of "+release)
	}
}

// jobLeaving returns a job that has left a value in a JSON file, as the run's release writes it.
func (p *project) jobLeaving(run pipelineRun, name, file string, value any) gitlabtest.Job {
	data, err := json.Marshal(value)
	require.NoError(p, err)

	if run.firstRelease {
		var keys map[string]json.RawMessage
		require.NoError(p, json.Unmarshal(data, &keys))

		delete(keys, "purpose")
		delete(keys, "mayHandOver")
		if file == artifact.RecordFile {
			delete(keys, "offline")
		}

		data, err = json.Marshal(keys)
		require.NoError(p, err)
	}

	return gitlabtest.Job{Name: name, Artifacts: map[string]string{artifact.Dir + "/" + file: string(data)}}
}

// expireSomething sometimes takes the artifacts from one job of any pipeline so far.
func (p *project) expireSomething() {
	if proptest.Pick(p.T, true, true, false) {
		return
	}

	newest := p.pipelines[len(p.pipelines)-1]
	pipeline := proptest.Pick(p.T, newest, proptest.Pick(p.T, p.pipelines...))
	job := rapid.IntRange(0, len(pipeline.Jobs)-1).Draw(p.T, "job")

	// Only its record tells an excused pipeline from a green one.
	if p.excused[pipeline.ID] {
		job = 0
	}

	pipeline.Jobs[job].Artifacts = nil
	p.server.SetPipeline(pipeline)
}

// wanted returns the release that head wants of each target with an effect.
func (p *project) wanted() map[graph.ID]string {
	wanted := map[graph.ID]string{}
	for at, release := range p.headReleases() {
		for _, id := range at.effects() {
			wanted[id] = release
		}
	}

	return wanted
}
