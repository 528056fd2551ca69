package migrate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
)

// created is when liveSet was created.
var created = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func parseSet(t *testing.T, text string) hive.SyncSet {
	var set hive.SyncSet
	require.NoError(t, yaml.Unmarshal([]byte(text), &set.Unstructured))
	return set
}

func liveSet(t *testing.T) hive.SyncSet {
	return parseSet(t, `
apiVersion: hive.openshift.io/v1
kind: SelectorSyncSet
metadata: {name: s, generation: 3, creationTimestamp: "2026-01-01T00:00:00Z"}
spec:
  resourceApplyMode: Upsert
  clusterDeploymentSelector: {matchLabels: {addon: "true"}}
`)
}

// clusterWith returns a cluster that has synced liveSet, changed by the traits.
func clusterWith(traits ...trait) hive.Cluster {
	entry := hive.Entry{Generation: 3, Succeeded: true, Changed: created.Add(time.Minute)}
	cluster := hive.Cluster{
		Name:      "ns/c",
		ID:        "c",
		Installed: true,
		Labels:    map[string]string{"addon": "true"},
		Entries:   map[string]hive.Entry{"s": entry},
	}

	for _, apply := range traits {
		apply(&cluster, &entry)
	}
	if _, stillHasEntry := cluster.Entries["s"]; stillHasEntry {
		cluster.Entries["s"] = entry
	}
	return cluster
}

// trait changes a cluster, or the entry for liveSet in its ClusterSync.
type trait func(*hive.Cluster, *hive.Entry)

func asleep(c *hive.Cluster, _ *hive.Entry)        { c.NotSyncedReason = "hibernating" }
func unlabelled(c *hive.Cluster, _ *hive.Entry)    { c.Labels = nil }
func deleting(c *hive.Cluster, _ *hive.Entry)      { c.Deleting = true }
func notInstalled(c *hive.Cluster, _ *hive.Entry)  { c.Installed = false }
func relocating(c *hive.Cluster, _ *hive.Entry)    { c.Relocating = true }
func fake(c *hive.Cluster, _ *hive.Entry)          { c.Fake = true }
func noEntry(c *hive.Cluster, _ *hive.Entry)       { c.Entries = map[string]hive.Entry{} }
func noClusterSync(c *hive.Cluster, _ *hive.Entry) { c.Entries = nil }

func wouldDelete(_ *hive.Cluster, e *hive.Entry) { e.ToDelete = 2 }
func behind(_ *hive.Cluster, e *hive.Entry)      { e.Generation-- }
func ahead(_ *hive.Cluster, e *hive.Entry)       { e.Generation++ }
func failed(_ *hive.Cluster, e *hive.Entry)      { e.Succeeded = false }
func malformed(_ *hive.Cluster, e *hive.Entry)   { e.Malformed = "?" }
func ofAnOldSet(_ *hive.Cluster, e *hive.Entry)  { e.Changed = created.Add(-time.Hour) }
