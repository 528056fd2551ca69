package pipeline_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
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
	"scoper/internal/run"
	"scoper/internal/testutil/repotest"
)

type job struct {
	Stage, When, Image, Timeout string
	AllowFailure                *bool `yaml:"allow_failure"`
	Needs                       *[]any
	Script                      []string
	AfterScript                 []string `yaml:"after_script"`
	Extends, Tags               []string
	Environment                 struct{ Name, Action string }
	ResourceGroup               string `yaml:"resource_group"`
	Variables                   map[string]any
}

func (j job) needs() (names []string) {
	for i := 0; j.Needs != nil && i < len(*j.Needs); i++ {
		if long, ok := (*j.Needs)[i].(map[string]any); ok {
			names = append(names, long["job"].(string))
		} else {
			names = append(names, (*j.Needs)[i].(string))
		}
	}
	return names
}

type child struct {
	*pipeline.Pipeline
	plan     *affected.Plan
	jobs     map[string]job
	defaults job
}

// generate returns the child for a change, or for everything if base is nil,
// once it is known to obey GitLab's rules.
func generate(t *testing.T, purpose affected.Purpose, base, head repotest.Files) child {
	repo := repotest.New(t)
	commits, repository := repo.Commit(base, head), repo.Open()
	files, err := repository.Commit(t.Context(), commits[1])
	require.NoError(t, err)
	c, err := load.Config(files, "")
	require.NoError(t, err)
	origin := affected.Origin{Purpose: purpose, Everything: "all"}
	if base != nil {
		origin = affected.Origin{Purpose: purpose, Bases: []affected.Base{{Commit: commits[0]}}}
	}
	plan, err := affected.Make(t.Context(), load.NewTree(files, c, kinds.All()), origin, repository.Commit, nil)
	require.NoError(t, err)
	p, err := pipeline.New(plan, pipeline.Options{Image: "scoper:1", Tags: []string{"linux"}, AfterScripts: true})
	require.NoError(t, err)
	text, err := p.YAML()
	require.NoError(t, err)
	var parsed struct {
		Workflow  struct{ Rules []any }
		Stages    []string
		Include   []any
		Variables map[string]any
		Default   job
		Jobs      map[string]job `yaml:",inline"`
	}
	require.NoError(t, yaml.Unmarshal(text, &parsed))
	require.NotEmpty(t, parsed.Workflow.Rules)
	require.Less(t, len(text), 1_000_000)
	require.LessOrEqual(t, len(parsed.Jobs), cmp.Or(c.Pipeline.MaxJobs, pipeline.DefaultMaxJobs))
	obeysGitLab(t, parsed.Stages, parsed.Jobs)
	return child{p, plan, parsed.Jobs, parsed.Default}
}

func obeysGitLab(t *testing.T, stages []string, jobs map[string]job) {
	report := slices.Index(stages, jobs["scoper-report"].Stage)
	require.Equal(t, "always", jobs["scoper-report"].When)
	for name, j := range jobs {
		stage := slices.Index(stages, j.Stage)
		require.NotEqual(t, -1, stage, name)
		require.LessOrEqual(t, len(name), 255)
		require.LessOrEqual(t, len(j.needs()), 50, name)
		require.Regexp(t, `^[\w./-]*$`, j.Environment.Name+j.ResourceGroup, name)
		for _, need := range j.needs() {
			require.Contains(t, jobs, need)
			require.Less(t, slices.Index(stages, jobs[need].Stage), stage, "%s needs %s", name, need)
		}
		if j.When == "manual" {
			require.True(t, *j.AllowFailure, "%s would block the pipeline", name)
			require.Greater(t, stage, report, "%s would hold the report back", name)
		}
	}
}

// arguments runs a job's last command with a scoper that prints what it is given.
func arguments(t *testing.T, j job) []string {
	shell := exec.Command("sh")
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "SCOPER_ADDONS=chosen")
	shell.Stdin = strings.NewReader("scoper() { printf '%s\\0' \"$@\"; }\n" + j.Script[len(j.Script)-1])
	out, err := shell.Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// dropsNothing reads every job's command as a shell and scoper would.
