package kinds_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/run"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/repotest"
)

// taskShapes are the ways in which a pipeline may perform a task: the keys that the task
// gets, and more of the configuration.
var taskShapes = map[string]struct{ keys, config string }{
	"in scoper's image":        {},
	"in its own image":         {keys: "image: x, "},
	"packed, in its own image": {keys: "image: x, ", config: "pipeline: {maxJobs: 7}\n"},
}

// inEveryShape runs a test on a branch that has three addons, and some tasks that each start with "{name".
func inEveryShape(t *testing.T, tasks string, test func(t *testing.T, b *mainBranch)) {
	for name, shape := range taskShapes {
		t.Run(name, func(t *testing.T) {
			config := shape.config + "tasks:\n" + strings.ReplaceAll(tasks, "{name", "{"+shape.keys+"name")
			b := newMainBranch(t, repotest.Fleet(t, 3, "stage").With(repotest.Files{".scoper.yaml": config}))
			b.env["SCOPER_FLAGS"] = "--offline" // for the checks

			test(t, b)
		})
	}
}

func metadataOf(addon string) string { return "addons/" + addon + "/metadata/stage/addon.yaml" }

// withNewHarness changes some addons in a way that selects their checks.
func (b *mainBranch) withNewHarness(addons ...string) repotest.Files {
	files := b.files
	for _, addon := range addons {
		files = files.Edited(b.t, metadataOf(addon), "-tests", "-tests-new")
	}

	return files
}

// left returns a file that a task has left.
func (b *mainBranch) left(name string) string {
	data, err := os.ReadFile(filepath.Join(b.world, name))
	require.NoError(b.t, err)

	return string(data)
}

// resultOf returns a target's result, as it has reached the report.
func (p *playedPipeline) resultOf(id string) run.Result {
	var result run.Result
	require.NoError(p.t, json.Unmarshal([]byte(p.file(artifact.ReportJob, id+"/"+artifact.ResultFile)), &result))

	return result
}

func TestAJobGetsItsTasksData(t *testing.T) {
	const task = `- {name: t, scope: environment, inputs: [tools], data: [metadata, render], script: ['cp "$SCOPER_DATA_FILE" "$WORLD/$SCOPER_ADDON"']}`
	const secret = "eyJmaXJzdCI6MX0="

	inEveryShape(t, task, func(t *testing.T, b *mainBranch) {
		broken := repotest.FleetName(2)
		b.push(b.withNewHarness(sleepy, lively).
			Edited(t, metadataOf(sleepy), "enabled: true", "enabled: true\npullSecret: "+secret).
			Edited(t, metadataOf(broken), "enabled: true", "enabled: maybe"))

		p := b.run()

		assert.Contains(t, b.left(lively), `"testHarness": "quay.io/example/`+lively+`-tests-new"`)
		assert.Contains(t, b.left(sleepy), `"kind": "SelectorSyncSet"`)
		assert.Equal(t, []string{sleepy, lively}, b.tasksRun())
		assert.Equal(t, run.Failed, p.resultOf("task/t/"+broken+"/stage").Status)

		for name, job := range p.ended {
			for file, content := range job.Artifacts {
				if !strings.HasPrefix(file, artifact.Dir+"/render/") {
					assert.NotContains(t, content, secret, "%s of %s", file, name)
				}
			}
		}
	})
}

func TestAJobGetsTheAffectedAddons(t *testing.T) {
	const task = `- {name: t, scope: repository, inputs: [tools], data: [affected], script: ['cp "$SCOPER_AFFECTED_FILE" "$WORLD/list"', '[ -z "$FAIL" ]']}`
	const odd = `it's "$(odd)", -x`

	inEveryShape(t, task, func(t *testing.T, b *mainBranch) {
		b.env["FAIL"] = "yes"
		b.push(b.withNewHarness(sleepy).With(repotest.Files{metadataOf(odd): "id: odd"}))
		require.Equal(t, "failed", b.run().status())
		assert.Equal(t, sleepy+"\n"+odd+"\n", b.left("list"))

		// The first addon's own targets have passed, but the task has yet to deal with it.
		b.env["FAIL"] = ""
		b.push(b.withNewHarness(lively).Without("addons/" + odd))
		second := b.run()

		assert.NotContains(t, second.selected(), "check/"+sleepy+"/stage")
		assert.Equal(t, sleepy+"\n"+lively+"\n", b.left("list"))
		assert.Equal(t, run.Passed, second.resultOf("task/t").Status)
	})
}

func TestAJobReportsASkip(t *testing.T) {
	const task = `- {name: t, script: ['if [ "$SCOPER_ADDON" = ` + sleepy + ` ]; then printf ''no "a\\\\b"\there\r\nmore'' > "$SCOPER_SKIP_FILE"; exit 0; fi']}`

	inEveryShape(t, task, func(t *testing.T, b *mainBranch) {
		b.push(b.withNewHarness(sleepy, lively))

		p := b.run()

		skipped := p.resultOf("task/t/" + sleepy)
		assert.Equal(t, run.Skipped, skipped.Status)
		assert.Equal(t, []string{"no", `"a\\b"`, "here"}, strings.Fields(skipped.NotDone))
		assert.Equal(t, run.Passed, p.resultOf("task/t/"+lively).Status)
		assert.Equal(t, "success", p.status())
	})
}

func TestAProgramThatAJobCallsReportsASkip(t *testing.T) {
	inEveryShape(t, `- {name: t, script: [sh tools/test]}`, func(t *testing.T, b *mainBranch) {
		b.push(b.withNewHarness(sleepy).With(repotest.Files{"tools/test": `touch "$SCOPER_SKIP_FILE"`}))

		result := b.run().resultOf("task/t/" + sleepy)

		assert.Equal(t, run.Skipped, result.Status)
		assert.Equal(t, "the script had nothing to do", result.NotDone)
	})
}

func TestAJobRunsForARemovedAddonUntilItHasPassed(t *testing.T) {
	const task = `- {name: t, event: removal, scope: environment, script: ['[ -z "$FAIL" ]', 'touch "$WORLD/$SCOPER_ADDON $SCOPER_ADDON_ID $SCOPER_ENVIRONMENT"']}`

	inEveryShape(t, task, func(t *testing.T, b *mainBranch) {
		b.env["FAIL"] = "yes"
		b.push(b.files.Without("addons/"+sleepy).Edited(t, metadataOf(lively), "id: "+lively, "id: other"))
		require.Equal(t, "failed", b.run().status())

		b.env["FAIL"] = ""
		b.push(b.files.Without("addons/" + lively))
		p := b.run()

		assert.Equal(t, "success", p.status())
		assert.Equal(t, []string{sleepy + " " + sleepy + " stage", lively + " " + lively + " stage", lively + " other stage"}, b.tasksRun())
		assert.Equal(t, run.Passed, p.resultOf("task/t/"+lively+"/stage/other").Status)

		b.pushNothing()
		assert.False(t, slices.ContainsFunc(b.plan().selected(), func(id string) bool { return strings.HasPrefix(id, "task/") }))
	})
}
