package rollout

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
)

// syncedView returns a view of the set "main", and of two clusters that have synced it.
func syncedView(t *testing.T) View {
	const text = `
kind: SelectorSyncSet
metadata: {name: main, generation: 1}
spec: {clusterDeploymentSelector: {matchLabels: {a: b}}}
`
	var set hive.SyncSet
	require.NoError(t, yaml.Unmarshal([]byte(text), &set))

	cluster := func(name string) hive.Cluster {
		return hive.Cluster{
			Name:      name,
			Installed: true,
			Labels:    map[string]string{"a": "b"},
			Entries:   map[string]hive.Entry{"main": {Generation: 1, Succeeded: true}},
		}
	}
	return View{
		Sets:     map[string]hive.SyncSet{"main": set},
		Clusters: []hive.Cluster{cluster("one"), cluster("two")},
	}
}

func TestCountsHealth(t *testing.T) {
	tests := map[Counts]Health{
		{}:                                    Healthy,
		{Total: 2, Synced: 1, Unreachable: 1}: Healthy,
		{Total: 1, Unreachable: 1}:            Unknown,
		{Total: 2, Synced: 1, Pending: 1}:     Degraded,
		{Total: 2, Synced: 1, Failed: 1}:      Degraded,
		{Total: 2, Failed: 1, Unreachable: 1}: Unhealthy,
	}

	for counts, want := range tests {
		assert.Equal(t, want, counts.Health(), "%+v", counts)
	}
}

func TestHealthIsThatOfTheWorstComponent(t *testing.T) {
	view := syncedView(t)
	status := Status{
		Phase:   Legacy,
		Applied: []hive.Ref{hive.SelectorSyncSetRef("main"), hive.NamespaceRef("n")},
		SyncSet: &SetVersion{Name: "main"},
	}

	status.Observe(view)
	assert.Equal(t, Healthy, status.Health)
	assert.Equal(t, Counts{Total: 2, Synced: 2}, status.Clusters)

	status.Phase = Released
	status.Observe(view)
	assert.Equal(t, Degraded, status.Health)

	status.Phase = Adopted
	status.Observe(view)
	assert.Equal(t, Unknown, status.Health, "until the metrics are read")

	view.Operator = &Component{Name: OperatorComponent, Health: Healthy}
	status.Observe(view)
	assert.Equal(t, Healthy, status.Health)

	view.Operator = nil
	status.Observe(view)
	assert.Equal(t, Healthy, status.Health, "their last answer is kept")

	status.AddAppliedSet("missing")
	status.Observe(view)
	assert.Equal(t, Unhealthy, status.Health)
}

func TestTrackClustersFindsThoseThatLostTheirLabelInUpsert(t *testing.T) {
	view := syncedView(t)
	clusters := view.Clusters
	labels := clusters[0].Labels
	inUpsert := view.Sets["main"]
	inSync := inUpsert.WithMode(hive.Sync)
	var migration Migration

	migration.TrackClusters(inUpsert, clusters)
	clusters[0].Labels = nil
	migration.TrackClusters(inUpsert, clusters)
	assert.Equal(t, []string{"one"}, migration.LeftBehind)

	migration.TrackClusters(inSync, clusters)
	clusters[1].Labels = nil
	migration.TrackClusters(inSync, clusters)
	assert.Equal(t, []string{"one"}, migration.LeftBehind, "in Sync the label uninstalls")

	clusters[0].Labels = labels
	migration.TrackClusters(inSync, clusters)
	assert.Empty(t, migration.LeftBehind)
}