func (c child) dropsNothing(t *testing.T) {
	performed := map[graph.ID]bool{}
	for _, planned := range c.Jobs {
		args := arguments(t, c.jobs[planned.Name])
		if args[0] != "run" || strings.HasPrefix(planned.Name, "confirm") {
			continue
		}
		names := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.Contains(arg, "/") })
		targets, err := c.plan.Tree.Named(names)
		require.NoError(t, err)
		for _, named := range targets {
			performed[named.ID] = true
		}
	}
	for _, planned := range c.plan.Work() {
		if !performed[planned.ID] {
			require.Failf(t, "no job performs", "%s", planned.ID)
		}
	}
	if !c.Ranged {
		assert.Len(t, performed, len(c.plan.Work()))
	}
}

func shards(count int) string {
	var list []string
	for i := range count {
		list = append(list, fmt.Sprintf("{name: hive-%d, context: c%[1]d, wave: %d}", i, 1+min(i, 1)))
	}
	return "shards: [" + strings.Join(list, ", ") + "], metrics: {url: 'https://metrics.example.com'}"
}

const ember = "addons/ember/metadata/stage/addon.yaml"

func fleetDemo(t *testing.T, more string) repotest.Files {
	return repotest.Demo(t).With(repotest.Files{".scoper.yaml": "environments: {stage: {" + shards(2) + "}, production: {manual: true, " + shards(2) + "}}\n" + more})
}

func names(c child) []string { return slices.Sorted(maps.Keys(c.jobs)) }

func TestOnlyAReleaseApplies(t *testing.T) {
	base := fleetDemo(t, "")
	head := base.Edited(t, ember, "name: Ember", "name: Embers")
	review := generate(t, affected.Review, base, head)
	assert.Equal(t, []string{"check: ember", "check: unique-stage", "scoper-report"}, names(review))
	assert.NotContains(t, review.jobs["check: ember"].Script[0], "--apply")
	assert.Contains(t, generate(t, affected.Schedule, base, head).jobs["status: stage"].Script[0], "scoper status --refresh")

	release := generate(t, affected.Release, base, head)
	release.dropsNothing(t)
	second := release.jobs["deploy: ember stage hive-1"]
	assert.Equal(t, []string{"check: ember", "check: unique-stage", "deploy: ember stage hive-0"}, second.needs())
	assert.Empty(t, second.When)
	assert.Equal(t, "stage/hive-1/ember", second.Environment.Name)
	assert.Equal(t, []string{"run", "--head", "HEAD", "--job", "6", "--apply", "--after", "1,2", "--confirm", "ember", "--confirm", "", "deploy/ember/stage/hive-0", "deploy/ember/stage/hive-1"},
		arguments(t, release.jobs["confirm: ember stage"]))
}

func TestACancelledJobUpdatesTheComment(t *testing.T) {
	after := generate(t, affected.Review, nil, repotest.Demo(t)).defaults.AfterScript[0]
	ended := func(status string) []string {
		return arguments(t, job{Script: []string{"SCOPER_ORIGIN='{ }' CI_JOB_STATUS=" + status + "\n" + after}})
	}
	assert.Equal(t, []string{"report", "--final", "--head", "HEAD", "--origin", "{ }"}, ended("canceled"))
	assert.Equal(t, []string{""}, ended("failed"))
}

func TestAFailureHoldsBackLittleElse(t *testing.T) {
	c := generate(t, affected.Release, nil, fleetDemo(t, "tasks: [{name: publish, when: default-branch, script: [x]}]"))
	assert.NotContains(t, c.jobs["deploy: ember stage hive-0"].needs(), "check: unique-production")
	assert.Equal(t, "always", c.jobs["check: delta"].When, "a failing index would hide the check's findings")
	assert.Equal(t, "task/publish/ember", c.jobs["task: publish ember"].Environment.Name, "an older pipeline could undo a newer one")
}

