package example

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"scoper/internal/cli"
	"scoper/internal/graph"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/repotest"
)

const twoWaves = "environments: {stage: {shards: [{name: a, context: a}, {name: b, context: b, wave: 2}]}}\n"

// The variables of two sorts of pipeline.
var (
	onBranch = map[string]string{}
	onMain   = map[string]string{"GITLAB_CI": "true", "CI_COMMIT_BRANCH": "main", "CI_DEFAULT_BRANCH": "main"}
)

// project is a repository with one change.
type project struct {
	t    *testing.T
	dir  string
	base string
	head string
}

func newProject(t *testing.T, base, changed repotest.Files) project {
	repo := repotest.New(t)
	commits := repo.Commit(base, base.With(changed))

	return project{t: t, dir: repo.Dir, base: commits[0], head: commits[1]}
}

func demo(t *testing.T) repotest.Files {
	return repotest.Demo(t).With(repotest.Files{".scoper.yaml": twoWaves})
}

// scoper runs a command on the change, requires an exit status, and returns what it printed.
func (p project) scoper(status int, env map[string]string, args ...string) string {
	p.t.Helper()

	stdout, _ := p.scoperWithLog(status, env, args...)

	return stdout
}

// scoperWithLog also returns standard error.
func (p project) scoperWithLog(status int, env map[string]string, args ...string) (printed, log string) {
	p.t.Helper()

	var stdout, stderr strings.Builder
	args = slices.Concat(args, []string{"-C", p.dir, "--head", "HEAD", "--base", p.base})
	getenv := func(name string) string { return env[name] }

	require.Equal(p.t, status, cli.Main(p.t.Context(), args, &stdout, &stderr, getenv), stdout.String()+stderr.String())

	return stdout.String(), stderr.String()
}

// result returns what a run has left for a target.
func (p project) result(id graph.ID) run.Result {
	p.t.Helper()

	results, err := run.ReadResults(filepath.Join(p.dir, artifact.Dir), p.head, []graph.ID{id})
	require.NoError(p.t, err)
	require.Contains(p.t, results, id)

	return results[id]
}

// child is a generated pipeline.
type child struct {
	Stages    []string
	Workflow  any
	Variables any
	Default   any
	Jobs      map[string]job `yaml:",inline"`
}

type job struct {
	Stage         string
	When          string
	Needs         []any
	Script        []string
	ResourceGroup string `yaml:"resource_group"`
	Environment   struct{ Name string }
}

func (p project) pipeline(env map[string]string) child {
	p.t.Helper()

	var c child
	require.NoError(p.t, yaml.Unmarshal([]byte(p.scoper(0, env, "pipeline")), &c))

	return c
}

func (c child) jobNames() []string { return slices.Sorted(maps.Keys(c.Jobs)) }

// automaticRuns returns the arguments of the jobs that perform targets by themselves, stage by stage.
func (c child) automaticRuns() [][]string {
	var runs [][]string

	for _, stage := range c.Stages {
		for _, name := range c.jobNames() {
			j := c.Jobs[name]
			if j.Stage == stage && j.When != "manual" && strings.HasPrefix(j.Script[0], "scoper run ") {
				runs = append(runs, strings.Fields(j.Script[0])[1:])
			}
		}
	}

	return runs
}
