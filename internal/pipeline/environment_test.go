package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/testutil/repotest"
)

const (
	atlasMigration = "migrations: [{addon: atlas, environment: production}]\n"
	publishTask    = "tasks: [{name: publish, scope: environment, when: default-branch, script: [x]}]\n"
)

// fleetWith returns a repository of many addons, with one shard in stage and in production.
func fleetWith(t *testing.T, addons int, moreConfig string) repotest.Files {
	files := repotest.Fleet(t, addons, "stage", "production")

	return files.With(repotest.Files{".scoper.yaml": stageAndProduction(1) + moreConfig})
}

func TestWhateverChangesProductionIsADeploymentOfThatTier(t *testing.T) {
	base := demoWithShards(t, atlasMigration+publishTask).With(repotest.Fleet(t, 1, "production").Without(".scoper.yaml"))
	head := base.Without("addons/" + repotest.FleetName(0)).With(repotest.Files{".gitlab-ci.yml": "# all\n"})
	base[".scoper.yaml"] = stageAndProduction(2)

	c := generate(t, affected.Release, base, head)

	roles := map[string]bool{}
	for name, j := range c.jobs {
		if strings.Contains(name, " production") {
			role, _, _ := strings.Cut(name, ":")
			roles[role] = true

			assert.Equal(t, "production", j.Environment.Tier, name)
			assert.Empty(t, j.Environment.Action, "approvals would not apply to %s", name)
		}
	}
	assert.Equal(t, map[string]bool{"deploy": true, "confirm": true, "remove": true, "migrate": true, "task": true}, roles)
	assert.Equal(t, "staging", c.jobs["deploy: ember stage hive-0"].Environment.Tier)

	status := generate(t, affected.Schedule, nil, head).jobs["status: production"]
	assert.Equal(t, environment{Name: "production/all/all", Action: "access", Tier: "production"}, status.Environment)
}

func TestNoOtherWorkOvertakesAManualJob(t *testing.T) {
	c := generate(t, affected.Release, nil, demoWithShards(t, "migrations: [{addon: ember, environment: stage}]"))

	jobsByEnvironment := map[string][]string{}
	for name, j := range c.jobs {
		jobsByEnvironment[j.Environment.Name] = append(jobsByEnvironment[j.Environment.Name], name)
	}
	for name, j := range c.jobs {
		if strings.HasPrefix(name, "migrate") {
			assert.Equal(t, []string{name}, jobsByEnvironment[j.Environment.Name])
			assert.Contains(t, j.Environment.Name, "/ember/", "variables are scoped by the start of the name")
		}
	}

	packed := fleetWith(t, 30, "pipeline: {maxJobs: 12}")
	first := generate(t, affected.Release, nil, packed.Without("addons/"+repotest.FleetName(0)))
	second := generate(t, affected.Release, nil, packed.Without("addons/"+repotest.FleetName(1)))

	const name = "deploy: 29 addons production"
	assert.NotEqual(t, first.jobs[name].Environment.Name, second.jobs[name].Environment.Name)
}

func TestATaskTakesTheStrictestTier(t *testing.T) {
	files := demoWithShards(t, "tasks: [{name: publish, when: default-branch, script: [x]}]")
	c := generate(t, affected.Release, nil, files)
	assert.Equal(t, "production", c.jobs["task: publish ember"].Environment.Tier)

	c = generate(t, affected.Release, nil, fleetWith(t, 30, publishTask+"pipeline: {maxJobs: 12}"))
	packed := c.jobs[c.JobOf("task/publish/addon-00003/stage").Name]
	assert.Equal(t, environment{Name: "task/publish/all/all-production", Tier: "production"}, packed.Environment)
}

func TestTiersComeFromTheConfigurationOrTheName(t *testing.T) {
	const config = "environments: {blue: {tier: testing}, stage: {tier: production}}"
	fleet := makePlan(t, affected.Review, nil, repotest.Demo(t).With(repotest.Files{".scoper.yaml": config})).Tree.Config.Fleet

	want := map[string]string{
		"blue":        "testing",
		"stage":       "production",
		"Stage-EU2":   "staging",
		"integration": "testing",
		"dev":         "development",
		"prod-test":   "production",
		"devspaces":   "production",
	}
	for name, tier := range want {
		assert.EqualValues(t, tier, fleet.TierOf(name), name)
	}
}