func TestNothingAffectedStillGivesAJob(t *testing.T) {
	assert.Equal(t, []string{"scoper-report"}, names(generate(t, affected.Release, fleetDemo(t, ""), fleetDemo(t, ""))))
}

func TestManualEnvironmentsAndMigrations(t *testing.T) {
	c := generate(t, affected.Release, nil, fleetDemo(t, "migrations: [{addon: ember, environment: stage}]\ntasks: [{name: tell, scope: environment, after: [deploy], script: [x]}]"))
	c.dropsNothing(t)
	assert.Equal(t, "manual", c.jobs["deploy: atlas production"].When)
	assert.Equal(t, []string{"scoper-report", "deploy: atlas production"}, c.jobs["task: tell atlas production"].needs())
	assert.Contains(t, c.jobs["task: tell atlas production"].Script[0], "--after", "a manual job that fails lets the next one start")
	for step, want := range map[string][2]string{
		"0-preflight": {"", "deploy: ember stage hive-1"}, "1-upsert": {"manual", "migrate: ember stage hive-1 0-preflight"},
		"2-release": {"", "migrate: ember stage hive-1 1-upsert"}, "finalize": {"manual", "migrate: ember stage hive-1 4-verify"}, "rollback": {"manual", ""},
	} {
		j := c.jobs["migrate: ember stage hive-1 "+step]
		assert.Equal(t, want, [2]string{j.When, strings.Join(j.needs(), ",")}, step)
		assert.NotNil(t, j.Needs, step)
	}
}

func TestRemovalIsOfferedByID(t *testing.T) {
	base := fleetDemo(t, "")
	removes := func(head repotest.Files) []string {
		return slices.DeleteFunc(names(generate(t, affected.Release, base, head)), func(name string) bool { return !strings.HasPrefix(name, "remove") })
	}
	assert.Equal(t, []string{"remove: ember stage"}, removes(base.Without("addons/ember")))
	assert.Equal(t, []string{"remove: ember stage"}, removes(base.Edited(t, ember, "id: ember", "id: flint")))
	assert.Empty(t, removes(base.Without("addons/ember").With(repotest.Files{"addons/flint/metadata/stage/addon.yaml": base[ember]})), "a renamed folder keeps its id")
	assert.Empty(t, removes(base.With(repotest.Files{ember: "oops: ["})))
}

func TestOnlyAChangedBundleIsGated(t *testing.T) {
	base := repotest.Demo(t)
	head := base.Edited(t, "addons/cedar/helper/0.3.0/manifests/helper.clusterserviceversion.yaml", "An operator", "The operator").Edited(t, ".gitlab-ci.yml", "1.0.0", "1.1.0")
	assert.Contains(t, generate(t, affected.Review, base, head).jobs["index: cedar"].Script[0], " --gate bundle/cedar/helper/0.3.0 bundle/")
	assert.Contains(t, generate(t, affected.Review, nil, head).jobs["index: cedar"].Script[0], " --gate newest bundle/")
}

func TestUsersAddToJobs(t *testing.T) {
	c := generate(t, affected.Review, nil, repotest.Demo(t).With(repotest.Files{"ci/jobs.yml": "", ".scoper.yaml": `pipeline:
  include: [ci/jobs.yml]
  extends: [.all]
  variables: {A: "1", B: "1"}
  jobs: {index: {extends: [.index], tags: [large], variables: {B: "2"}}}`}))
	index := c.jobs["index: cedar"]
	assert.Equal(t, []string{".all", ".index"}, index.Extends)
	assert.Equal(t, []string{"linux", "large"}, index.Tags)
	assert.Equal(t, map[string]any{"A": "1", "B": "2"}, index.Variables)
	assert.Equal(t, []string{".all"}, c.jobs["check: cedar"].Extends)
}

