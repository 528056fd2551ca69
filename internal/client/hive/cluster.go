package hive

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Cluster is a ClusterDeployment together with its ClusterSync. Of a
// ClusterSync that has no ClusterDeployment, only Name and Entries are set.
type Cluster struct {
	Name       string // namespace/name
	ID         string // the cluster's _id in metrics
	Labels     map[string]string
	Installed  bool
	Deleting   bool
	Relocating bool
	// Fake clusters do not exist. Hive reports success for them all the same.
	Fake bool
	// Quiet says why Hive does not sync the cluster, and is empty if it does.
	Quiet string
	// Entries has what Hive last did, by the name of the SelectorSyncSet.
	Entries map[string]Entry
}

// Entry is what a ClusterSync says about one SelectorSyncSet.
type Entry struct {
	Generation int64
	Succeeded  bool
	Failure    string
	// ToDelete counts what Hive deletes once the set no longer matches.
	ToDelete int
	Changed  time.Time
	// Malformed says why the rest cannot be trusted. ClusterSync is an internal
	// API of Hive, and may change without notice.
	Malformed string
}

// Serving reports whether the cluster is installed and not being deleted.
func (c Cluster) Serving() bool { return c.Installed && !c.Deleting }

// Selected returns the serving clusters that a SelectorSyncSet selects.
func (s SyncSet) Selected(clusters []Cluster) ([]Cluster, error) {
	selector, err := s.Selector()
	if err != nil {
		return nil, err
	}
	var selected []Cluster
	for _, cluster := range clusters {
		if cluster.Serving() && selector.Matches(labels.Set(cluster.Labels)) {
			selected = append(selected, cluster)
		}
	}
	return selected, nil
}

// clockSkew is how far Hive's clock may lag the API server's.
const clockSkew = 5 * time.Second

// Lag says why the cluster does not have this generation of the set, or "" if
// it has. failed tells a failure from a sync that has yet to happen.
func (s SyncSet) Lag(cluster Cluster) (why string, failed bool) {
	entry, found := cluster.Entries[s.GetName()]
	switch {
	case !found:
		return "Hive has not applied it", false
	case entry.Malformed != "":
		return "its ClusterSync has an unexpected shape: " + entry.Malformed, true
	case entry.Generation != s.GetGeneration():
		return fmt.Sprintf("it has generation %d, not %d", entry.Generation, s.GetGeneration()), false
	case entry.Changed.Add(clockSkew).Before(s.GetCreationTimestamp().Time):
		// Entries hold no UID, and a set that is made again restarts at generation 1.
		return "it has an earlier SelectorSyncSet of this name", false
	case entry.Succeeded:
		return "", false
	case HoldsSecrets(s.Unstructured):
		return "Hive failed to apply it; its ClusterSync has the message, which may quote a Secret", true
	default:
		return "Hive failed to apply it: " + entry.Failure, true
	}
}

// Clusters reads every cluster of the shard, in two paged lists, sorted by name.
func (s *Shard) Clusters(ctx context.Context) ([]Cluster, error) {
	byName := map[string]Cluster{}
	err := List(ctx, s, Ref{APIVersion: hiveAPI, Kind: "ClusterDeployment"}, func(d clusterDeployment) {
		byName[d.Metadata.key()] = d.cluster()
	})
	if err != nil {
		return nil, err
	}
	err = List(ctx, s, Ref{APIVersion: "hiveinternal.openshift.io/v1alpha1", Kind: "ClusterSync"}, func(sync clusterSync) {
		cluster := byName[sync.Metadata.key()]
		cluster.Name, cluster.Entries = sync.Metadata.key(), sync.Status.SelectorSyncSets
		byName[cluster.Name] = cluster
	})
	if err != nil {
		return nil, err
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Cluster) int { return cmp.Compare(a.Name, b.Name) }), nil
}

type metadata struct {
	Namespace         string            `json:"namespace"`
	Name              string            `json:"name"`
	Labels            map[string]string `json:"labels"`
	Annotations       map[string]string `json:"annotations"`
	DeletionTimestamp *metav1.Time      `json:"deletionTimestamp"`
}

func (m metadata) key() string { return m.Namespace + "/" + m.Name }

func (m metadata) flag(name string) bool {
	set, _ := strconv.ParseBool(m.Annotations["hive.openshift.io/"+name])
	return set
}

type condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

type clusterDeployment struct {
	Metadata metadata `json:"metadata"`
	Spec     struct {
		Installed       bool   `json:"installed"`
		PowerState      string `json:"powerState"`
		ClusterMetadata struct {
			ClusterID string `json:"clusterID"`
		} `json:"clusterMetadata"`
	} `json:"spec"`
	Status struct {
		Conditions []condition `json:"conditions"`
	} `json:"status"`
}

func (d clusterDeployment) cluster() Cluster {
	m := d.Metadata
	_, relocating := m.Annotations["hive.openshift.io/relocate"]
	cluster := Cluster{
		Name: m.key(), ID: d.Spec.ClusterMetadata.ClusterID, Labels: m.Labels, Installed: d.Spec.Installed,
		Deleting: m.DeletionTimestamp != nil, Relocating: relocating, Fake: m.flag("fake-cluster"),
	}
	switch {
	case relocating:
		cluster.Quiet = "relocating"
	case m.flag("syncset-pause") || m.flag("reconcile-pause"):
		cluster.Quiet = "paused"
	case slices.Contains(d.Status.Conditions, condition{"Unreachable", "False"}):
	case d.Spec.PowerState == "Hibernating":
		cluster.Quiet = "hibernating"
	default:
		cluster.Quiet = "unreachable"
	}
	return cluster
}

type clusterSync struct {
	Metadata metadata `json:"metadata"`
	Status   struct {
		SelectorSyncSets entries `json:"selectorSyncSets"`
	} `json:"status"`
}

type entries map[string]Entry

// UnmarshalJSON reads entries strictly: a renamed resourcesToDelete must not
// look like an empty one.
func (e *entries) UnmarshalJSON(text []byte) error {
	var items []json.RawMessage
	if err := json.Unmarshal(text, &items); err != nil {
		return err
	}
	*e = make(entries, len(items))
	for _, item := range items {
		name, entry := parseEntry(item)
		if name == "" {
			return errors.New("a ClusterSync has an entry without a name")
		}
		if _, twice := (*e)[name]; twice {
			entry.Malformed = "two entries have this name"
		}
		(*e)[name] = entry
	}
	return nil
}

func parseEntry(text []byte) (string, Entry) {
	var raw struct {
		Name               string      `json:"name"`
		ObservedGeneration *int64      `json:"observedGeneration"`
		Result             string      `json:"result"`
		FailureMessage     string      `json:"failureMessage"`
		ResourcesToDelete  []any       `json:"resourcesToDelete"`
		LastTransitionTime metav1.Time `json:"lastTransitionTime"`
		FirstSuccessTime   metav1.Time `json:"firstSuccessTime"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&raw); {
	case err != nil:
		return raw.Name, Entry{Malformed: err.Error()}
	case raw.ObservedGeneration == nil:
		return raw.Name, Entry{Malformed: "observedGeneration is missing"}
	case raw.Result != "Success" && raw.Result != "Failure":
		return raw.Name, Entry{Malformed: fmt.Sprintf("the result is %q", raw.Result)}
	}
	return raw.Name, Entry{
		Generation: *raw.ObservedGeneration, Succeeded: raw.Result == "Success", Failure: raw.FailureMessage,
		ToDelete: len(raw.ResourcesToDelete), Changed: raw.LastTransitionTime.Time,
	}
}
