//go:build e2e

package gitlab

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/repotest"
)

// mockShards is a scoper whose deploy jobs reach no shard. They run offline, and what they
// leave is then rewritten to the status in the file $SHARD_STATUS.
const mockShards = `#!/bin/sh
case "$1 $*" in
"run "*" deploy/"*)
  "$SCOPER_BIN" "$@" --offline || exit
  sed -i -e "s/\"skipped\"/\"$(cat "$SHARD_STATUS")\"/" -e '/"offline": true/d' \
    -e 's/"notDone": .*"/"underWay": "a cluster sleeps"/' scoper-out/deploy/*/*/*/result.json scoper-out/jobs/*/statuses.json ;;
*) exec "$SCOPER_BIN" "$@" ;;
esac
`

const tasksAfterADeploy = `environments: {stage: {shards: [{name: a}, {name: b, wave: 2}]}}
tasks:
  - {name: plain, when: default-branch, after: [deploy], script: ['touch "$FLEET/plain"']}
  - {name: own, when: default-branch, after: [deploy], image: other, script: ['touch "$FLEET/own"']}
  - {name: last, when: default-branch, after: [task/own], script: ['touch "$FLEET/last"']}
`

// useMockShards puts mockShards on the jobs' path. It returns what sets the deploys' status.
func (p *project) useMockShards() func(status string) {
	dir := p.t.TempDir()
	statusFile := filepath.Join(dir, "status")
	require.NoError(p.t, os.WriteFile(filepath.Join(dir, "scoper"), []byte(mockShards), 0o755))

	p.env = append(p.env,
		"PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"),
		"SCOPER_BIN="+requireEnv(p.t, "SCOPER_BIN"),
		"SHARD_STATUS="+statusFile,
	)

	return func(status string) { require.NoError(p.t, os.WriteFile(statusFile, []byte(status), 0o644)) }
}

func TestADeployUnderWayHoldsItsTasksBackUntilTheNextPipeline(t *testing.T) {
	p := newProject(t, tasksAfterADeploy)
	fleet := t.TempDir()
	p.env = append(p.env, "FLEET="+fleet)
	setDeployStatus := p.useMockShards()

	// gitlab-ci-local runs no pipeline in which a job needs a manual one that nobody starts.
	p.started = []string{"confirm: ember stage"}

	afterTheChecks := map[string]string{
		"deploy: ember stage a": "success",
		"deploy: ember stage b": "success",
		"task: plain ember":     "success",
		"tip: own ember":        "success",
		"task: own ember":       "success",
		"task: last ember":      "success",

		"confirm: ember stage":                  "success",
		"task: plain ember after confirm stage": "success",
		"tip: own ember after confirm stage":    "success",
		"task: own ember after confirm stage":   "success",
		"task: last ember after confirm stage":  "success",
	}

	setDeployStatus("under-way")
	changed := addEmberNamespace(t, p.files)
	iid, result := p.merge(changed)

	assert.Subset(t, result.statuses, afterTheChecks, result.log)
	assert.Empty(t, repotest.Read(t, fleet))
	assert.Contains(t, p.comment(iid), "🔄 2 under way · 🕒 3 held back by work under way")

	setDeployStatus("passed")
	iid, result = p.merge(changed.With(repotest.Files{"README.md": "More.\n"}))

	result.requireJobs(t, afterTheChecks)
	assert.Len(t, repotest.Read(t, fleet), 3)
	assert.Contains(t, p.comment(iid), "### ✅ scoper, after the merge: 5 targets passed")

	_, result = p.merge(changed.With(repotest.Files{"README.md": "Again.\n"}))

	result.requireJobs(t, nil)
}
