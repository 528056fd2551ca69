package kinds_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/ocm"
	"scoper/internal/testutil/ocmtest"
	"scoper/internal/testutil/repotest"
)

const emberFile = "addons/ember/metadata/stage/addon.yaml"

// publishingBranch is a default branch that publishes stage to a mock OCM, and has published ember.
type publishingBranch struct {
	*mainBranch
	ocm *ocmtest.Server
}

func newPublishingBranch(t *testing.T, manual bool) publishingBranch {
	const settings = `checks:
  ocm: {tokenURL: %[1]s/token}
  severity: {index-image: "off", test-harness: "off", sku: "off"}
environments: {stage: {ocm: {url: %[1]q}, manual: %[2]t}}
tasks:
  - {name: announce, scope: environment, after: [publish], when: default-branch, script: ['touch "$WORLD/$SCOPER_ADDON"']}
`
	server := ocmtest.New(t)
	b := newMainBranch(t, repotest.Demo(t).With(repotest.Files{".scoper.yaml": fmt.Sprintf(settings, server.URL, manual)}))
	b.env[ocm.TokenVariable] = ocmtest.AccessToken

	log, err := new(playedPipeline{mainBranch: b}).shell(b.env, []string{"scoper run publish/ember/stage --apply --out .git/out"})
	require.NoError(t, err, log)
	server.TakeWrites()

	// The repository is its own remote, so that a job can look at the tip.
	b.repo.Git("", "remote", "add", "origin", b.repo.Dir)

	return publishingBranch{mainBranch: b, ocm: server}
}

func (b publishingBranch) ember() ocmtest.Object {
	return b.ocm.Stored(ocmtest.ClustersPath + "/ember")
}

func (b publishingBranch) describeEmber(description string) {
	b.push(b.files.With(repotest.Demo(b.t).Edited(b.t, emberFile, "Stands alone.", description)))
}

func TestAnOlderPipelineDoesNotOverwriteANewerOne(t *testing.T) {
	b := newPublishingBranch(t, false)

	b.describeEmber("Older.")
	older := b.plan()

	b.describeEmber("Newer.")
	assert.Equal(t, "success", b.run().status())

	older.advance()

	assert.Equal(t, "Newer.", b.ember()["description"])
	assert.Contains(t, older.file("publish: ember stage", "publish/ember/stage/result.json"), "superseded")
}

func TestAnAddonThatFailsItsCheckIsNotPublished(t *testing.T) {
	b := newPublishingBranch(t, false)

	b.push(b.files.Edited(t, emberFile, "icon: iVBOR", "icon: AAAAA"))

	assert.Equal(t, "failed", b.run().status())
	assert.Empty(t, b.ocm.TakeWrites())
}

func TestManualPublishingWaitsForAPerson(t *testing.T) {
	b := newPublishingBranch(t, true)

	b.describeEmber("First.")
	first := b.run()

	// A later commit that leaves the addon alone does not supersede the job.
	b.push(b.files.With(repotest.Files{"README.md": "Other.\n"}))
	b.run()
	assert.Empty(t, b.ocm.TakeWrites())

	first.play("publish: ember stage")

	assert.Equal(t, "First.", b.ember()["description"])
	assert.Equal(t, []string{"ember"}, b.tasksRun())
}

func TestADroppedNamespaceWaitsForTheConfirmJob(t *testing.T) {
	b := newPublishingBranch(t, false)

	b.push(b.files.Edited(t, emberFile, "redhat-ember", "redhat-coal"))
	p := b.run()

	assert.Equal(t, "failed", p.status())
	assert.Empty(t, b.ocm.TakeWrites())
	assert.Empty(t, b.tasksRun())
	assert.Contains(t, p.file("scoper-report", "report.md"), "Start the job `confirm-publish: ember stage`")

	p.play("confirm-publish: ember stage")

	assert.Equal(t, "redhat-coal", b.ember()["target_namespace"])
	assert.Equal(t, []string{"ember"}, b.tasksRun())
}

func TestADeletedAddonIsDisabledByHand(t *testing.T) {
	b := newPublishingBranch(t, false)

	b.push(b.files.Without("addons/ember"))
	p := b.run()
	assert.Equal(t, true, b.ember()["enabled"])
	assert.NotContains(t, p.order, "remove: ember stage", "there is no shard")

	p.play("disable: ember stage")

	assert.Equal(t, false, b.ember()["enabled"])
}

func TestAnAddonThatHasComeBackIsNotDisabled(t *testing.T) {
	b := newPublishingBranch(t, false)
	withEmber := b.files

	b.push(withEmber.Without("addons/ember"))
	deletion := b.run()
	b.push(withEmber)

	deletion.play("disable: ember stage")

	assert.Equal(t, "failed", deletion.ended["disable: ember stage"].Status)
	assert.Equal(t, true, b.ember()["enabled"])
}
