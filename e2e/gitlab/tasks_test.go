//go:build e2e

package gitlab

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// Each script fails unless it is given what it has asked for.
const tasksWithOwnImage = `
tasks:
  - name: read
    image: tools
    scope: environment
    inputs: [tools]
    data: [metadata]
    script: ['grep redhat-ember-extra "$SCOPER_DATA_FILE"']
  - name: sum
    image: tools
    scope: repository
    inputs: [tools]
    data: [affected]
    script:
      - 'echo "only $(cat "$SCOPER_AFFECTED_FILE") changed" > "$SCOPER_SKIP_FILE"; exit 0'
  - name: clean
    image: tools
    scope: environment
    event: removal
    when: both
    script: ['test "$SCOPER_ADDON_ID $SCOPER_ENVIRONMENT" = "beacon stage"']
`

func TestTasksWithTheirOwnImageGetWhatTheyAskFor(t *testing.T) {
	p := newProject(t, "")
	configured := p.files.With(repotest.Files{".scoper.yaml": p.files[".scoper.yaml"] + tasksWithOwnImage})
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{})
	base := p.commit(configured)
	p.commit(addEmberNamespace(t, configured).Without("addons/beacon"))

	result := p.runMergeRequest(iid, base)

	result.requireJobs(t, map[string]string{
		"check: ember":                "success",
		"check: unique-stage":         "success",
		"prepare: read ember stage":   "success",
		"task: read ember stage":      "success",
		"prepare: sum":                "success",
		"task: sum":                   "success",
		"prepare: clean beacon stage": "success",
		"task: clean beacon stage":    "success",
	})
	assert.Contains(t, p.comment(iid), "only ember changed")
}
