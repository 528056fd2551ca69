//go:build e2e

package hive_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// needsConfirmation checks that a deploy to hive-a stops with these phrases and leaves
// the legacy set alone. It then deploys with --confirm, which must change the set.
func (r *repo) needsConfirmation(phrases ...string) {
	r.t.Helper()
	before := r.legacySet(hiveA)

	out := r.stops("NeedsConfirmation", r.deploy(hiveA)...)
	for _, phrase := range phrases {
		assert.Contains(r.t, out, phrase)
	}
	require.Equal(r.t, before, r.legacySet(hiveA))

	r.succeeds(r.deploy(hiveA, r.confirm())...)
	require.NotEqual(r.t, field(before, "spec"), field(r.legacySet(hiveA), "spec"))
}

// commitAddonDeletion commits the deletion of the addon's folder, and returns the
// commit's id. It sets metadata to nil.
func (r *repo) commitAddonDeletion() string {
	check(os.RemoveAll(filepath.Join(r.dir, "addons", r.folder)))
	r.write("addons/README.md", "No addon is left.\n")
	r.metadata = nil
	return r.commit()
}

func TestTakingOverADifferentSetStops(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "takeover")
	r.shards = "[{name: hive-a}, {name: hive-b}]"
	r.commit()

	rendered := r.succeeds("render", r.folder, "--environment", r.environment)
	set := items(parse("%s", rendered), "items")[0]
	set.SetAnnotations(map[string]string{"deployed-by": "the old pipeline"})

	// A set with the same content is taken over without confirmation.
	hiveB.create(set)
	r.succeeds(r.deploy(hiveB)...)

	// One with other content is not.
	hiveA.create(set)
	check(hiveA.patch("SelectorSyncSet", "", set.GetName(), "spec: {applyBehavior: CreateOnly}"))
	r.needsConfirmation("was not deployed by scoper", "-  applyBehavior: CreateOnly")

	assert.Nil(t, field(r.legacySet(hiveA), "spec", "applyBehavior"))
}

func TestDroppingANamespaceStops(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "drop")
	r.metadata["namespaces"] = "[redhat-drop, redhat-drop-data]"
	r.commit()
	r.succeeds(r.deploy(hiveA)...)
	namespace := reference{Kind: "Namespace", Name: "redhat-drop-data"}
	require.NotNil(t, c.get(namespace))

	r.metadata["namespaces"] = "[redhat-drop]"
	r.commit()
	r.needsConfirmation(
		"Namespace redhat-drop-data leaves SelectorSyncSet addon-drop",
		"-      name: redhat-drop-data",
	)

	r.eventually("the confirmed drop has happened", func() bool { return c.get(namespace) == nil })
}

func TestALabelThatClustersRejectStops(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "badlabel")
	r.metadata["namespaceLabels"] = "{docs: example.com/addon}"
	r.commit()

	out := r.stops("Invalid", r.deploy(hiveA, r.confirm())...)

	assert.Contains(t, out, "Namespace redhat-badlabel")
}

func TestChangingASelectorStops(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "selector")
	r.succeeds(r.deploy(hiveA)...)

	r.metadata["label"] = r.label() + "-new"
	r.commit()

	r.needsConfirmation("the selector of SelectorSyncSet addon-selector changes")
}

func TestRemovingAnAddonIsManual(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "removal")
	c := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)

	// An addon that is still in git cannot be removed.
	r.stops("StillRendered", r.remove(r.id)...)
	lastWithAddon := r.head()

	// Deleting it from git uninstalls nothing. scoper only says how to.
	r.commitAddonDeletion()
	r.succeeds("run", "--base", lastWithAddon, "--apply", "--out", t.TempDir())

	assert.Contains(t, r.succeeds(dry(r.remove(r.id))...), "Namespace redhat-removal leaves")
	assert.Contains(t, r.succeeds("status"),
		"scoper remove removal --environment for-removal --shard hive-a --apply")
	c.settle()
	require.NotEmpty(t, c.uids())

	// `scoper remove` uninstalls it.
	r.succeeds(r.remove(r.id, "--shard", hiveA.name)...)

	assert.Nil(t, r.legacySet(hiveA))
	assert.Nil(t, hiveA.get("SelectorSyncSet", "", "addon-removal-delete"))
	r.eventually("the addon is uninstalled", func() bool { return len(c.uids()) == 0 })
	assert.NotContains(t, r.succeeds("status"), "removal")

	r.succeeds(r.deploy(hiveA, "--head", lastWithAddon)...)
	assert.Nil(t, r.legacySet(hiveA), "an old pipeline does not bring it back")
}

func TestARenamedFolderRemovesNothing(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "rename")
	before := r.legacySet(hiveA)

	r.git("mv", "addons/rename", "addons/renamed")
	r.folder = "renamed"
	r.commit()
	r.succeeds(r.deploy(hiveA)...)

	r.stops("StillRendered", r.remove(r.id)...)
	assert.NotContains(t, r.succeeds("status"), "scoper remove")

	// Nor can the addon be removed while its id cannot be read.
	r.write(r.metadataPath("addon.yaml"), "id: [rename\n")
	r.git("commit", "--quiet", "--all", "--message", "Break the addon")

	r.stops("StillRendered", r.remove(r.id)...)
	assert.Equal(t, before, r.legacySet(hiveA))
}

func TestAnObjectThatMovesToAnotherAddonIsNotPruned(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "giver")
	const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: redhat-giver} }"
	extra := r.extraSet("moving", configMap)
	r.metadata["extraResources"] = "[extra.yaml]"
	r.write(r.metadataPath("extra.yaml"), extra)
	r.commit()
	r.succeeds(r.deploy(hiveA)...)
	before := hiveA.get("SelectorSyncSet", "", "moving")
	require.NotNil(t, before)

	// A second addon, taker, gets the set.
	r.folder = "taker"
	r.metadata["id"] = "taker"
	r.write(r.metadataPath("extra.yaml"), extra)
	r.commit()

	// The first addon drops it.
	r.folder = r.id
	r.metadata["id"] = r.id
	delete(r.metadata, "extraResources")
	r.commit()
	out := r.succeeds(r.deploy(hiveA)...)

	assert.Contains(t, out, "SelectorSyncSet moving stays")
	assert.Equal(t, before, hiveA.get("SelectorSyncSet", "", "moving"))
}

func TestRemovingAnOldIDKeepsWhatTheNewOneDelivers(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "oldid")
	r.metadata["id"] = "newid"
	r.commit()
	r.succeeds(r.deploy(hiveA)...)

	out := r.succeeds(r.remove("oldid")...)

	assert.Contains(t, out, "nothing is uninstalled")
	assert.Nil(t, r.legacySet(hiveA))
}