func TestATaskTakesTurnsHoweverItIsPacked(t *testing.T) {
	const tasks = `tasks:
  - {name: publish, when: default-branch, script: [x]}
  - {name: lint, script: [x]}
`
	alone := generate(t, affected.Release, nil, fleetWith(t, 3, tasks))
	packed := generate(t, affected.Release, nil, fleetWith(t, 30, tasks+"pipeline: {maxJobs: 12}"))

	groupOf := func(c child, id graph.ID) string { return c.jobs[c.JobOf(id).Name].ResourceGroup }

	require.Greater(t, len(packed.JobOf("task/publish/addon-00002").Targets), 1)
	assert.NotEmpty(t, groupOf(alone, "task/publish/addon-00002"))
	assert.Equal(t, groupOf(alone, "task/publish/addon-00002"), groupOf(packed, "task/publish/addon-00002"))
	assert.Empty(t, groupOf(alone, "task/lint/addon-00002"))
}

func TestTheTipIsCheckedBeforeATaskWithItsOwnImage(t *testing.T) {
	const tasks = `tasks:
  - {name: publish, when: default-branch, image: ocm, after: [check], script: [x]}
  - {name: lint, image: lint, script: [x]}
`
	c := generate(t, affected.Release, nil, fleetWith(t, 1, tasks))

	tip := c.jobs["tip: publish addon-00000"]
	task := c.jobs["task: publish addon-00000"]
	assert.Regexp(t, `^scoper run --check-tip --head HEAD --job \d+ task/publish/addon-00000$`, tip.Script[0])
	assert.Equal(t, []string{"check: addon-00000"}, tip.needs())
	assert.Contains(t, task.needs(), "tip: publish addon-00000")
	assert.Empty(t, task.When)
	assert.Equal(t, task.ResourceGroup, tip.ResourceGroup)
	assert.Nil(t, tip.Image)
	assert.Empty(t, tip.Environment, "it would ask for an approval of its own")
	assert.NotContains(t, c.jobs, "tip: lint addon-00000")

	// generate holds the jobs to maxJobs.
	for _, maxJobs := range []string{"10", "25", "40"} {
		c := generate(t, affected.Release, nil, fleetWith(t, 30, tasks+"pipeline: {maxJobs: "+maxJobs+"}"))

		task := c.JobOf("task/publish/addon-00007")
		needs := c.jobs[task.Name].needs()
		tipIndex := slices.IndexFunc(needs, func(name string) bool { return strings.HasPrefix(name, "tip: ") })
		require.NotEqual(t, -1, tipIndex, maxJobs)
		assert.Contains(t, arguments(t, c.jobs[needs[tipIndex]]), "task/publish/addon-00007")
	}
}

func TestATasksJobOutlastsItsTimeout(t *testing.T) {
	const tasks = "tasks: [{name: slow, timeout: 3h, script: [x]}, {name: quick, timeout: 2m, script: [x]}, {name: any, script: [x]}]\n"
	timeoutOf := func(c child, id graph.ID) string { return c.jobs[c.JobOf(id).Name].Timeout }

	c := generate(t, affected.Review, nil, fleetWith(t, 1, tasks))
	assert.Equal(t, "190 minutes", timeoutOf(c, "task/slow/addon-00000"))
	assert.Equal(t, "12 minutes", timeoutOf(c, "task/quick/addon-00000"))
	assert.Empty(t, timeoutOf(c, "task/any/addon-00000"))

	c = generate(t, affected.Review, nil, fleetWith(t, 30, tasks+"pipeline: {maxJobs: 5}"))
	assert.Equal(t, "1450 minutes", timeoutOf(c, "task/slow/addon-00000"))
	assert.Equal(t, "70 minutes", timeoutOf(c, "task/quick/addon-00000"))
}
