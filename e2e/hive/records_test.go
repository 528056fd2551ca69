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

// status runs `scoper status`, and returns the addon's "<phase> <health> <drift>" by the
// shard's name.
func (r *repo) status() map[string]string {
	var report struct {
		Addons []struct {
			Addon  string
			Shard  string
			Phase  string
			Health string
			Drift  string
		}
	}
	out := r.succeeds("status", "-o", "json")
	require.NoError(r.t, json.Unmarshal([]byte(out), &report))

	rows := map[string]string{}
	for _, row := range report.Addons {
		if row.Addon == r.id {
			rows[row.Shard] = fmt.Sprintf("%s %s %s", row.Phase, row.Health, row.Drift)
		}
	}
	return rows
}

// This tests the roles for readers and for GitOps. Every other test shows that the
// pipeline's role is enough, because scoper has no other there.
func TestOnlyThePipelineWritesStatus(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "roles")
	name := r.recordName()
	reader := hiveA.user("scoper-reader")
	gitops := hiveA.user("scoper-gitops")

	// GitOps may write a record's spec, and scoper obeys it.
	gitops.create(parse(`
kind: AddonRollout
metadata: {name: %s, namespace: scoper}
spec: {addon: roles, environment: for-roles, paused: true}`, name))
	r.stops("Paused", r.deploy(hiveA)...)

	require.NoError(t, gitops.patch("AddonRollout", "scoper", name, "spec: {paused: false}"))
	r.succeeds(r.deploy(hiveA)...)
	assert.Equal(t, r.record(hiveA).GetGeneration(), field(r.record(hiveA), "status", "observedGeneration"))

	// Neither role may write the status, delete the record or read the backup.
	for _, user := range []*apiServer{reader, gitops} {
		records := user.resource("AddonRollout", "scoper")

		_, err := records.UpdateStatus(background, r.record(hiveA), metav1.UpdateOptions{})
		assert.True(t, apierrors.IsForbidden(err), err)

		err = user.patch("AddonRollout", "scoper", name, "status: {phase: Upserted}", "status")
		assert.True(t, apierrors.IsForbidden(err), err)

		err = records.Delete(background, name, metav1.DeleteOptions{})
		assert.True(t, apierrors.IsForbidden(err), err)

		_, err = user.resource("Secret", "scoper").Get(background, name+".backup", metav1.GetOptions{})
		assert.True(t, apierrors.IsForbidden(err), err)
	}

	// A reader may not write the spec, and GitOps may not change whose record it is.
	err := reader.patch("AddonRollout", "scoper", name, "spec: {paused: true}")
	assert.True(t, apierrors.IsForbidden(err), err)

	err = gitops.patch("AddonRollout", "scoper", name, "spec: {addon: another}")
	assert.True(t, apierrors.IsInvalid(err), err)

	require.NoError(t, gitops.patch("AddonRollout", "scoper", name, "status: {phase: Upserted}"))
	assert.Equal(t, "Legacy", r.phase(hiveA), "the server drops a status sent with the spec")

	// With a reader's token, scoper shows the status and cannot refresh it.
	r.connect(hiveA.as(reader.token), hiveB.as(hiveB.user("scoper-reader").token))
	assert.Equal(t, "Legacy Healthy none", r.status()[hiveA.name])

	check(hiveA.patch("AddonRollout", "scoper", name, "status: {health: Unknown}", "status"))
	out, code := r.scoper("status", "--refresh")
	assert.Equal(t, 1, code)
	assert.Contains(t, out, "forbidden")
}

func TestKubectlGetShowsTheRecord(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "columns")
	config := dynamic.ConfigFor(hiveA.as(hiveA.token).config())
	client := must(rest.UnversionedRESTClientFor(config))

	// kubectl asks the server for a table in this way.
	request := client.Get().
		AbsPath("/apis/scoper.dev/v1alpha1/namespaces/scoper/addonrollouts", r.recordName()).
		SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io")
	body := must(request.DoRaw(background))

	var table metav1.Table
	check(json.Unmarshal(body, &table))
	want := []any{r.recordName(), "Legacy", "Healthy", 1.0, 1.0, r.head()}
	assert.Equal(t, want, table.Rows[0].Cells[:len(want)])
}

func TestARecordFromANewerScoperIsLeftAlone(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "future")
	r.succeeds(r.deploy(hiveA)...)
	check(hiveA.patch("AddonRollout", "scoper", r.recordName(), "status: {schemaVersion: 2}", "status"))
	before := r.record(hiveA)

	r.release()
	r.stops("UnreadableRecord", r.deploy(hiveA)...)
	out := r.succeeds("status", "--refresh")

	assert.Contains(t, out, "use a newer scoper")
	assert.Equal(t, before, r.record(hiveA))
}

func TestStatusShowsDriftAndRefreshesHealth(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "status")
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)

	assert.Equal(t, map[string]string{
		"hive-a": "Legacy Healthy none",
		"hive-b": " Unknown not deployed",
	}, r.status())
	assert.Contains(t, r.succeeds("status", "-o", "wide"), "1/1 synced")

	// A plain `scoper status` shows the live health, and leaves the record alone.
	c.hibernate()
	check(hiveA.patch("SelectorSyncSet", "", "addon-status", "spec: {resourceApplyMode: Upsert}"))

	assert.Equal(t, "Legacy Unknown edited on the shard", r.status()[hiveA.name])
	assert.Equal(t, "Healthy", text(r.record(hiveA), "status", "health"))

	// In a scheduled pipeline it writes the health to the record.
	scheduled := r.command(binary(), "status")
	scheduled.Env = append(scheduled.Env, "GITLAB_CI=true", "CI_PIPELINE_SOURCE=schedule")
	require.NoError(t, scheduled.Run())

	assert.Equal(t, "Unknown", text(r.record(hiveA), "status", "health"))

	// A shard that cannot be read does not hide the other.
	r.release()
	r.connect(hiveA.as(hiveA.pipeline.token), hiveB.as("an expired token"))

	assert.Equal(t, map[string]string{
		"hive-a": "Legacy Unknown differs from git",
		"hive-b": " Unknown unknown",
	}, r.status())
}
