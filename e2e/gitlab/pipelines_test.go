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

const (
	ember  = "addons/ember/metadata/stage/addon.yaml"
	beacon = "addons/beacon/metadata/stage/addon.yaml"
	cedar  = "addons/cedar/main/1.1.0/manifests/cedar.clusterserviceversion.yaml"
)

func addNamespace(t *testing.T, files repotest.Files) repotest.Files {
	return files.Edited(t, ember, "namespaces:\n", "namespaces:\n  - redhat-ember-extra\n")
}

func breakIcon(t *testing.T, files repotest.Files) repotest.Files {
	return files.Edited(t, beacon, "icon: iVBORw0K", "icon: AAAAAAAA")
}

// ran checks which jobs ran beside scoper's own three, and how they ended.
func (o outcome) ran(t *testing.T, want map[string]string) {
	t.Helper()
	all := map[string]string{"scoper-plan": "success", "scoper-run": "success", "scoper-report": "success"}
	maps.Copy(all, want)
	require.Equal(t, all, o.statuses, o.log)
}

func TestAMergeRequestFailsAndIsFixed(t *testing.T) {
	p := newProject(t, "")
	iid, base := p.SetMergeRequest(gitlabtest.MergeRequest{}), p.head
	for range 7 {
		p.AddNote(iid, gitlabtest.BotID+1, "An earlier remark.")
	}
	good := addNamespace(t, p.files).Edited(t, cedar, "displayName: ", "displayName: New ")

	p.commit(breakIcon(t, good))
	p.Inject(gitlabtest.Fault{Method: http.MethodPost, Status: http.StatusTooManyRequests})
	p.review(iid, base).ran(t, map[string]string{"check: beacon": "failed", "check: ember": "success", "index: cedar": "success"})
	assert.Regexp(t, `### ❌ scoper: 1 of \d targets failed`, p.comment(iid))
	assert.Regexp(t, "\\| `beacon` \\| ❌ \\[stage\\]\\(http://.*/-/jobs/\\d+\\)", p.comment(iid))
	assert.Contains(t, p.comment(iid), "/-/blob/"+p.head+"/"+beacon+"#L")
	reports := strings.Join(slices.Collect(maps.Values(p.artifacts("check: beacon"))), "")
	assert.Contains(t, reports, "<failure", "JUnit")
	assert.Contains(t, reports, `"fingerprint"`, "Code Quality")

	p.commit(good)
	p.review(iid, base).ran(t, map[string]string{"check: ember": "success", "index: cedar": "success"})
	assert.Regexp(t, `### ✅ scoper: \d targets passed`, p.comment(iid))
	assert.NotContains(t, p.comment(iid), "beacon")
	assert.Contains(t, p.comment(iid), "name: redhat-ember-extra")
}

func TestAChangeToTheReadmeRunsNothing(t *testing.T) {
	p := newProject(t, "")
	iid, base := p.SetMergeRequest(gitlabtest.MergeRequest{}), p.head
	p.commit(p.files.With(repotest.Files{"README.md": "More.\n"}))
	p.review(iid, base).ran(t, nil)
	assert.Contains(t, p.comment(iid), "nothing is affected")
}

func TestTheTemplatesInputsReachTheChild(t *testing.T) {
	p := newProject(t, "")
	configured := p.files.Edited(t, ".gitlab-ci.yml", "image: scoper\n", "image: scoper:2\n      tags: [docker, big disk]\n      args: --offline\n")
	iid, base := p.SetMergeRequest(gitlabtest.MergeRequest{}), p.commit(configured)
	p.commit(addNamespace(t, configured))
	p.review(iid, base).ran(t, map[string]string{"check: ember": "success"})
	child := p.artifacts("scoper-plan")["scoper-child.yml"]
	assert.Contains(t, child, "image: scoper:2")
	assert.Contains(t, child, "tags: [docker, big disk, linux]")
	assert.Contains(t, p.comment(iid), "`--offline` is given")
}

func TestAFaultyConfigurationIsReported(t *testing.T) {
	p := newProject(t, "")
	iid, base := p.SetMergeRequest(gitlabtest.MergeRequest{}), p.head
	p.commit(p.files.Edited(t, ".scoper.yaml", "addonsDir:", "adonsDir:"))
	o := p.review(iid, base)
	require.Equal(t, map[string]string{"scoper-plan": "failed"}, o.statuses, o.log)
	assert.Contains(t, o.log, "adonsDir")
	assert.Contains(t, p.comment(iid), "no plan could be made")
}

func TestAJobTokenGetsTheReportAsAnArtifact(t *testing.T) {
	p := newProject(t, "")
	delete(p.variables, "GITLAB_TOKEN")
	iid, base := p.SetMergeRequest(gitlabtest.MergeRequest{}), p.head
	p.commit(addNamespace(t, p.files))
	o := p.review(iid, base)
	o.ran(t, map[string]string{"check: ember": "success"})
	assert.Empty(t, p.Notes(iid))
	assert.Contains(t, o.log, "2 targets passed")
	assert.Contains(t, p.artifacts("scoper-report")["scoper-out/report.md"], "2 targets passed")
}

// shipTask stands for a deployment: it copies an addon's metadata to a folder.
const shipTask = `tasks:
  - name: ship
    when: default-branch
    after: [check]
    script: ['cp "addons/$SCOPER_ADDON/metadata/stage/addon.yaml" "$FLEET/$SCOPER_ADDON.yaml"']
`

func TestARedDefaultBranchAndItsRevert(t *testing.T) {
	p, fleet := newProject(t, shipTask), t.TempDir()
	p.env = append(p.env, "FLEET="+fleet)
	shipped := func() string {
		content, err := os.ReadFile(filepath.Join(fleet, "ember.yaml"))
		require.NoError(t, err)
		return string(content)
	}

	// Half of a change is shipped.
	red := breakIcon(t, addNamespace(t, p.files))
	iid, o := p.merge(red)
	o.ran(t, map[string]string{"check: beacon": "failed", "check: ember": "success", "task: ship ember": "success"})
	assert.Contains(t, shipped(), "redhat-ember-extra")
	assert.Contains(t, p.comment(iid), "### ❌ scoper, after the merge")

	// While the branch is red, what failed runs again, and what passed does not.
	_, o = p.merge(red.With(repotest.Files{"README.md": "More.\n"}))
	o.ran(t, map[string]string{"check: beacon": "failed"})

	// The revert equals the last green commit, and must still be shipped.
	iid, o = p.merge(p.files)
	o.ran(t, map[string]string{"check: beacon": "success", "task: ship beacon": "success", "check: ember": "success", "task: ship ember": "success"})
	assert.Equal(t, p.files[ember], shipped())
	assert.Contains(t, p.comment(iid), "### ✅ scoper, after the merge")
	assert.Contains(t, p.comment(iid), "Namespace `redhat-ember-extra`")

	_, o = p.merge(p.files.With(repotest.Files{"README.md": "Again.\n"}))
	o.ran(t, nil)
}
