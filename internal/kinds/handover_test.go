package kinds_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/affected"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/repotest"
)

// The addons of the tests. A cluster of the first sleeps.
const (
	sleepy = "addon-00000"
	lively = "addon-00001"

	sleepyDeploy = "deploy/" + sleepy + "/stage/a"
)

// tasksAfterDeploys has a task of each shape. Each leaves a file with its name and addon.
const tasksAfterDeploys = `
tasks:
  - {name: plain, when: default-branch, after: [deploy], script: &mark ['touch "$WORLD/$SCOPER_TASK $SCOPER_ADDON"']}
  - {name: own, when: default-branch, after: [deploy], image: x, script: *mark}
  - {name: anywhere, after: [task/own], image: x, script: *mark}
  - {name: last, when: default-branch, after: [task/anywhere], script: *mark}
  - {name: whole, when: default-branch, scope: repository, inputs: [addons], after: [deploy], script: *mark}
`

const twoWaves = "shards: [{name: a}, {name: b, wave: 2}]"

// tasksOf returns the files that an addon's tasks leave.
func tasksOf(addon string) []string {
	return []string{"anywhere " + addon, "last " + addon, "own " + addon, "plain " + addon}
}

// restOfTheTasks are those that the sleeping cluster holds back.
var restOfTheTasks = append(tasksOf(sleepy), "whole ")

// newRelease returns a branch whose last push has selected every deploy and task, and nothing else.
func newRelease(t *testing.T, stage, moreConfig string) *mainBranch {
	b := newMainBranch(t, repotest.Fleet(t, 2, "stage"))
	b.push(b.files.With(repotest.Files{".scoper.yaml": "environments: {stage: {" + stage + "}}" + tasksAfterDeploys + moreConfig}))
	b.env["ASLEEP"] = sleepyDeploy

	return b
}

// wake ends the sleep, and pushes a commit that affects nothing.
func (b *mainBranch) wake() {
	b.env["ASLEEP"] = ""
	b.pushNothing()
}

func (b *mainBranch) pushNothing() {
	b.push(b.files.With(repotest.Files{"README.md": fmt.Sprint(b.nextID())}))
}

func (p *playedPipeline) savedPlan() affected.Plan {
	var plan affected.Plan
	require.NoError(p.t, json.Unmarshal([]byte(p.file(artifact.PlanJob, artifact.PlanFile)), &plan))
	require.Empty(p.t, plan.Fallback)

	return plan
}

func (p *playedPipeline) selected() []string {
	var ids []string
	for _, s := range p.savedPlan().Targets {
		ids = append(ids, string(s.ID))
	}

	return ids
}

func TestWorkUnderWayReleasesNoTask(t *testing.T) {
	for name, config := range map[string]string{"unpacked": "", "packed": "pipeline: {maxJobs: 18}"} {
		t.Run(name, func(t *testing.T) {
			b := newRelease(t, twoWaves, config)

			first := b.run()

			require.Equal(t, name == "packed", slices.Contains(first.order, "task: own "+sleepy+" to "+lively))
			assert.Equal(t, "success", first.status())
			assert.Equal(t, tasksOf(lively), b.tasksRun())

			comment := first.file(artifact.ReportJob, artifact.ReportFile)
			assert.Contains(t, comment, "### 🔄 scoper, after the merge: 1 of 13 targets under way")
			assert.Contains(t, comment, "🔄 1 under way · 🕒 5 held back by work under way · ✅ 7 passed")
			assert.Contains(t, comment, "under way: a cluster sleeps")
			assert.Contains(t, comment, "held back by `"+sleepyDeploy+"`, which is under way")

			b.wake()
			second := b.run()

			assert.Regexp(t, `not counted: #\d+ left \S+ under way or held back`, second.savedPlan().Why)
			assert.Contains(t, second.selected(), sleepyDeploy)
			assert.Equal(t, restOfTheTasks, b.tasksRun())

			b.pushNothing()
			assert.Empty(t, b.plan().selected())
		})
	}
}

func TestWorkUnderWayHoldsBackAPreflight(t *testing.T) {
	b := newRelease(t, "shards: [{name: a}]", "migrations: [{addon: "+sleepy+", environment: stage}]")
	const steps = "migrate/" + sleepy + "/stage/a/"

	first := b.run()

	assert.Equal(t, "success", first.status())
	assert.Contains(t, first.file(artifact.ReportJob, steps+"0-preflight/result.json"), `"status": "held"`)
	assert.NotContains(t, first.file(artifact.ReportJob, artifact.ReportFile), "Start the job")

	b.wake()
	assert.Subset(t, b.plan().selected(), []string{sleepyDeploy, steps + "0-preflight", steps + "rollback"})
}

