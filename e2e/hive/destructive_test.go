//go:build e2e

package hive_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (r *repo) needsConfirmation(words ...string) {
	r.t.Helper()
	before := r.legacy(hiveA)
	out := r.stops("NeedsConfirmation", r.deploy(hiveA)...)
	for _, word := range words {
		assert.Contains(r.t, out, word)
	}
	require.Equal(r.t, before, r.legacy(hiveA))
	r.succeeds(r.deploy(hiveA, r.confirm())...)
	require.NotEqual(r.t, field(before, "spec"), field(r.legacy(hiveA), "spec"))
}

func TestTakingOverADifferentSetStops(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "takeover")
	r.shards = "[{name: hive-a}, {name: hive-b}]"
	r.commit()
	rendered := items(parse("%s", r.succeeds("render", r.folder, "--environment", r.environment)), "items")[0]
	rendered.SetAnnotations(map[string]string{"deployed-by": "the old pipeline"})
	hiveB.create(rendered)
	r.succeeds(r.deploy(hiveB)...) // the same content needs nobody

	hiveA.create(rendered)
	check(hiveA.patch("SelectorSyncSet", "", rendered.GetName(), "spec: {applyBehavior: CreateOnly}"))
	r.needsConfirmation("was not deployed by scoper", "-  applyBehavior: CreateOnly")
	assert.Nil(t, field(r.legacy(hiveA), "spec", "applyBehavior"))
}

func TestDroppingANamespaceStops(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "drop")
	r.metadata["namespaces"] = "[redhat-drop, redhat-drop-data]"
	r.commit()
	r.succeeds(r.deploy(hiveA)...)
	data := reference{Kind: "Namespace", Name: "redhat-drop-data"}
	require.NotNil(t, c.get(data))
	r.metadata["namespaces"] = "[redhat-drop]"
	r.commit()
	r.needsConfirmation("Namespace redhat-drop-data leaves SelectorSyncSet addon-drop", "-      name: redhat-drop-data")
	r.eventually("the confirmed drop has happened", func() bool { return c.get(data) == nil })
}

func TestALabelThatClustersRejectStops(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "badlabel")
	r.metadata["namespaceLabels"] = "{docs: example.com/addon}"
	r.commit()
	assert.Contains(t, r.stops("Invalid", r.deploy(hiveA, r.confirm())...), "Namespace redhat-badlabel")
}

func TestChangingASelectorStops(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "selector")
	r.succeeds(r.deploy(hiveA)...)
	r.metadata["label"] = r.label() + "-new"
	r.commit()
	r.needsConfirmation("the selector of SelectorSyncSet addon-selector changes")
}

func (r *repo) remove(id string, flags ...string) []string {
	return append([]string{"remove", id, "--environment", r.environment, "--apply"}, flags...)
}

func TestRemovingAnAddonIsManual(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "removal")
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	r.stops("StillRendered", r.remove(r.id)...)
	present := r.git("rev-parse", "HEAD")

	check(os.RemoveAll(filepath.Join(r.dir, "addons", r.folder)))
	r.write("addons/README.md", "No addon is left.\n")
	r.metadata = nil
	r.commit()
	r.succeeds("run", "--base", present, "--apply", "--out", t.TempDir())
	assert.Contains(t, r.succeeds(dry(r.remove(r.id))...), "Namespace redhat-removal leaves")
	assert.Contains(t, r.succeeds("status"), "scoper remove removal --environment for-removal --shard hive-a --apply")
	c.settle()
	require.NotEmpty(t, c.uids())

	r.succeeds(r.remove(r.id, "--shard", hiveA.name)...)
	assert.Nil(t, r.legacy(hiveA))
	assert.Nil(t, hiveA.get("SelectorSyncSet", "", "addon-removal-delete"))
	r.eventually("the addon is uninstalled", func() bool { return len(c.uids()) == 0 })
	assert.NotContains(t, r.succeeds("status"), "removal")

	r.succeeds(r.deploy(hiveA, "--head", present)...)
	assert.Nil(t, r.legacy(hiveA), "an old pipeline does not bring it back")
}

func TestARenamedFolderRemovesNothing(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "rename")
	before := r.legacy(hiveA)
	r.git("mv", "addons/rename", "addons/renamed")
	r.folder = "renamed"
	r.commit()
	r.succeeds(r.deploy(hiveA)...)
	r.stops("StillRendered", r.remove(r.id)...)
	assert.NotContains(t, r.succeeds("status"), "scoper remove")

	r.write(r.beside("addon.yaml"), "id: [rename\n") // nor while its id cannot be read
	r.git("commit", "--quiet", "--all", "--message", "Break the addon")
	r.stops("StillRendered", r.remove(r.id)...)
	assert.Equal(t, before, r.legacy(hiveA))
}

func TestAnObjectThatMovesToAnotherAddonIsNotPruned(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "giver")
	extra := r.extraSet("moving", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: redhat-giver} }")
	r.metadata["extraResources"] = "[extra.yaml]"
	r.write(r.beside("extra.yaml"), extra)
	r.commit()
	r.succeeds(r.deploy(hiveA)...)
	before := hiveA.get("SelectorSyncSet", "", "moving")
	require.NotNil(t, before)

	r.folder, r.metadata["id"] = "taker", "taker"
	r.write(r.beside("extra.yaml"), extra)
	r.commit()
	r.folder, r.metadata["id"] = r.id, r.id
	delete(r.metadata, "extraResources")
	r.commit()
	assert.Contains(t, r.succeeds(r.deploy(hiveA)...), "SelectorSyncSet moving stays")
	assert.Equal(t, before, hiveA.get("SelectorSyncSet", "", "moving"))
}

func TestRemovingAnOldIDSparesWhatTheNewOneDelivers(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "oldid")
	r.metadata["id"] = "newid"
	r.commit()
	r.succeeds(r.deploy(hiveA)...)
	assert.Contains(t, r.succeeds(r.remove("oldid")...), "nothing is uninstalled")
	assert.Nil(t, r.legacy(hiveA))
}
