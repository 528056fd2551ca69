//go:build e2e

package gitlab

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// The files of the demo repository that the tests change.
const (
	emberMetadata  = "addons/ember/metadata/stage/addon.yaml"
	beaconMetadata = "addons/beacon/metadata/stage/addon.yaml"
	cedarCSV       = "addons/cedar/main/1.1.0/manifests/cedar.clusterserviceversion.yaml"
)

// addEmberNamespace makes a valid change to the addon ember.
func addEmberNamespace(t *testing.T, files repotest.Files) repotest.Files {
	return files.Edited(t, emberMetadata, "namespaces:\n", "namespaces:\n  - redhat-ember-extra\n")
}

// breakBeaconIcon makes a change that fails the check of the addon beacon.
func breakBeaconIcon(t *testing.T, files repotest.Files) repotest.Files {
	return files.Edited(t, beaconMetadata, "icon: iVBORw0K", "icon: AAAAAAAA")
}

func TestAMergeRequestFailsAndIsFixed(t *testing.T) {
	p := newProject(t, "")
	base := p.head
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{})
	for range 7 {
		p.AddNote(iid, gitlabtest.BotID+1, "An earlier remark.")
	}
	valid := addEmberNamespace(t, p.files).Edited(t, cedarCSV, "displayName: ", "displayName: New ")

	// The first push breaks one of three addons, and meets GitLab's rate limit.
	p.commit(breakBeaconIcon(t, valid))
	p.Inject(gitlabtest.Fault{Method: http.MethodPost, Status: http.StatusTooManyRequests})
	result := p.runMergeRequest(iid, base)

	result.requireJobs(t, map[string]string{
		"check: beacon": "failed",
		"check: ember":  "success",
		"index: cedar":  "success",
	})
	comment := p.comment(iid)
	assert.Regexp(t, `### ❌ scoper: 1 of \d targets failed`, comment)
	assert.Regexp(t, "\\| `beacon` \\| ❌ \\[stage\\]\\(http://.*/-/jobs/\\d+\\)", comment)
	assert.Contains(t, comment, "/-/blob/"+p.head+"/"+beaconMetadata+"#L")

	artifacts := slices.Collect(maps.Values(p.artifacts("check: beacon")))
	reports := strings.Join(artifacts, "")
	assert.Contains(t, reports, "<failure", "JUnit")
	assert.Contains(t, reports, `"fingerprint"`, "Code Quality")

	// The second push takes the broken change back.
	p.commit(valid)
	result = p.runMergeRequest(iid, base)

	result.requireJobs(t, map[string]string{
		"check: ember": "success",
		"index: cedar": "success",
	})
	comment = p.comment(iid)
	assert.Regexp(t, `### ✅ scoper: \d targets passed`, comment)
	assert.NotContains(t, comment, "beacon")
	assert.Contains(t, comment, "name: redhat-ember-extra")
}

func TestAChangeToTheReadmeRunsNothing(t *testing.T) {
	p := newProject(t, "")
	base := p.head
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{})
	p.commit(p.files.With(repotest.Files{"README.md": "More.\n"}))

	result := p.runMergeRequest(iid, base)

	result.requireJobs(t, nil)
	assert.Contains(t, p.comment(iid), "nothing is affected")
}

func TestTheTemplatesInputsReachTheChild(t *testing.T) {
	const inputs = "image: scoper:2\n" +
		"      tags: [docker, big disk]\n" +
		"      args: --offline\n"
	p := newProject(t, "")
	configured := p.files.Edited(t, ".gitlab-ci.yml", "image: scoper\n", inputs)
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{})
	base := p.commit(configured)
	p.commit(addEmberNamespace(t, configured))

	result := p.runMergeRequest(iid, base)

	result.requireJobs(t, map[string]string{"check: ember": "success"})
	child := p.artifacts("scoper-plan")["scoper-child.yml"]
	assert.Contains(t, child, "image: scoper:2")
	assert.Contains(t, child, "tags: [docker, big disk, linux]")
	assert.Contains(t, p.comment(iid), "`--offline` is given")
}

func TestAnInvalidConfigurationIsReported(t *testing.T) {
	p := newProject(t, "")
	base := p.head
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{})
	p.commit(p.files.Edited(t, ".scoper.yaml", "addonsDir:", "adonsDir:"))

	result := p.runMergeRequest(iid, base)

	require.Equal(t, map[string]string{"scoper-plan": "failed"}, result.statuses, result.log)
	assert.Contains(t, result.log, "adonsDir")
	assert.Contains(t, p.comment(iid), "no plan could be made")
}

func TestAJobTokenGetsTheReportAsAnArtifact(t *testing.T) {
	p := newProject(t, "")
	delete(p.variables, "GITLAB_TOKEN")
	base := p.head
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{})
	p.commit(addEmberNamespace(t, p.files))

	result := p.runMergeRequest(iid, base)

	result.requireJobs(t, map[string]string{"check: ember": "success"})
	assert.Empty(t, p.Notes(iid))
	assert.Contains(t, result.log, "2 targets passed")
	assert.Contains(t, p.artifacts("scoper-report")["scoper-out/report.md"], "2 targets passed")
}

// shipTask mocks a deployment: it copies an addon's metadata to the folder $FLEET.
const shipTask = `tasks:
  - name: ship
    when: default-branch
    after: [check]
    script: ['cp "addons/$SCOPER_ADDON/metadata/stage/addon.yaml" "$FLEET/$SCOPER_ADDON.yaml"']
`

func TestARedDefaultBranchAndItsRevert(t *testing.T) {
	p := newProject(t, shipTask)
	fleet := t.TempDir()
	p.env = append(p.env, "FLEET="+fleet)
	shippedEmber := func() string {
		content, err := os.ReadFile(filepath.Join(fleet, "ember.yaml"))
		require.NoError(t, err)
		return string(content)
	}

	// Half of a change is shipped.
	red := breakBeaconIcon(t, addEmberNamespace(t, p.files))
	iid, result := p.merge(red)

	result.requireJobs(t, map[string]string{
		"check: beacon":    "failed",
		"check: ember":     "success",
		"task: ship ember": "success",
	})
	assert.Contains(t, shippedEmber(), "redhat-ember-extra")
	assert.Contains(t, p.comment(iid), "### ❌ scoper, after the merge")

	// While the branch is red, what failed runs again, and what passed does not.
	_, result = p.merge(red.With(repotest.Files{"README.md": "More.\n"}))

	result.requireJobs(t, map[string]string{"check: beacon": "failed"})

	// The revert equals the last green commit, and must still be shipped.
	iid, result = p.merge(p.files)

	result.requireJobs(t, map[string]string{
		"check: beacon":     "success",
		"task: ship beacon": "success",
		"check: ember":      "success",
		"task: ship ember":  "success",
	})
	assert.Equal(t, p.files[emberMetadata], shippedEmber())
	assert.Contains(t, p.comment(iid), "### ✅ scoper, after the merge")
	assert.Contains(t, p.comment(iid), "Namespace `redhat-ember-extra`")

	// Once the branch is green, nothing is left to run again.
	_, result = p.merge(p.files.With(repotest.Files{"README.md": "Again.\n"}))

	result.requireJobs(t, nil)
}
