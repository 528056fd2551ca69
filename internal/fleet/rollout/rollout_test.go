package rollout

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
)

func TestCountsHealth(t *testing.T) {
	for counts, want := range map[Counts]Health{
		{}:                                    Healthy,
		{Total: 2, Synced: 1, Unreachable: 1}: Healthy,
		{Total: 1, Unreachable: 1}:            Unknown,
		{Total: 2, Synced: 1, Pending: 1}:     Degraded,
		{Total: 2, Synced: 1, Failed: 1}:      Degraded,
		{Total: 2, Failed: 1, Unreachable: 1}: Unhealthy,
	} {
		assert.Equal(t, want, counts.Health(), "%+v", counts)
	}
}

func testView(t *testing.T) View {
	var set hive.SyncSet
	require.NoError(t, yaml.Unmarshal([]byte("{kind: SelectorSyncSet, metadata: {name: main, generation: 1}, spec: {clusterDeploymentSelector: {matchLabels: {a: b}}}}"), &set))
	cluster := func(name string) hive.Cluster {
		return hive.Cluster{Name: name, Installed: true, Labels: map[string]string{"a": "b"}, Entries: map[string]hive.Entry{"main": {Generation: 1, Succeeded: true}}}
	}
	return View{Sets: map[string]hive.SyncSet{"main": set}, Clusters: []hive.Cluster{cluster("one"), cluster("two")}}
}

func TestHealthIsThatOfTheWorstComponent(t *testing.T) {
	view := testView(t)
	status := Status{Phase: Legacy, Applied: []hive.Ref{hive.SelectorSyncSetRef("main"), hive.NamespaceRef("n")}, SyncSet: &SetVersion{Name: "main"}}
	health := func() Health { status.Observe(view); return status.Health }
	assert.Equal(t, Healthy, health())
	assert.Equal(t, Counts{Total: 2, Synced: 2}, status.Clusters)

	status.Phase = Released
	assert.Equal(t, Degraded, health())
	status.Phase = Adopted
	assert.Equal(t, Unknown, health(), "until the metrics are read")
	view.Operator = &Component{Name: OperatorComponent, Health: Healthy}
	assert.Equal(t, Healthy, health())
	view.Operator = nil
	assert.Equal(t, Healthy, health(), "their last answer stands")
	status.AddAppliedSet("missing")
	assert.Equal(t, Unhealthy, health())
}

func TestTrackFindsClustersThatLostTheirLabelInUpsert(t *testing.T) {
	view, migration := testView(t), new(Migration)
	set, label := view.Sets["main"], view.Clusters[0].Labels
	migration.TrackClusters(set, view.Clusters)
	view.Clusters[0].Labels = nil
	migration.TrackClusters(set, view.Clusters)
	assert.Equal(t, []string{"one"}, migration.LeftBehind)

	migration.TrackClusters(set.WithMode(hive.Sync), view.Clusters)
	view.Clusters[1].Labels = nil
	migration.TrackClusters(set.WithMode(hive.Sync), view.Clusters)
	assert.Equal(t, []string{"one"}, migration.LeftBehind, "in Sync the label uninstalls")

	view.Clusters[0].Labels = label
	migration.TrackClusters(set.WithMode(hive.Sync), view.Clusters)
	assert.Empty(t, migration.LeftBehind)
}

func TestReadable(t *testing.T) {
	assert.NoError(t, (&Record{}).CheckReadable())
	assert.NoError(t, (&Record{Status: Status{SchemaVersion: schemaVersion, Phase: Legacy}}).CheckReadable())
	for _, status := range []Status{{SchemaVersion: schemaVersion + 1}, {Phase: "Novel"}, {Phase: Upserted}} {
		assert.ErrorContains(t, (&Record{Status: status}).CheckReadable(), string(UnreadableRecord))
	}
}

func TestHistoryKeepsTheNewest(t *testing.T) {
	var status Status
	for i := range historyLength + 5 {
		status.addEvent(Event{Action: strings.Repeat("x", i)})
	}
	require.Len(t, status.History, historyLength)
	assert.Len(t, status.History[0].Action, 5)
}

func TestObjectNamesAreValidAndDistinct(t *testing.T) {
	assert.Equal(t, "oak.stage", objectName("oak", "stage"))
	seen := map[string]bool{}
	for _, words := range [][]string{{"a", "b.c"}, {"a.b", "c"}, {"oak", "Stage"}, {"oak", "stage"}, {"oak", "é"}} {
		name := objectName(words...)
		assert.Empty(t, validation.IsDNS1123Subdomain(name))
		assert.False(t, seen[name], name)
		seen[name] = true
	}
}

type crdSchema struct {
	Properties map[string]crdSchema
	Items      *crdSchema
	Enum       []Phase
}

// A field that the CRD lacks would fail every write to a shard.
func TestTheCRDHasEveryFieldAndPhase(t *testing.T) {
	text, err := os.ReadFile("../../../deploy/crd.yaml")
	require.NoError(t, err)
	var crd struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema crdSchema }
			}
		}
	}
	require.NoError(t, yaml.Unmarshal(text, &crd))
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties
	requireFields(t, reflect.TypeFor[Spec](), root["spec"])
	requireFields(t, reflect.TypeFor[Status](), root["status"])
	assert.Equal(t, allPhases(), root["status"].Properties["phase"].Enum)
}

func requireFields(t *testing.T, goType reflect.Type, schema crdSchema) {
	switch goType.Kind() {
	case reflect.Pointer:
		requireFields(t, goType.Elem(), schema)
	case reflect.Slice:
		requireFields(t, goType.Elem(), *schema.Items)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(goType) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				require.Contains(t, schema.Properties, key, goType)
				requireFields(t, field.Type, schema.Properties[key])
			}
		}
	default:
	}
}
