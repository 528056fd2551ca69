//go:build e2e

package page

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// object is a Kubernetes object, or a part of one.
type object = map[string]any

// resources lists what a mockShard serves, in every API group.
var resources = []metav1.APIResource{
	{Name: "addonrollouts", Kind: "AddonRollout", Namespaced: true},
	{Name: "clusterdeployments", Kind: "ClusterDeployment", Namespaced: true},
	{Name: "clustersyncs", Kind: "ClusterSync", Namespaced: true},
	{Name: "leases", Kind: "Lease", Namespaced: true},
	{Name: "selectorsyncsets", Kind: "SelectorSyncSet"},
}

// mockShard is an API server that only lists.
type mockShard struct {
	name     string
	wave     int
	isDown   bool
	clusters []*cluster
	installs []*install
}

type cluster struct {
	name          string
	isHibernating bool
}

// install is one addon on one shard, where every cluster has it.
type install struct {
	record rollout.Record
	// failures has Hive's message for each cluster where it could not apply the set.
	failures map[*cluster]string
	// behind clusters have the generation before.
	behind map[*cluster]bool
	// unhealthy clusters report that to the metrics.
	unhealthy map[*cluster]bool
}

// generation is that of every set.
const generation = 7

// mainSet returns the set that the install's phase calls for, and false between owners.
func (i *install) mainSet() (hive.SyncSet, bool) {
	phase := i.record.Status.Phase

	name := hive.LegacySetName(i.record.Spec.Addon)
	if phase.Reached(rollout.Adopted) {
		name = hive.AddonSetName(i.record.Spec.Addon)
	}

	set := hive.SyncSet{Unstructured: hive.Object{Object: object{
		"apiVersion": "hive.openshift.io/v1",
		"kind":       "SelectorSyncSet",
		"metadata":   object{"name": name, "uid": name, "generation": int64(generation)},
		"spec":       object{"clusterDeploymentSelector": object{}},
	}}}
	return set, !phase.BetweenOwners()
}

// savedRecord returns the record, with the main set as scoper would have noted it.
func (i *install) savedRecord() rollout.Record {
	record := i.record
	record.APIVersion = rollout.Kind().APIVersion
	record.Kind = rollout.Kind().Kind

	if set, exists := i.mainSet(); exists {
		record.Status.Applied = []hive.Ref{set.Ref()}
		record.Status.SyncSet = rollout.VersionOf(set)
	}
	if record.Status.Phase.Migrating() && record.Status.Migration == nil {
		record.Status.Migration = &rollout.Migration{Mode: hive.Sync}
	}
	return record
}

func (s *mockShard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.isDown {
		http.Error(w, "the API server is starting", http.StatusServiceUnavailable)
		return
	}

	for _, resource := range resources {
		if path.Base(r.URL.Path) == resource.Name {
			reply(w, object{"kind": resource.Kind + "List", "items": s.list(resource.Kind)})
			return
		}
	}
	reply(w, metav1.APIResourceList{APIResources: resources})
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func (s *mockShard) list(kind string) []any {
	items := []any{}

	for _, i := range s.installs {
		set, exists := i.mainSet()
		if kind == "SelectorSyncSet" && exists {
			items = append(items, set.Object)
		}
		if kind == "AddonRollout" {
			items = append(items, i.savedRecord())
		}
	}

	for _, c := range s.clusters {
		if kind == "ClusterDeployment" {
			items = append(items, s.clusterDeployment(c))
		}
		if kind == "ClusterSync" {
			items = append(items, s.clusterSync(c))
		}
	}
	return items
}

func (s *mockShard) metadata(c *cluster) object {
	return object{"namespace": s.name, "name": c.name}
}

func (s *mockShard) clusterID(c *cluster) string {
	return s.name + "-" + c.name
}

func (s *mockShard) clusterDeployment(c *cluster) object {
	spec := object{"installed": true, "clusterMetadata": object{"clusterID": s.clusterID(c)}}
	unreachable := "False"
	if c.isHibernating {
		spec["powerState"] = "Hibernating"
		unreachable = "True"
	}

	return object{
		"metadata": s.metadata(c),
		"spec":     spec,
		"status":   object{"conditions": []object{{"type": "Unreachable", "status": unreachable}}},
	}
}

func (s *mockShard) clusterSync(c *cluster) object {
	entries := []object{}
	for _, i := range s.installs {
		set, exists := i.mainSet()
		if !exists {
			continue
		}

		entry := object{"name": set.GetName(), "observedGeneration": generation, "result": "Success"}
		if c.isHibernating || i.behind[c] {
			entry["observedGeneration"] = generation - 1
		}
		if message, failed := i.failures[c]; failed {
			entry["result"] = "Failure"
			entry["failureMessage"] = message
		}
		entries = append(entries, entry)
	}

	return object{"metadata": s.metadata(c), "status": object{"selectorSyncSets": entries}}
}

var addonInQuery = regexp.MustCompile(`name="([^"]*)"`)

// serveMetrics answers the two queries for an Addon's health: when each cluster last
// reported, and whether it was healthy. It answers for every cluster that is awake.
func (f *fleet) serveMetrics(w http.ResponseWriter, r *http.Request) {
	query := r.FormValue("query")
	addon := addonInQuery.FindStringSubmatch(query)
	if addon == nil {
		f.t.Errorf("the mock does not know the query %.200s", query)
		return
	}

	now := time.Now().Unix()
	samples := []object{}
	for _, s := range f.shards {
		i := s.find(addon[1])

		for _, c := range s.clusters {
			if i == nil || c.isHibernating {
				continue
			}

			value := int64(1)
			if strings.Contains(query, "timestamp(") {
				value = now
			} else if i.unhealthy[c] {
				value = 0
			}
			samples = append(samples, object{"metric": object{"_id": s.clusterID(c)}, "value": []any{now, fmt.Sprint(value)}})
		}
	}

	reply(w, object{"status": "success", "data": object{"resultType": "vector", "result": samples}})
}

// find returns nil for an addon that the shard has no record of.
func (s *mockShard) find(addon string) *install {
	for _, i := range s.installs {
		if i.record.Spec.Addon == addon {
			return i
		}
	}
	return nil
}
