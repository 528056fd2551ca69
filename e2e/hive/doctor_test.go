//go:build e2e

package hive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDoctorAsksTheRealServers(t *testing.T) {
	t.Parallel()

	r := newRepo(t, "doctor")
	r.addCluster(hiveA)
	awaitSeries("addon_operator_paused", true)
	r.succeeds("init", "--image", "registry.example/scoper:1")

	out := r.succeeds("doctor", "--timeout", waitTimeout.String())
	assert.Regexp(t, `passed +shard for-doctor/hive-a +it has the CRDs`, out)
	assert.Regexp(t, `passed +shard for-doctor/hive-b +it has the CRDs`, out)
	assert.Regexp(t, `passed +metrics for-doctor +it has addon-operator's metrics for [1-9]`, out)

	r.connect(hiveA.as(hiveA.user("scoper-reader").token), hiveB.as("not-a-token"))
	out, code := r.scoper("doctor", "--timeout", waitTimeout.String())
	assert.Equal(t, 1, code)
	assert.Contains(t, out, "may not get, create, update, delete selectorsyncsets.hive.openshift.io\n")
	assert.Contains(t, out, "may not update addonrollouts.scoper.dev/status in scoper\n")
	assert.NotContains(t, out, "clusterdeployments")
	assert.Regexp(t, `failed +shard for-doctor/hive-b +it refuses the credentials`, out)

	// An administrator may do anything, but the server of the spokes is no shard.
	r.connect(hiveA.as(hiveA.token), spokes.as(spokes.token))
	out, code = r.scoper("doctor", "--timeout", waitTimeout.String())
	assert.Equal(t, 1, code)
	assert.Regexp(t, `passed +shard for-doctor/hive-a`, out)
	assert.Contains(t, out, "no CRD for AddonRollout")
	assert.Contains(t, out, "no CRD for SelectorSyncSet")
	assert.Contains(t, out, "no namespace scoper")
}
