package pipeline_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/run"
	"scoper/internal/testutil/repotest"
)

func TestAScheduleLooksAtAnOCMWithoutShards(t *testing.T) {
	const settings = "environments: {stage: {ocm: {url: 'https://ocm.example.com'}}}"

	schedule := generate(t, affected.Schedule, nil, repotest.Demo(t).With(repotest.Files{".scoper.yaml": settings}))

	assert.Contains(t, schedule.jobs["status: stage"].Script[0], "scoper status")
	assert.NotContains(t, schedule.jobs, "publish: ember stage")
}

func TestOnlyAReleaseApplies(t *testing.T) {
	base := demoWithShards(t, "")
	head := base.Edited(t, ember, "name: Ember", "name: Embers")

	review := generate(t, affected.Review, base, head)
	assert.Equal(t, []string{"check: ember", "check: unique-stage", "scoper-report"}, review.jobNames())
	assert.NotContains(t, review.jobs["check: ember"].Script[0], "--apply")

	schedule := generate(t, affected.Schedule, base, head)
	assert.Contains(t, schedule.jobs["status: stage"].Script[0], "scoper status --refresh")

	release := generate(t, affected.Release, base, head)
	release.requireAllWorkPerformed(t)

	secondWave := release.jobs["deploy: ember stage hive-1"]
	wantNeeds := []string{"check: ember", "check: unique-stage", "deploy: ember stage hive-0"}
	assert.Equal(t, wantNeeds, secondWave.needs())
	assert.Empty(t, secondWave.When)
	assert.Equal(t, "stage/hive-1/ember", secondWave.Environment.Name)

	wantArguments := []string{
		"run", "--head", "HEAD", "--job", "6", "--apply", "--after", "1,2",
		"--confirm", "ember", "--confirm", "",
		"deploy/ember/stage/hive-0", "deploy/ember/stage/hive-1",
	}
	assert.Equal(t, wantArguments, arguments(t, release.jobs["confirm: ember stage"]))
}

func TestACancelledJobUpdatesTheComment(t *testing.T) {
	c := generate(t, affected.Review, nil, repotest.Demo(t))
	argumentsAfter := func(status string) []string {
		script := "SCOPER_ORIGIN='{ }' CI_JOB_STATUS=" + status + "\n" + c.defaults.AfterScript[0]

		return arguments(t, job{Script: []string{script}})
	}

	assert.Equal(t, []string{"report", "--final", "--head", "HEAD", "--origin", "{ }"}, argumentsAfter("canceled"))
	assert.Equal(t, []string{""}, argumentsAfter("failed"))
}

func TestAFailureHoldsBackLittleElse(t *testing.T) {
	files := demoWithShards(t, "tasks: [{name: publish, when: default-branch, script: [x]}]")

	c := generate(t, affected.Release, nil, files)

	assert.NotContains(t, c.jobs["deploy: ember stage hive-0"].needs(), "check: unique-production")
	assert.Equal(t, "always", c.jobs["check: delta"].When,
		"a failing index would hide the check's findings")
	assert.Equal(t, "task/publish/ember", c.jobs["task: publish ember"].Environment.Name,
		"an older pipeline could undo a newer one")
}

func TestNothingAffectedStillGivesAJob(t *testing.T) {
	files := demoWithShards(t, "")

	c := generate(t, affected.Release, files, files)

	assert.Equal(t, []string{"scoper-report"}, c.jobNames())
}

