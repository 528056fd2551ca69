package hive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const clusterSyncKind = "ClusterSync"

// maxClockSkew is how far Hive's clock may be behind the API server's.
const maxClockSkew = 5 * time.Second

// Entry is what a ClusterSync says about one SelectorSyncSet.
type Entry struct {
	// Generation is the generation of the set that Hive last tried to apply.
	Generation int64
	Succeeded  bool
	// Failure is Hive's message if it did not succeed. It may quote a Secret.
	Failure string
	// ToDelete counts the resources that Hive will delete from the cluster when
	// the set stops matching it.
	ToDelete int
	// Changed is when Hive last changed the entry, by its own clock.
	Changed time.Time
	// Malformed says why the rest cannot be trusted. ClusterSync is an internal
	// API of Hive, and may change without notice.
	Malformed string
}

// WhyNotApplied says why the cluster does not have this generation of the set, or returns
// "" if it has. failed tells a failure from a sync that has yet to happen.
func (s SyncSet) WhyNotApplied(cluster Cluster) (why string, failed bool) {
	entry, found := cluster.Entries[s.GetName()]
	switch {
	case !found:
		return "Hive has not applied it", false
	case entry.Malformed != "":
		return "its ClusterSync has an unexpected shape: " + entry.Malformed, true
	case entry.Generation != s.GetGeneration():
		return fmt.Sprintf("it has generation %d, not %d", entry.Generation, s.GetGeneration()), false
	case entry.predates(s):
		return "it has an earlier SelectorSyncSet of this name", false
	case entry.Succeeded:
		return "", false
	default:
		return s.describeFailure(entry), true
	}
}

// IsOfEarlierSet reports whether the entry is about an earlier set of this name,
// which Hive could take for this one, now or after a change.
func (e Entry) IsOfEarlierSet(set SyncSet) bool {
	return e.Generation > set.GetGeneration() || e.Generation == set.GetGeneration() && e.predates(set)
}

// predates reports whether the entry is older than the set, and so is about an
// earlier set of the same name. Only the time can tell: entries hold no UID, and
// a set that is created again restarts at generation 1.
func (e Entry) predates(set SyncSet) bool {
	return e.Changed.Add(maxClockSkew).Before(set.GetCreationTimestamp().Time)
}

// clusterSync is the part of Hive's ClusterSync that scoper reads.
type clusterSync struct {
	Metadata metadata `json:"metadata"`
	Status   notNull[struct {
		SelectorSyncSets notNull[entries] `json:"selectorSyncSets"`
	}] `json:"status"`
}

// entries holds the entries of a ClusterSync by the name of their set.
type entries map[string]Entry

// UnmarshalJSON reads the list of entries. One of an unexpected shape is marked
// as Malformed. One without a name is an error, as it could be about any set.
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
		if _, duplicate := (*e)[name]; duplicate {
			entry.Malformed = "two entries have this name"
		}
		(*e)[name] = entry
	}
	return nil
}

// parseEntry returns the name of a set and its entry. An unknown field makes the
// entry Malformed: if Hive renamed resourcesToDelete, it must not look as if there
// were nothing to delete.
func parseEntry(text []byte) (string, Entry) {
	var raw struct {
		Name               string              `json:"name"`
		ObservedGeneration *int64              `json:"observedGeneration"`
		Result             string              `json:"result"`
		FailureMessage     string              `json:"failureMessage"`
		ResourcesToDelete  notNull[[]struct{}] `json:"resourcesToDelete"`
		LastTransitionTime metav1.Time         `json:"lastTransitionTime"`
		FirstSuccessTime   metav1.Time         `json:"firstSuccessTime"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&raw); err != nil {
		return raw.Name, Entry{Malformed: err.Error()}
	}

	if raw.ObservedGeneration == nil {
		return raw.Name, Entry{Malformed: "observedGeneration is missing"}
	}
	if raw.Result != "Success" && raw.Result != "Failure" {
		return raw.Name, Entry{Malformed: fmt.Sprintf("the result is %q", raw.Result)}
	}

	return raw.Name, Entry{
		Generation: *raw.ObservedGeneration,
		Succeeded:  raw.Result == "Success",
		Failure:    withoutPatch(raw.FailureMessage),
		ToDelete:   len(raw.ResourcesToDelete.value),
		Changed:    raw.LastTransitionTime.Time,
	}
}
