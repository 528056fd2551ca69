package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/graph"
	"scoper/internal/run"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// newReporterOfMigrations returns a job on the default branch, which has just got entries
// in `migrations` for a fleet. No Addon can replace the last addon.
func newReporterOfMigrations(t *testing.T, addons, shards int, entries string) *reporter {
	config := "environments:\n  stage:\n    shards:\n"
	for i := range shards {
		config += fmt.Sprintf("    - {name: s%d}\n", i)
	}

	before := repotest.Fleet(t, addons, "stage").With(repotest.Files{".scoper.yaml": config})
	before["addons/"+repotest.FleetName(addons-1)+"/metadata/stage/addon.yaml"] += "syncsetMigration: step 5 - migration complete\n"
	r := newReporter(t, before, before.With(repotest.Files{".scoper.yaml": config + "migrations: [" + entries + "]"}))

	r.env["CI_MERGE_REQUEST_IID"] = ""
	r.env["CI_COMMIT_BRANCH"] = "main"

	return r
}

func stepOf(addon, shard int, step string) graph.ID {
	return graph.NewID("migrate", repotest.FleetName(addon), "stage", fmt.Sprint("s", shard), step)
}

func TestReportSumsUpAFleetsMigration(t *testing.T) {
	const addons, shards = 40, 8

	r := newReporterOfMigrations(t, addons, shards, "{addon: '*', environment: stage, upTo: verify}")

	var jobs []gitlabtest.Job
	for shard := range shards {
		var results []run.Result

		for addon := range addons {
			result := passing(stepOf(addon, shard, "0-preflight"))
			result.Summary = "ready"
			result.Output = "a diff"

			switch {
			case addon == addons-1:
				result = run.Result{ID: result.ID, Status: run.Skipped, Outcome: graph.Outcome{NotDone: "it cannot be migrated"}}
			case addon < 10:
				result = run.Result{ID: result.ID, Status: run.Failed, Error: fmt.Sprintf("cluster %d of shard %d is old", addon, shard)}
			}
			results = append(results, result)
		}

		name := fmt.Sprintf("migrate: 40 addons stage s%d 0-preflight", shard)
		jobs = append(jobs, r.job(int64(shard+1), name, "failed", results...))
	}

	comment := r.finish(jobs...)

	assert.Less(t, strings.Count(comment, "\n"), 60, comment)
	assert.Contains(t, comment, "of 40 addons on 8 shards")
	assert.Contains(t, comment, "takes 39 addons as far as `4-verify` (`upTo: verify`)")
	assert.Contains(t, comment, "- `addon-00039`: it selects clusters")
	assert.Contains(t, comment, "cluster 5 of shard 0 is old")
	assert.Regexp(t, "Also failed: .*addon-00006.*addon-00009", comment)
	assert.Contains(t, comment, "Start 8 jobs of `migrate/*/stage`")
	assert.Contains(t, comment, "➖ 40 not done", "no step of the last addon waits for a person")
}

func TestReportSaysHowToConfirmAStep(t *testing.T) {
	r := newReporterOfMigrations(t, 2, 1, "{addon: addon-00000, environment: stage}")

	comment := r.finish(r.job(1, "migrate: addon-00000 stage s0 4-verify", "failed", stoppedForConfirmation(stepOf(0, 0, "4-verify"))))

	assert.Contains(t, comment, "run the job [`migrate: addon-00000 stage s0 4-verify`]("+r.jobURL(1)+") again "+
		"with `SCOPER_CONFIRM` set to `addon-00000`. ")
}

func TestReportSaysHowToConfirmAPackedStep(t *testing.T) {
	r := newReporterOfMigrations(t, 40, 1, "{addon: '*', environment: stage}")

	comment := r.finish(r.job(1, "migrate: 40 addons stage s0 1-upsert to 4-verify", "failed",
		stoppedForConfirmation(stepOf(3, 0, "1-upsert")),
		stoppedForConfirmation(stepOf(5, 0, "4-verify")),
	))

	assert.Contains(t, comment, "`SCOPER_CONFIRM` set to `addon-00003,addon-00005` and `SCOPER_ADDONS` set to `addon-00003,addon-00005`")
}