func TestManualEnvironmentsAndMigrations(t *testing.T) {
	files := demoWithShards(t, "migrations: [{addon: ember, environment: stage}]\n"+
		"tasks: [{name: tell, scope: environment, after: [deploy], script: [x]}]")

	c := generate(t, affected.Release, nil, files)

	c.requireAllWorkPerformed(t)
	assert.Equal(t, "manual", c.jobs["deploy: atlas production"].When)

	task := c.jobs["task: tell atlas production"]
	assert.Equal(t, []string{"scoper-report", "deploy: atlas production"}, task.needs())
	assert.Contains(t, task.Script[0], "--after", "a manual job that fails lets the next one start")

	steps := []struct {
		name  string
		when  string
		needs string
	}{
		{name: "0-preflight", needs: "deploy: ember stage hive-1"},
		{name: "1-upsert", when: "manual", needs: "migrate: ember stage hive-1 0-preflight"},
		{name: "2-release", needs: "migrate: ember stage hive-1 1-upsert"},
		{name: "finalize", when: "manual", needs: "migrate: ember stage hive-1 4-verify"},
		{name: "rollback", when: "manual"},
	}
	for _, step := range steps {
		j := c.jobs["migrate: ember stage hive-1 "+step.name]

		assert.Equal(t, step.when, j.When, step.name)
		assert.Equal(t, step.needs, strings.Join(j.needs(), ","), step.name)
		assert.NotNil(t, j.Needs, step.name)
	}
}

func TestRemovalIsOfferedByID(t *testing.T) {
	base := demoWithShards(t, "")
	removalJobs := func(head repotest.Files) []string {
		names := generate(t, affected.Release, base, head).jobNames()

		return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, "remove") })
	}

	deleted := base.Without("addons/ember")
	assert.Equal(t, []string{"remove: ember stage"}, removalJobs(deleted))

	newID := base.Edited(t, ember, "id: ember", "id: flint")
	assert.Equal(t, []string{"remove: ember stage"}, removalJobs(newID))

	renamed := deleted.With(repotest.Files{"addons/flint/metadata/stage/addon.yaml": base[ember]})
	assert.Empty(t, removalJobs(renamed), "a renamed folder keeps its id")

	invalid := base.With(repotest.Files{ember: "oops: ["})
	assert.Empty(t, removalJobs(invalid))
}

func TestOnlyAChangedBundleIsGated(t *testing.T) {
	const csv = "addons/cedar/helper/0.3.0/manifests/helper.clusterserviceversion.yaml"
	base := repotest.Demo(t)
	head := base.
		Edited(t, csv, "An operator", "The operator").
		Edited(t, ".gitlab-ci.yml", "1.0.0", "1.1.0")

	change := generate(t, affected.Review, base, head)
	assert.Contains(t, change.jobs["index: cedar"].Script[0], " --gate bundle/cedar/helper/0.3.0 bundle/")

	everything := generate(t, affected.Review, nil, head)
	assert.Contains(t, everything.jobs["index: cedar"].Script[0], " --gate newest bundle/")
}

func TestUsersAddToJobs(t *testing.T) {
	const config = `pipeline:
  include: [ci/jobs.yml]
  extends: [.all]
  variables: {A: "1", B: "1"}
  jobs: {index: {extends: [.index], tags: [large], variables: {B: "2"}}}`
	files := repotest.Demo(t).With(repotest.Files{"ci/jobs.yml": "", ".scoper.yaml": config})

	c := generate(t, affected.Review, nil, files)

	index := c.jobs["index: cedar"]
	assert.Equal(t, []string{".all", ".index"}, index.Extends)
	assert.Equal(t, []string{"linux", "large"}, index.Tags)
	assert.Equal(t, map[string]any{"A": "1", "B": "2"}, index.Variables)
	assert.Equal(t, []string{".all"}, c.jobs["check: cedar"].Extends)
}

func TestAJobOutlastsEverySoak(t *testing.T) {
	config := "environments: {stage: {manual: true, shards: [{name: a}, {name: b, wave: 2}], " +
		"metrics: {url: 'https://metrics.example'}, health: {soak: 48h}}}"
	files := repotest.Fleet(t, 1, "stage").With(repotest.Files{".scoper.yaml": config})

	c := generate(t, affected.Release, nil, files)

	job := c.JobOf("deploy/addon-00000/stage/b")
	assert.Equal(t, "5820 minutes", c.jobs[job.Name].Timeout, "two soaks, and an hour")
}

