package kinds_test

// This file plays GitLab for handover_test.go. The jobs are the generated ones, in a real
// shell. Their scoper is this test binary, in which only the deploy's work is mocked.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"scoper/internal/cli"
	"scoper/internal/fleet/rollout"
	"scoper/internal/graph"
	"scoper/internal/kinds"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"scoper": func() {
		kinds.WrapInputs(kinds.Deploy, func(t graph.Target) graph.Inputs { return mockDeploy{Inputs: t.Inputs, target: t} })
		os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdout, os.Stderr, os.Getenv))
	}})
}

// mockDeploy hands over if $ASLEEP holds its id, and wants a confirmation if $DESTRUCTIVE does.
type mockDeploy struct {
	graph.Inputs
	target graph.Target
}

func (d mockDeploy) Perform(_ context.Context, w *graph.Work) (graph.Outcome, error) {
	isIn := func(variable string) bool { return strings.Contains(w.Getenv(variable), string(d.target.ID)) }

	switch {
	case isIn("DESTRUCTIVE") && !slices.Contains(w.Confirm.Addons, d.target.Addon):
		return refused(rollout.NeedsConfirmation)
	case isIn("ASLEEP"):
		return graph.Outcome{UnderWay: "a cluster sleeps"}, nil
	default:
		return graph.Outcome{}, nil
	}
}

// jobSpec is what the tests read of a generated job.
type jobSpec struct {
	Stage       string
	When        string
	Needs       *[]need
	Variables   map[string]variable
	Script      []string
	AfterScript []string `yaml:"after_script"`
}

type need struct {
	Job       string
	Artifacts bool
}

func (n *need) UnmarshalYAML(node *yaml.Node) error {
	type longForm need

	if node.Kind == yaml.ScalarNode {
		*n = need{Job: node.Value, Artifacts: true}

		return nil
	}

	return node.Decode((*longForm)(n))
}

type variable struct{ Value string }

func (v *variable) UnmarshalYAML(node *yaml.Node) error {
	type longForm variable

	if node.Kind == yaml.ScalarNode {
		v.Value = node.Value

		return nil
	}

	return node.Decode((*longForm)(v))
}

// mainBranch is a default branch whose first commit has had a whole pipeline.
type mainBranch struct {
	t      *testing.T
	repo   *repotest.Repo
	server *gitlabtest.Server
	files  repotest.Files
	head   string
	// env holds the variables of every job.
	env map[string]string
	// world is the folder in which each task that runs leaves a file.
	world  string
	lastID int64
}

func newMainBranch(t *testing.T, files repotest.Files) *mainBranch {
	t.Parallel()

	b := &mainBranch{t: t, repo: repotest.New(t), server: gitlabtest.New(t), world: t.TempDir()}
	b.env = b.server.Env()
	maps.Copy(b.env, map[string]string{
		"PATH":              os.Getenv("PATH"),
		"GITLAB_CI":         "true",
		"GITLAB_TOKEN":      gitlabtest.Token,
		"CI_COMMIT_BRANCH":  "main",
		"CI_DEFAULT_BRANCH": "main",
		"WORLD":             b.world,
	})

	b.push(files)
	b.plan().publish()

	return b
}

func (b *mainBranch) push(files repotest.Files) {
	b.files = files
	b.head = b.repo.Commit(files)[0]
	b.repo.Checkout()
}

func (b *mainBranch) nextID() int64 {
	b.lastID++

	return b.lastID
}

// tasksRun returns what the tasks have left since the last call.
func (b *mainBranch) tasksRun() []string {
	entries, err := os.ReadDir(b.world)
	require.NoError(b.t, err)

	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
		require.NoError(b.t, os.Remove(filepath.Join(b.world, entry.Name())))
	}

	return names
}

// playedPipeline is a parent and its child in one.
type playedPipeline struct {
	*mainBranch
	id     int64
	commit string
	// order lists the child's jobs stage by stage.
	order     []string
	specs     map[string]jobSpec
	variables map[string]variable
	ended     map[string]gitlabtest.Job
	// failedLogs has the log of each job that has failed.
	failedLogs []string
}

// plan starts a pipeline for head, and runs only its first job.
func (b *mainBranch) plan() *playedPipeline {
	p := &playedPipeline{mainBranch: b, id: b.nextID(), commit: b.head, ended: map[string]gitlabtest.Job{}}
	p.execute(artifact.PlanJob, jobSpec{
		Script: []string{"mkdir scoper-out", "scoper pipeline $SCOPER_FLAGS --head HEAD --out scoper-out > scoper-out/child.yml"},
	})
	require.Equal(b.t, "success", p.ended[artifact.PlanJob].Status)

	var child struct {
		Stages            []string
		Workflow, Default any
		Variables         map[string]variable
		Jobs              map[string]jobSpec `yaml:",inline"`
	}
	require.NoError(b.t, yaml.Unmarshal([]byte(p.file(artifact.PlanJob, "child.yml")), &child))
	p.specs = child.Jobs
	p.variables = child.Variables

	p.order = slices.Sorted(maps.Keys(child.Jobs))
	slices.SortStableFunc(p.order, func(a, b string) int {
		return slices.Index(child.Stages, child.Jobs[a].Stage) - slices.Index(child.Stages, child.Jobs[b].Stage)
	})

	return p
}

