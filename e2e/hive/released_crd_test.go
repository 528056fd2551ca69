//go:build e2e

package hive_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const currentCRD = "../../deploy/crd.yaml"

// applyRecordCRD replaces the shard's AddonRollout CRD with the one in a file, and waits
// until the server validates by that.
func (s *shard) applyRecordCRD(path string) {
	crd := documents(path)[0]
	crd.SetResourceVersion(s.get(crd.GetKind(), "", crd.GetName()).GetResourceVersion())
	must(s.resource(crd.GetKind(), "").Update(background, crd, metav1.UpdateOptions{}))

	probe := parse(`
kind: AddonRollout
metadata: {name: probe, namespace: scoper}
spec: {addon: probe, environment: probe}
status: {version: 1.0.0}`)
	strictDryRun := metav1.CreateOptions{
		DryRun:          []string{metav1.DryRunAll},
		FieldValidation: metav1.FieldValidationStrict,
	}

	check(poll(func() error {
		_, err := s.resource("AddonRollout", "scoper").Create(background, probe, strictDryRun)
		knowsLaterFields := err == nil
		if knowsLaterFields != (path == currentCRD) {
			return errors.Join(errors.New("the server still has the CRD from before"), err)
		}
		return nil
	}))
}

// This test is not parallel, because it changes the CRD of a shard.
func TestWithTheReleasedCRDOnlyTheNewFeaturesRefuse(t *testing.T) {
	const fix = "kubectl apply -f deploy/crd.yaml"
	hiveA.applyRecordCRD(filepath.Join(releasedShards, "crd.yaml"))
	t.Cleanup(func() { hiveA.applyRecordCRD(currentCRD) })

	// A version, a pruned set and a change that the operator ignores would each go into a new field.
	r, c := deployed(t, "oldcrd")
	r.setExtra("any")
	r.releaseVersion("1.0.0")
	r.succeeds(r.deploy(hiveA)...)
	r.dropExtra()
	r.succeeds(r.deploy(hiveA, r.confirm())...)

	r.migrate(hiveA, allSteps...)
	r.metadata["commonAnnotations"] = "{note: new}"
	image := r.releaseVersion("1.1.0")
	assert.Contains(t, r.succeeds(r.deploy(hiveA)...), "addon-operator does not carry out")
	c.awaitImage(image)

	c.runPrinted(r.succeeds(r.step(hiveA, "rollback")...))
	r.succeeds(r.step(hiveA, "rollback", r.confirm())...)
	require.Equal(t, "Legacy", r.phase(hiveA))

	// Each new feature refuses before it changes anything.
	r.migrate(hiveA, "0-preflight")
	before := r.legacySet(hiveA)

	r.allowClusterAccess()
	assert.Contains(t, r.stops("OldCRD", r.step(hiveA, "1-upsert")...), fix)

	r.gateHealth()
	r.releaseVersion("1.2.0")
	assert.Contains(t, r.stops("OldCRD", r.deploy(hiveA)...), fix)

	// This addon has never been rolled back, so its preflight is due.
	other := r.addAddon("oldcrd-other")
	delete(r.settings, "health")
	r.commit()
	r.succeeds(other.deploy(hiveA)...)
	assert.Contains(t, r.stops("OldCRD", "reconcile", "--apply"), fix)

	reconciler := r.newReconciler()
	reconciler.start()
	reconciler.awaitLog(fix)

	assert.Nil(t, r.heartbeat(hiveA), "no job hands over to a reconciler that refuses")
	assert.Equal(t, "Legacy", other.phase(hiveA))
	assert.Equal(t, before, r.legacySet(hiveA))

	// The fix is enough, even for a reconciler that is running.
	hiveA.applyRecordCRD(currentCRD)
	r.eventually("the reconciler runs the preflight", func() bool { return other.phase(hiveA) == "Checked" })
	reconciler.stop()
	r.migrate(hiveA, "1-upsert")
}