func TestAFleetIsPackedByShard(t *testing.T) {
	const addons = 60
	config := stageAndProduction(8) + "migrations:\n"
	for i := range addons {
		config += "- {environment: stage, addon: " + repotest.FleetName(i) + "}\n"
	}
	files := repotest.Fleet(t, addons, "stage", "production").With(repotest.Files{".scoper.yaml": config})

	c := generate(t, affected.Release, nil, files)

	c.requireAllWorkPerformed(t)
	assert.False(t, c.Ranged)

	for _, j := range c.Jobs {
		if !strings.HasPrefix(j.Name, "deploy") || j.Manual {
			continue
		}

		isOnOtherShard := func(target graph.Target) bool { return target.Shard != j.Targets[0].Shard }
		assert.False(t, slices.ContainsFunc(j.Targets, isOnOtherShard), j.Name)
		assert.Equal(t, "always", c.jobs[j.Name].When, "one addon's failure would hold back the others")
		assert.Contains(t, c.jobs[j.Name].Script[0], "--after")
	}

	for _, name := range []string{"confirm: 60 addons stage", "migrate: 60 addons stage hive-3 rollback"} {
		assert.Contains(t, c.jobs[name].Script[0], `"${SCOPER_ADDONS:?`, "one click would do this to every addon")
	}

	migration := c.jobs["migrate: 60 addons stage hive-3 1-upsert to 4-verify"]
	assert.Equal(t, "360 minutes", migration.Timeout, "four rounds of four steps")
	assert.Len(t, c.JobOf("migrate/addon-00007/stage/hive-3/3-adopt").Targets, 4*addons)
}

func TestIDsGiveWayToRanges(t *testing.T) {
	config := "environments: {stage: {" + shards(16) + "}}"
	files := repotest.Fleet(t, 1200, "stage").With(repotest.Files{".scoper.yaml": config})

	c := generate(t, affected.Release, nil, files)

	require.True(t, c.Ranged)
	c.requireAllWorkPerformed(t)
}

func TestALongListOfAffectedAddonsGivesWayToAll(t *testing.T) {
	config := "environments: {stage: {" + shards(16) + "}}\ntasks: [{name: t, scope: repository, data: [affected], script: [x]}]"

	files := repotest.Files{".scoper.yaml": config}
	for name, content := range repotest.Fleet(t, 240, "stage") {
		files[strings.Replace(name, "addons/", "addons/"+strings.Repeat("long", 55), 1)] = content
	}

	c := generate(t, affected.Release, nil, files)

	require.True(t, c.Ranged)
	assert.NotContains(t, c.jobs[c.JobOf("task/t").Name].Script[0], "--affected")
}

func TestNamesStayText(t *testing.T) {
	files := hostileFleet(t, "environments: {stage: {"+shards(1)+"}}\ntasks: [{name: t, script: [x]}]")

	c := generate(t, affected.Release, nil, files)

	c.requireAllWorkPerformed(t)
}

func TestAPackedTaskWithItsOwnImageGoesOnAfterAFailure(t *testing.T) {
	const config = `pipeline: {maxJobs: 3}
tasks:
  - name: t
    image: alpine
    script:
      - 'printf %s "$SCOPER_ADDON" >"$SCOPER_OUT/name"'
      - 'test "$SCOPER_ADDON" != "a b" && true'
      - 'true'`
	c := generate(t, affected.Review, nil, hostileFleet(t, config))
	j := c.jobs[c.JobOf("task/t/a b").Name]
	require.Equal(t, map[string]any{"name": "alpine", "entrypoint": []any{""}}, j.Image)

	script := j.Variables["SCOPER_SCRIPT"].(map[string]any)["value"].(string)
	shell := exec.Command("sh", "-ec", strings.Join(j.Script, "\n"))
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "CI_COMMIT_SHA=c", "SCOPER_TASK=t", "SCOPER_SCRIPT="+script)
	require.Error(t, shell.Run())

	out := filepath.Join(shell.Dir, "scoper-out")
	for _, name := range hostileNames {
		id := graph.NewID("task/t", name)
		want := run.Passed
		if name == "a b" {
			want = run.Failed
		}

		results, err := run.ReadResults(out, "c", []graph.ID{id})
		require.NoError(t, err)
		assert.Equal(t, want, results[id].Status, name)

		seen, err := os.ReadFile(filepath.Join(out, string(id), "name"))
		require.NoError(t, err)
		assert.Equal(t, name, string(seen))
	}
	assert.NoFileExists(t, filepath.Join(shell.Dir, "x"))
}
