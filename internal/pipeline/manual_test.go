package pipeline_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/affected"
	"scoper/internal/pipeline"
	"scoper/internal/testutil/repotest"
)

const tasksAfterDeploys = `tasks:
  - {name: tell, scope: environment, when: default-branch, after: [deploy], script: [x]}
  - {name: sum, when: default-branch, after: [task/tell], image: sum, script: [x]}
  - {name: close, scope: repository, when: default-branch, after: [deploy], script: [x]}
`

// confirmJobsBefore returns the confirm jobs that a job needs, directly or not.
func (c child) confirmJobsBefore(name string) []string {
	var found []string
	for _, need := range c.jobs[name].needs() {
		if strings.HasPrefix(need, "confirm: ") {
			found = append(found, need)
		}
		found = append(found, c.confirmJobsBefore(need)...)
	}

	slices.Sort(found)

	return slices.Compact(found)
}

func TestWhatFollowsADeployFollowsItsConfirmation(t *testing.T) {
	c := generate(t, affected.Release, nil, fleetWith(t, 2, tasksAfterDeploys))

	tell := c.jobs["task: tell addon-00001 stage after confirm"]
	assert.Equal(t, []string{"scoper-report", "confirm: addon-00001 stage"}, tell.needs())
	assert.Empty(t, tell.When)
	assert.Equal(t, c.jobs["task: tell addon-00001 stage"].Environment, tell.Environment)
	assert.Equal(t, c.jobs["task: tell addon-00001 stage"].ResourceGroup, tell.ResourceGroup)

	assert.ElementsMatch(t, []string{
		"scoper-report",
		"task: tell addon-00001 stage after confirm",
		"task: tell addon-00001 production",
		"tip: sum addon-00001 after confirm stage",
	}, c.jobs["task: sum addon-00001 after confirm stage"].needs())

	assert.Equal(t, []string{"confirm: addon-00000 production"},
		c.confirmJobsBefore("task: close after confirm addon-00000 production"))

	// The first status of a target counts, and the deploy's own job has left a failed one.
	valueOf := func(name, flag string) string {
		args := arguments(t, c.jobs[name])

		return args[slices.Index(args, flag)+1]
	}
	assert.Regexp(t, "^"+valueOf("confirm: addon-00001 stage", "--job")+",",
		valueOf("task: close after confirm addon-00001 stage", "--after"))
}

func TestEachConfirmationResumesEachTaskAtAnyWidth(t *testing.T) {
	for _, maxJobs := range []string{"21", "40", "100", "200", "400"} {
		c := generate(t, affected.Release, nil, fleetWith(t, 12, tasksAfterDeploys+"pipeline: {maxJobs: "+maxJobs+"}"))

		resumed := map[string][]string{}
		for _, j := range c.Jobs {
			confirmJobs := c.confirmJobsBefore(j.Name)
			if len(confirmJobs) == 0 || j.Guards != nil {
				continue
			}

			require.Len(t, confirmJobs, 1, "%s would wait for a job that nobody starts", j.Name)
			assert.Empty(t, c.jobs[j.Name].When, j.Name)
			for _, target := range j.Targets {
				resumed[confirmJobs[0]] = append(resumed[confirmJobs[0]], string(target.ID))
			}
		}

		isConfirmJob := func(j *pipeline.Job) bool { return strings.HasPrefix(j.Name, "confirm: ") }
		require.True(t, slices.ContainsFunc(c.Jobs, isConfirmJob))

		for _, j := range c.Jobs {
			if !isConfirmJob(j) {
				continue
			}
			for _, deploy := range j.Targets {
				want := []string{"task/tell/" + deploy.Addon + "/" + deploy.Environment, "task/sum/" + deploy.Addon, "task/close"}
				assert.Subset(t, resumed[j.Name], want, "%s of %s jobs", j.Name, maxJobs)
			}
		}
	}
}

func TestAManualJobNeedsOnlyTheArtifactsThatItReads(t *testing.T) {
	base := demoWithShards(t, "")
	head := base.Without("addons/ember").With(repotest.Files{".scoper.yaml": stageAndProduction(3)})
	withoutArtifacts := &[]any{map[string]any{"job": "scoper-report", "artifacts": false}}

	c := generate(t, affected.Release, base, head)

	assert.Equal(t, withoutArtifacts, c.jobs["remove: ember stage"].Needs)
	assert.Equal(t, withoutArtifacts, c.jobs["deploy: atlas production"].Needs, "no check precedes a new shard's deploy")

	c = generate(t, affected.Release, nil, head)

	assert.Equal(t, &[]any{"scoper-report"}, c.jobs["deploy: atlas production"].Needs)
}

func TestAJobThatLacksItsVariableNamesTheSetting(t *testing.T) {
	base := fleetWith(t, 30, "pipeline: {maxJobs: 12}")
	removed := repotest.Files{".scoper.yaml": base[".scoper.yaml"]}

	jobs := []job{
		generate(t, affected.Release, nil, base).jobs["confirm: 30 addons stage"],
		generate(t, affected.Release, base, removed).jobs["remove: 30 addons stage"],
	}

	for _, j := range jobs {
		shell := exec.Command("sh", "-ec", "scoper() { echo started; }\n"+strings.Join(j.Script, "\n"))
		shell.Env = []string{}
		out, err := shell.CombinedOutput()

		require.Error(t, err)
		assert.NotContains(t, string(out), "started")
		assert.Contains(t, string(out), "Settings > CI/CD > Variables > Minimum role to use pipeline variables")
	}
}

func TestOfflineNoJobWaitsForAShard(t *testing.T) {
	base := demoWithShards(t, "")
	head := demoWithShards(t, atlasMigration+tasksAfterDeploys).Without("addons/ember")
	head[".gitlab-ci.yml"] += "# all\n"

	for _, purpose := range []affected.Purpose{affected.Release, affected.Schedule} {
		plan := makePlan(t, purpose, base, head)
		plan.Offline = true

		c := layOut(t, plan)

		require.Contains(t, c.jobs, "check: atlas")
		assert.NotContains(t, c.jobs["index: cedar"].Script[0], "--apply", "publishing would fail")
		for _, j := range c.Jobs {
			assert.False(t, j.Late, j.Name)
			assert.NotRegexp(t, `^(status|migrate):|task: tell .* production`, j.Name)

			if strings.HasPrefix(j.Name, "deploy") {
				assert.Equal(t, "access", c.jobs[j.Name].Environment.Action, "it would pass for a deployment")
			}
		}
	}
}

func TestNoCommandHoldsAControlCharacter(t *testing.T) {
	files := hostileFleet(t, "environments: {stage: {"+shards(1)+"}}\n"+tasksAfterDeploys+"pipeline: {maxJobs: 500}")

	c := generate(t, affected.Release, nil, files)

	for name, j := range c.jobs {
		assert.NotRegexp(t, `[\x00-\x09\x0b-\x1f]`, name+strings.Join(j.Script, ""))
	}

	text, err := c.YAML()
	require.NoError(t, err)
	assert.NotContains(t, string(text), "!!binary")
	assert.Contains(t, string(text), "value: ':name'", "Ruby would read a symbol")
}
