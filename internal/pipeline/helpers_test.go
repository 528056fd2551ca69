package pipeline_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/pipeline"
	"scoper/internal/testutil/repotest"
)

// GitLab's limits on a pipeline.
const (
	maxFileSize   = 1_000_000
	maxNameLength = 255
	maxNeeds      = 50
)

// pipelineFile is a pipeline's YAML, as GitLab reads it.
type pipelineFile struct {
	Workflow  struct{ Rules []any }
	Stages    []string
	Include   []any
	Variables map[string]any
	Default   job
	Jobs      map[string]job `yaml:",inline"`
}

// job is one job of a pipelineFile.
type job struct {
	Stage        string
	When         string
	Image        any
	Timeout      string
	AllowFailure *bool `yaml:"allow_failure"`
	// Needs is nil without the keyword, which is not the same as an empty list.
	Needs         *[]any
	Script        []string
	AfterScript   []string `yaml:"after_script"`
	Extends       []string
	Tags          []string
	Environment   environment
	ResourceGroup string `yaml:"resource_group"`
	Variables     map[string]any
}

type environment struct {
	Name   string
	Action string
	Tier   string `yaml:"deployment_tier"`
}

// needs returns the names of the jobs in Needs, where each is a name or a mapping.
func (j job) needs() []string {
	if j.Needs == nil {
		return nil
	}

	var names []string
	for _, need := range *j.Needs {
		if mapping, ok := need.(map[string]any); ok {
			need = mapping["job"]
		}
		names = append(names, need.(string))
	}

	return names
}

// child is a generated child pipeline, with its plan and the jobs in its YAML.
type child struct {
	*pipeline.Pipeline
	plan     *affected.Plan
	jobs     map[string]job
	defaults job
}

// generate returns the child for a change, or for everything if base is nil,
// once it is known to obey GitLab's rules.
func generate(t *testing.T, purpose affected.Purpose, base, head repotest.Files) child {
	return layOut(t, makePlan(t, purpose, base, head))
}

// layOut returns the child of a plan, once it is known to obey GitLab's rules.
func layOut(t *testing.T, plan *affected.Plan) child {
	options := pipeline.Options{
		Image:        "scoper:1",
		Tags:         []string{"linux"},
		AfterScripts: true,
	}

	generated, err := pipeline.New(plan, options)
	require.NoError(t, err)
	text, err := generated.YAML()
	require.NoError(t, err)

	var file pipelineFile
	require.NoError(t, yaml.Unmarshal(text, &file))

	maxJobs := cmp.Or(plan.Tree.Config.Pipeline.MaxJobs, pipeline.DefaultMaxJobs)
	require.NotEmpty(t, file.Workflow.Rules)
	require.Less(t, len(text), maxFileSize)
	require.LessOrEqual(t, len(file.Jobs), maxJobs)
	requireValidJobs(t, file.Stages, file.Jobs)

	return child{
		Pipeline: generated,
		plan:     plan,
		jobs:     file.Jobs,
		defaults: file.Default,
	}
}

// makePlan commits two revisions and plans the change, or everything if base is nil.
func makePlan(t *testing.T, purpose affected.Purpose, base, head repotest.Files) *affected.Plan {
	repo := repotest.New(t)
	commits := repo.Commit(base, head)
	repository := repo.Open()

	files, err := repository.Commit(t.Context(), commits[1])
	require.NoError(t, err)
	settings, err := load.Config(files, "")
	require.NoError(t, err)
	tree := load.NewTree(t.Context(), files, settings, kinds.All())

	origin := affected.Origin{Purpose: purpose}
	if base == nil {
		origin.Everything = "all"
	} else {
		origin.Bases = []affected.Base{{Commit: commits[0]}}
	}

	plan, err := affected.Make(t.Context(), tree, origin, repository.Commit, nil)
	require.NoError(t, err)

	return plan
}

// requireValidJobs checks that GitLab would accept the jobs, and that none of them
// can keep the report from running.
func requireValidJobs(t *testing.T, stages []string, jobs map[string]job) {
	reportStage := slices.Index(stages, jobs["scoper-report"].Stage)
	require.Equal(t, "always", jobs["scoper-report"].When)

	for name, j := range jobs {
		stage := slices.Index(stages, j.Stage)
		require.NotEqual(t, -1, stage, name)
		require.LessOrEqual(t, len(name), maxNameLength)
		require.LessOrEqual(t, len(j.needs()), maxNeeds, name)
		require.Regexp(t, `^[\w./-]*$`, j.Environment.Name+j.ResourceGroup, name)
		require.Equal(t, j.Environment.Name == "", j.Environment.Tier == "", name)

		for _, need := range j.needs() {
			require.Contains(t, jobs, need)
			require.Less(t, slices.Index(stages, jobs[need].Stage), stage, "%s needs %s", name, need)
		}

		if j.When == "manual" {
			require.True(t, *j.AllowFailure, "%s would block the pipeline", name)
			require.Greater(t, stage, reportStage, "%s would hold the report back", name)
		}
	}
}