// run starts a pipeline for head, and runs all that needs no person.
func (b *mainBranch) run() *playedPipeline {
	p := b.plan()
	p.advance()

	return p
}

func (p *playedPipeline) file(job, name string) string {
	return p.ended[job].Artifacts[artifact.Dir+"/"+name]
}

// play starts a manual job, or retries any, and then runs those that waited for it.
func (p *playedPipeline) play(name string) {
	require.Contains(p.t, p.order, name)

	p.execute(name, p.specs[name])
	p.advance()
}

func (p *playedPipeline) advance() {
	for _, name := range p.order {
		if _, hasEnded := p.ended[name]; !hasEnded && p.startsByItself(name) {
			p.execute(name, p.specs[name])
		}
	}

	p.publish()
}

func (p *playedPipeline) startsByItself(name string) bool {
	when := p.specs[name].When
	if when != "" {
		return when == "always"
	}

	return !slices.ContainsFunc(p.needsOf(name), func(n need) bool {
		status := p.ended[n.Job].Status

		return status == "" || p.failsPipeline(n.Job)
	})
}

func (p *playedPipeline) failsPipeline(name string) bool {
	return p.ended[name].Status == "failed" && p.specs[name].When != "manual"
}

// needsOf returns a job's needs or, without that keyword, the jobs of earlier stages.
func (p *playedPipeline) needsOf(name string) []need {
	spec := p.specs[name]
	if spec.Needs != nil {
		return *spec.Needs
	}

	var needs []need
	for _, earlier := range p.order {
		if p.specs[earlier].Stage == spec.Stage {
			break
		}
		needs = append(needs, need{Job: earlier, Artifacts: true})
	}

	return needs
}

func (p *playedPipeline) status() string {
	if slices.ContainsFunc(p.order, p.failsPipeline) {
		return "failed"
	}

	return "success"
}

// publish tells the mock GitLab what has happened so far.
func (p *playedPipeline) publish() {
	jobs := slices.Collect(maps.Values(p.ended))
	p.server.SetPipeline(gitlabtest.Pipeline{ID: p.id, Ref: "main", Commit: p.commit, Status: p.status(), Jobs: jobs})
}

// execute runs a job in a checkout that holds only the artifacts of its needs.
func (p *playedPipeline) execute(name string, spec jobSpec) {
	p.repo.Git("", "checkout", "-q", "--detach", p.commit)
	out := filepath.Join(p.repo.Dir, artifact.Dir)
	require.NoError(p.t, os.RemoveAll(out))

	for _, n := range p.needsOf(name) {
		if n.Artifacts {
			p.download(p.ended[n.Job].Artifacts)
		}
	}

	job := gitlabtest.Job{ID: p.nextID(), Name: name, Status: "success"}
	env := maps.Clone(p.env)
	env["CI_PIPELINE_ID"] = fmt.Sprint(p.id)
	env["CI_COMMIT_SHA"] = p.commit
	env["CI_JOB_URL"] = fmt.Sprintf("%s/-/jobs/%d", env["CI_PROJECT_URL"], job.ID)
	for _, variables := range []map[string]variable{p.variables, spec.Variables} {
		for key, v := range variables {
			env[key] = v.Value
		}
	}

	p.publish()
	if log, err := p.shell(env, spec.Script); err != nil {
		job.Status = "failed"
		p.failedLogs = append(p.failedLogs, log)
		p.t.Logf("%s has failed:\n%s", name, log)
	}

	env["CI_JOB_STATUS"] = job.Status
	log, err := p.shell(env, spec.AfterScript)
	require.NoError(p.t, err, log)

	job.Artifacts = map[string]string{}
	if _, err := os.Stat(out); !errors.Is(err, fs.ErrNotExist) {
		for file, content := range repotest.Read(p.t, out) {
			job.Artifacts[artifact.Dir+"/"+file] = content
		}
	}
	p.ended[name] = job
}

func (p *playedPipeline) download(artifacts map[string]string) {
	for name, content := range artifacts {
		file := filepath.Join(p.repo.Dir, name)
		require.NoError(p.t, os.MkdirAll(filepath.Dir(file), 0o755))
		require.NoError(p.t, os.WriteFile(file, []byte(content), 0o644))
	}
}

func (p *playedPipeline) shell(env map[string]string, commands []string) (log string, err error) {
	cmd := exec.Command("sh", "-ec", strings.Join(commands, "\n"))
	cmd.Dir = p.repo.Dir
	for key, value := range env {
		cmd.Env = append(cmd.Env, key+"="+value)
	}

	output, err := cmd.CombinedOutput()

	return string(output), err
}
