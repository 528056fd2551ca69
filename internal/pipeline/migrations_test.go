package pipeline_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/affected"
	"scoper/internal/testutil/repotest"
)

func TestMigratingEveryAddonFits(t *testing.T) {
	config := "environments: {stage: {" + shards(8) + "}}\nmigrations: [{addon: '*', environment: stage}]"

	for _, addons := range []int{40, 1000} {
		c := generate(t, affected.Release, nil, repotest.Fleet(t, addons, "stage").With(repotest.Files{".scoper.yaml": config}))

		c.requireAllWorkPerformed(t)
		assert.Zero(t, c.plan.Skipped, "the count agrees with the targets")
		assert.Len(t, c.JobOf("migrate/addon-00007/stage/hive-7/0-preflight").Targets, addons)
	}
}

func TestEveryStepTakesAConfirmation(t *testing.T) {
	c := generate(t, affected.Release, nil, demoWithShards(t, "migrations: [{addon: ember, environment: stage}]"))

	steps := 0
	for name, j := range c.jobs {
		if strings.HasPrefix(name, "migrate: ") {
			steps++
			assert.Contains(t, j.Script[0], ` --confirm "${SCOPER_CONFIRM:-}" `, name)
		}
	}
	assert.Equal(t, 14, steps)

	firstArgumentAfter := func(variables string) string {
		return arguments(t, job{Script: []string{variables + "\n" + c.jobs["migrate: ember stage hive-0 4-verify"].AfterScript[0]}})[0]
	}
	assert.Equal(t, "report", firstArgumentAfter("CI_JOB_STATUS=failed"))
	assert.Equal(t, "report", firstArgumentAfter("CI_JOB_STATUS=success SCOPER_CONFIRM=ember"))
	assert.Empty(t, firstArgumentAfter("CI_JOB_STATUS=success"))
}
