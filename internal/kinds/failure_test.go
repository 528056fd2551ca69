package kinds_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/fleet/rollout"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/output/explain"
	"scoper/internal/run"
	"scoper/internal/testutil/bundlestest"
)

// refused returns what a job on a shard does that stops for a reason.
func refused(reason rollout.Reason) (graph.Outcome, error) {
	refusal := rollout.Refuse(reason, "it deletes")

	return graph.Outcome{Output: "-a line\n", Details: map[string]any{"refusal": refusal}}, refusal
}

func TestARefusedDeploysLogNamesTheJobToPlay(t *testing.T) {
	for name, config := range map[string]string{"unpacked": "", "packed": "pipeline: {maxJobs: 18}"} {
		t.Run(name, func(t *testing.T) {
			b := newRelease(t, twoWaves, config)
			b.env["DESTRUCTIVE"] = sleepyDeploy

			p := b.run()

			require.NotEmpty(t, p.failedLogs)
			_, ending, _ := strings.Cut(p.failedLogs[0], "\nFailed:  "+sleepyDeploy+"\n")
			require.Regexp(t, "^Cause:   NeedsConfirmation: it deletes\nNext:    .*SCOPER_ADDONS set to "+sleepy+".\n$", ending)

			names := regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(ending, -1)
			if name == "packed" {
				assert.Contains(t, p.order, strings.Replace(names[1][1], "N", "2", 1))
			} else {
				assert.Contains(t, p.order, names[0][1])
			}
		})
	}
}

func TestARefusedStepSaysWhatToDo(t *testing.T) {
	files := bundlestest.Files{
		".scoper.yaml":                         "environments: {stage: {shards: [{name: a}]}}\nmigrations: [{addon: oak, environment: stage}]",
		"addons/oak/metadata/stage/addon.yaml": "id: oak",
	}
	tree, err := load.Open(t.Context(), files.Snapshot(t), "", kinds.All())
	require.NoError(t, err)
	targets, err := tree.Named([]string{"migrate/oak/stage/a/rollback"})
	require.NoError(t, err)

	explained := func(reason rollout.Reason, inPipeline bool) explain.Failure {
		outcome, refusal := refused(reason)
		result := run.NewResult(targets[0], run.Failed)
		result.Outcome = outcome
		result.Error = refusal.Error()

		place := explain.Run{InPipeline: inPipeline, Command: func(args ...string) string { return strings.Join(args, " ") }}

		return place.Failures(targets, []run.Result{result})[0]
	}

	assert.Contains(t, explained(rollout.GateClosed, true).Next, "Wake, unpause or repair the named clusters")
	assert.Contains(t, explained(rollout.NeedsConfirmation, true).Next, "run this job again with the variable SCOPER_CONFIRM set to oak.")
	assert.Equal(t, "run migrate/oak/stage/a/rollback --apply --confirm oak", explained(rollout.NeedsConfirmation, false).Command)
}