func TestAConfirmedDeployThatIsUnderWayReleasesNoTask(t *testing.T) {
	b := newRelease(t, twoWaves, "")
	b.env["DESTRUCTIVE"] = sleepyDeploy
	first := b.run()
	require.Equal(t, tasksOf(lively), b.tasksRun())

	first.play("confirm: " + sleepy + " stage")

	for _, name := range first.order {
		if strings.Contains(name, "after confirm") && strings.Contains(name, sleepy) {
			assert.Equal(t, "success", first.ended[name].Status, name)
		}
	}
	assert.Empty(t, b.tasksRun())

	b.env["DESTRUCTIVE"] = ""
	b.wake()
	b.run()

	assert.Equal(t, restOfTheTasks, b.tasksRun())
}

func TestAManualDeployIsFollowedAfterNewerPipelines(t *testing.T) {
	const manualJob = "deploy: " + sleepy + " stage"

	b := newRelease(t, "manual: true, "+twoWaves, "")
	first := b.run()

	for range 2 {
		b.pushNothing()
		require.Empty(t, b.run().selected())
	}

	first.play("deploy: " + lively + " stage")
	first.play(manualJob)

	assert.Equal(t, "success", first.status())
	assert.Equal(t, tasksOf(lively), b.tasksRun())
	assert.Contains(t, first.file(manualJob, artifact.ReportFile), "🔄 1 under way · 🕒 5 held back by work under way")

	// A retry finishes the deploy, and GitLab repeats none of the jobs after it.
	b.wake()
	first.play(manualJob)
	require.Empty(t, b.tasksRun())

	next := b.run()
	next.play(manualJob)
	next.play("deploy: " + lively + " stage")

	assert.Subset(t, b.tasksRun(), restOfTheTasks)

	b.pushNothing()
	last := b.plan()
	assert.Empty(t, last.selected())
	assert.NotContains(t, last.file(artifact.PlanJob, artifact.PlanFile), "watched")
}

func TestWithoutItsRecordAGreenPipelineProvesNoDeploy(t *testing.T) {
	b := newRelease(t, twoWaves, "")
	first := b.run()
	b.tasksRun()

	delete(first.ended, artifact.ReportJob)
	first.publish()
	b.wake()
	second := b.run()

	assert.ElementsMatch(t, first.selected(), second.selected())
	assert.Subset(t, b.tasksRun(), restOfTheTasks)
	assert.Contains(t, second.file(artifact.ReportJob, artifact.ReportFile), "13 targets passed")

	b.pushNothing()
	assert.Empty(t, b.plan().selected())
}

func TestWorkThatNoChangeSelectedIsTakenUpAgain(t *testing.T) {
	t.Run("green", func(t *testing.T) { testForcedWorkIsTakenUpAgain(t, "", restOfTheTasks) })

	// The failure blocks the task for the whole repository.
	t.Run("red", func(t *testing.T) { testForcedWorkIsTakenUpAgain(t, "deploy/"+lively+"/stage/a", tasksOf(sleepy)) })
}

func testForcedWorkIsTakenUpAgain(t *testing.T, failingDeploy string, wantTasks []string) {
	b := newRelease(t, twoWaves, "")
	b.wake()
	b.run()
	b.tasksRun()

	// The checks are selected too, and must contact no registry.
	b.env["ASLEEP"] = sleepyDeploy
	b.env["DESTRUCTIVE"] = failingDeploy
	b.env["SCOPER_ADDONS"] = sleepy
	if failingDeploy != "" {
		b.env["SCOPER_ADDONS"] += "," + lively
	}

	forced := b.plan()
	for name, spec := range forced.specs {
		if strings.HasPrefix(name, "check: ") {
			spec.Script[0] += " --offline"
		}
	}
	forced.advance()
	require.Equal(t, failingDeploy == "", forced.status() == "success")
	require.Empty(t, b.tasksRun())

	delete(b.env, "SCOPER_ADDONS")
	b.wake()
	next := b.run()

	assert.Contains(t, next.selected(), sleepyDeploy)
	assert.Equal(t, wantTasks, b.tasksRun())
}

func TestAPackedManualDeployIsFollowedUntilEveryAddonIsPlayed(t *testing.T) {
	b := newRelease(t, "manual: true, "+twoWaves, "pipeline: {maxJobs: 17}")
	first := b.run()

	i := slices.IndexFunc(first.order, func(name string) bool { return strings.HasPrefix(name, "deploy: ") })
	playFor := func(addon string) {
		spec := first.specs[first.order[i]]
		require.Contains(t, spec.Script[0], "SCOPER_ADDONS")

		spec.Variables = map[string]variable{"SCOPER_ADDONS": {Value: addon}}
		first.execute(first.order[i], spec)
		first.publish()
	}

	playFor(lively)
	b.pushNothing()
	require.Empty(t, b.run().selected())

	playFor(sleepy)
	b.wake()
	assert.Contains(t, b.plan().selected(), sleepyDeploy)
}