// jobNames returns the names of all jobs, sorted.
func (c child) jobNames() []string { return slices.Sorted(maps.Keys(c.jobs)) }

// requireAllWorkPerformed checks that some job performs each target of the plan. Only
// a pipeline that names ranges of addons may perform more.
func (c child) requireAllWorkPerformed(t *testing.T) {
	performed := c.performed(t)

	for _, planned := range c.plan.Work() {
		if !performed[planned.ID] {
			require.Failf(t, "no job performs", "%s", planned.ID)
		}
	}
	if !c.Ranged {
		assert.Len(t, performed, len(c.plan.Work()))
	}
}

// performed returns the targets that the jobs name, apart from those that repeat or check them.
// It reads each job's command as a shell and scoper would.
func (c child) performed(t *testing.T) map[graph.ID]bool {
	performed := map[graph.ID]bool{}

	for _, planned := range c.Jobs {
		args := arguments(t, c.jobs[planned.Name])
		if args[0] != "run" || strings.Contains(planned.Name, "confirm") || planned.Guards != nil {
			continue
		}

		names := slices.DeleteFunc(args, func(arg string) bool { return !strings.Contains(arg, "/") })
		targets, err := c.plan.Tree.Named(names)
		require.NoError(t, err)

		for _, target := range targets {
			performed[target.ID] = true
		}
	}

	return performed
}

// arguments returns what a job's last command passes to scoper. It runs the command in
// a shell, where scoper is a function that prints its arguments.
func arguments(t *testing.T, j job) []string {
	const mockScoper = `scoper() { printf '%s\0' "$@"; }`
	command := j.Script[len(j.Script)-1]

	shell := exec.Command("sh")
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "SCOPER_ADDONS=chosen")
	shell.Stdin = strings.NewReader(mockScoper + "\n" + command)

	out, err := shell.Output()
	require.NoError(t, err)

	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// ember is the metadata of an addon of the demo repository that depends on no other.
const ember = "addons/ember/metadata/stage/addon.yaml"

// shards returns the settings of an environment with some shards. The first shard is in
// wave 1, and the others are in wave 2.
func shards(count int) string {
	var list []string
	for i := range count {
		wave := min(i+1, 2)
		list = append(list, fmt.Sprintf("{name: hive-%d, context: c%d, wave: %d}", i, i, wave))
	}

	return "shards: [" + strings.Join(list, ", ") + "], metrics: {url: 'https://metrics.example.com'}"
}

// stageAndProduction returns a line of configuration with two environments, of which
// production is manual.
func stageAndProduction(shardsInEach int) string {
	return fmt.Sprintf("environments: {stage: {%[1]s}, production: {manual: true, %[1]s}}\n", shards(shardsInEach))
}

// demoWithShards returns the demo repository with two shards in each environment.
func demoWithShards(t *testing.T, moreConfig string) repotest.Files {
	return repotest.Demo(t).With(repotest.Files{".scoper.yaml": stageAndProduction(2) + moreConfig})
}

// hostileNames are folder names that a shell, YAML, GitLab or scoper could misread.
var hostileNames = []string{
	"a b",
	"it's",
	"$(touch x)",
	"`touch x`",
	"%PATH%",
	"new\nline",
	`"q\"`,
	"größe",
	"latin\xe9",
	"-rf",
	"a,b",
	`"both"`,
	"esc\x1b[2J\r\n",
	":name",
	"*",
	"a...b",
	strings.Repeat("long", 60),
}

// hostileFleet returns a repository with an addon for each of the hostileNames.
func hostileFleet(t *testing.T, config string) repotest.Files {
	files := repotest.Files{".scoper.yaml": config}

	for i, name := range hostileNames {
		demo := repotest.Demo(t).Edited(t, ember, "id: ember", fmt.Sprint("id: ember", i))
		files["addons/"+name+"/metadata/stage/addon.yaml"] = demo[ember]
	}

	return files
}
