//go:build e2e

package hive_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// Every other test shows that the pipeline's role is enough: scoper has no other.
func TestOnlyThePipelineWritesStatus(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "roles")
	reader, gitops := hiveA.user("scoper-reader"), hiveA.user("scoper-gitops")
	gitops.create(parse("{kind: AddonRollout, metadata: {name: %s, namespace: scoper}, spec: {addon: roles, environment: for-roles, paused: true}}", r.recordName()))
	r.stops("Paused", r.deploy(hiveA)...)
	require.NoError(t, gitops.patch("AddonRollout", "scoper", r.recordName(), "spec: {paused: false}"))
	r.succeeds(r.deploy(hiveA)...)
	assert.Equal(t, r.record(hiveA).GetGeneration(), field(r.record(hiveA), "status", "observedGeneration"))

	for _, user := range []*apiServer{reader, gitops} {
		records := user.of("AddonRollout", "scoper")
		_, err := records.UpdateStatus(background, r.record(hiveA), metav1.UpdateOptions{})
		assert.True(t, apierrors.IsForbidden(err), err)
		assert.True(t, apierrors.IsForbidden(user.patch("AddonRollout", "scoper", r.recordName(), "status: {phase: Upserted}", "status")))
		assert.True(t, apierrors.IsForbidden(records.Delete(background, r.recordName(), metav1.DeleteOptions{})))
		_, err = user.of("Secret", "scoper").Get(background, r.recordName()+".backup", metav1.GetOptions{})
		assert.True(t, apierrors.IsForbidden(err), err)
	}
	assert.True(t, apierrors.IsForbidden(reader.patch("AddonRollout", "scoper", r.recordName(), "spec: {paused: true}")))
	assert.True(t, apierrors.IsInvalid(gitops.patch("AddonRollout", "scoper", r.recordName(), "spec: {addon: another}")))
	require.NoError(t, gitops.patch("AddonRollout", "scoper", r.recordName(), "status: {phase: Upserted}"))
	assert.Equal(t, "Legacy", r.phase(hiveA), "the server drops a status sent with the spec")

	r.connect(hiveA.as(reader.token), hiveB.as(hiveB.user("scoper-reader").token))
	assert.Equal(t, "Legacy Healthy none", r.status()[hiveA.name])
	out, code := r.scoper("status", "--refresh")
	assert.Equal(t, 1, code)
	assert.Contains(t, out, "forbidden")
}

func TestKubectlGetShowsTheRecord(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "columns")
	client := must(rest.UnversionedRESTClientFor(dynamic.ConfigFor(hiveA.as(hiveA.token).config())))
	var table metav1.Table
	check(json.Unmarshal(must(client.Get().AbsPath("/apis/scoper.dev/v1alpha1/namespaces/scoper/addonrollouts", r.recordName()).
		SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").DoRaw(background)), &table))
	assert.Equal(t, []any{r.recordName(), "Legacy", "Healthy", 1.0, 1.0, r.git("rev-parse", "HEAD")}, table.Rows[0].Cells[:6])
}

func TestARecordFromANewerScoperIsLeftAlone(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "future")
	r.succeeds(r.deploy(hiveA)...)
	check(hiveA.patch("AddonRollout", "scoper", r.recordName(), "status: {schemaVersion: 2}", "status"))
	before := r.record(hiveA)
	r.release()
	r.stops("UnreadableRecord", r.deploy(hiveA)...)
	assert.Contains(t, r.succeeds("status", "--refresh"), "use a newer scoper")
	assert.Equal(t, before, r.record(hiveA))
}

// status returns the phase, health and drift on each shard.
func (r *repo) status() map[string]string {
	var report struct {
		Addons []struct{ Shard, Phase, Health, Drift string }
	}
	require.NoError(r.t, json.Unmarshal([]byte(r.succeeds("status", "-o", "json")), &report))
	rows := map[string]string{}
	for _, row := range report.Addons {
		rows[row.Shard] = fmt.Sprint(row.Phase, " ", row.Health, " ", row.Drift)
	}
	return rows
}

func TestStatusShowsDriftAndRefreshesHealth(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "status")
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	assert.Equal(t, map[string]string{"hive-a": "Legacy Healthy none", "hive-b": " Unknown not deployed"}, r.status())
	assert.Contains(t, r.succeeds("status", "-o", "markdown"), "1/1 synced")

	c.hibernate()
	check(hiveA.patch("SelectorSyncSet", "", "addon-status", "spec: {resourceApplyMode: Upsert}"))
	assert.Equal(t, "Legacy Unknown edited on the shard", r.status()[hiveA.name])
	assert.Equal(t, "Healthy", text(r.record(hiveA), "status", "health"))
	scheduled := r.command(binary(), "status")
	scheduled.Env = append(scheduled.Env, "GITLAB_CI=true", "CI_PIPELINE_SOURCE=schedule")
	require.NoError(t, scheduled.Run())
	assert.Equal(t, "Unknown", text(r.record(hiveA), "status", "health"))

	r.release()
	r.connect(hiveA.as(hiveA.pipeline.token), hiveB.as("an expired token"))
	assert.Equal(t, map[string]string{"hive-a": "Legacy Unknown differs from git", "hive-b": " Unknown unknown"}, r.status())
}