func TestAFleetIsPackedByShard(t *testing.T) {
	config := "environments: {stage: {" + shards(8) + "}, production: {manual: true, " + shards(8) + "}}\nmigrations:\n"
	for i := range 60 {
		config += "- {environment: stage, addon: " + repotest.FleetName(i) + "}\n"
	}
	c := generate(t, affected.Release, nil, repotest.Fleet(t, 60, "stage", "production").With(repotest.Files{".scoper.yaml": config}))
	c.dropsNothing(t)
	assert.False(t, c.Ranged)
	for _, j := range c.Jobs {
		if strings.HasPrefix(j.Name, "deploy") && !j.Manual {
			assert.False(t, slices.ContainsFunc(j.Targets, func(t graph.Target) bool { return t.Shard != j.Targets[0].Shard }), j.Name)
			assert.Equal(t, "always", c.jobs[j.Name].When, "one addon's failure would hold back the others")
			assert.Contains(t, c.jobs[j.Name].Script[0], "--after")
		}
	}
	for _, name := range []string{"confirm: 60 addons stage", "migrate: 60 addons stage hive-3 rollback"} {
		assert.Contains(t, c.jobs[name].Script[0], `"${SCOPER_ADDONS:?`, "one click would do this to every addon")
	}
	assert.Equal(t, "360 minutes", c.jobs["migrate: 60 addons stage hive-3 1-upsert to 4-verify"].Timeout, "four rounds of four steps")
	assert.Len(t, c.JobOf("migrate/addon-00007/stage/hive-3/3-adopt").Targets, 4*60)
}

func TestIDsGiveWayToRanges(t *testing.T) {
	files := repotest.Fleet(t, 1200, "stage").With(repotest.Files{".scoper.yaml": "environments: {stage: {" + shards(16) + "}}"})
	c := generate(t, affected.Release, nil, files)
	require.True(t, c.Ranged)
	c.dropsNothing(t)
}

var hostile = []string{"a b", "it's", "$(touch x)", "`touch x`", "%PATH%", "new\nline", `"q\"`, "größe", "latin\xe9", "-rf", "*", "a...b", strings.Repeat("long", 60)}

func hostileFleet(t *testing.T, config string) repotest.Files {
	files := repotest.Files{".scoper.yaml": config}
	for i, name := range hostile {
		files["addons/"+name+"/metadata/stage/addon.yaml"] = repotest.Demo(t).Edited(t, ember, "id: ember", fmt.Sprint("id: ember", i))[ember]
	}
	return files
}

func TestNamesStayText(t *testing.T) {
	generate(t, affected.Release, nil, hostileFleet(t, "environments: {stage: {"+shards(1)+"}}\ntasks: [{name: t, script: [x]}]")).dropsNothing(t)
}

func TestAPackedTaskWithItsOwnImageGoesOnAfterAFailure(t *testing.T) {
	c := generate(t, affected.Review, nil, hostileFleet(t, `pipeline: {maxJobs: 3}
tasks: [{name: t, image: alpine, script: ['printf %s "$SCOPER_ADDON" >"$SCOPER_OUT/name"', 'test "$SCOPER_ADDON" != "a b" && true', 'true']}]`))
	j := c.jobs[c.JobOf("task/t/a b").Name]
	require.Equal(t, "alpine", j.Image)
	shell := exec.Command("sh", "-ec", strings.Join(j.Script, "\n"))
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "CI_COMMIT_SHA=c", "SCOPER_TASK=t", "SCOPER_SCRIPT="+j.Variables["SCOPER_SCRIPT"].(map[string]any)["value"].(string))
	require.Error(t, shell.Run())
	for _, name := range hostile {
		id, out := graph.NewID("task/t", name), filepath.Join(shell.Dir, "scoper-out")
		results, err := run.ReadResults(out, "c", []graph.ID{id})
		require.NoError(t, err)
		assert.Equal(t, map[bool]run.Status{true: run.Failed, false: run.Passed}[name == "a b"], results[id].Status, name)
		seen, err := os.ReadFile(filepath.Join(out, string(id), "name"))
		require.NoError(t, err)
		assert.Equal(t, name, string(seen))
	}
	assert.NoFileExists(t, filepath.Join(shell.Dir, "x"))
}
