// Package rollout keeps the AddonRollout record of each addon on a shard, and
// runs the jobs that change it one at a time.
//
// Everything that guards a customer's resources is in the record's status, which
// only the pipeline may write.
package rollout

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"scoper/internal/client/hive"
)

const (
	apiVersion = "scoper.dev/v1alpha1"
	kind       = "AddonRollout"
	// schemaVersion rises when an older scoper could misread a status.
	schemaVersion = 1
	historyLength = 20
)

// Record is an AddonRollout: one addon of one environment on one shard.
type Record struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status"`
}

// Spec is the part of a record that people and GitOps tools may write.
type Spec struct {
	Addon       string `json:"addon"`
	Environment string `json:"environment"`
	// Paused refuses every job but a rollback.
	Paused bool `json:"paused,omitempty"`
}

// Status is what scoper has done and seen. docs/addonrollout.md describes it.
type Status struct {
	SchemaVersion      int64              `json:"schemaVersion,omitempty"`
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Phase              Phase              `json:"phase,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	// Commit is the last one whose deploy began to write.
	Commit   string `json:"commit,omitempty"`
	Pipeline string `json:"pipeline,omitempty"`
	// RenderDigest is empty until all of Commit's render is applied.
	RenderDigest  string `json:"renderDigest,omitempty"`
	PendingCommit string `json:"pendingCommit,omitempty"`
	// Applied is all that scoper may have written, and all that it may delete.
	Applied     []hive.Ref `json:"applied,omitempty"`
	SyncSet     *Written   `json:"syncSet,omitempty"`
	Migration   *Migration `json:"migration,omitempty"`
	Observation `json:",inline"`
	History     []Event `json:"history,omitempty"`
}

// Written is the addon's main SelectorSyncSet as scoper last left it.
type Written struct {
	Name          string `json:"name"`
	UID           string `json:"uid"`
	Generation    int64  `json:"generation"`
	ContentDigest string `json:"contentDigest"`
}

// WrittenOf describes a set as the shard returned it.
func WrittenOf(set hive.SyncSet) *Written {
	return &Written{set.GetName(), string(set.GetUID()), set.GetGeneration(), set.ContentDigest()}
}

// Holds reports whether a set has the same content, in any mode.
func (w *Written) Holds(set hive.SyncSet) bool {
	return w != nil && w.ContentDigest == set.ContentDigest()
}

// Is reports whether live is the same object, and Holds the same.
func (w *Written) Is(live hive.SyncSet) bool { return w.Holds(live) && w.UID == string(live.GetUID()) }

// Migration is the state of a migration, from its first write.
type Migration struct {
	// Mode is the one that the release last deployed asks for.
	Mode hive.Mode `json:"mode"`
	// BackupDigest picks that release from the backup Secret.
	BackupDigest string `json:"backupDigest,omitempty"`
	// Clusters were selected when scoper last saw the set in Upsert.
	Clusters []string `json:"clusters,omitempty"`
	// LeftBehind lost their label during that time, and so kept the addon.
	LeftBehind []string `json:"leftBehind,omitempty"`
	// AddonsToOrphan are the clusters where a rollback leaves an Addon.
	AddonsToOrphan []string `json:"addonsToOrphan,omitempty"`
}

// Succeeded is the Result of a job that did its work.
const Succeeded = "Succeeded"

// Event is one job's entry in the history.
type Event struct {
	Time     metav1.Time `json:"time"`
	Action   string      `json:"action"`
	Result   string      `json:"result"`
	Phase    Phase       `json:"phase,omitempty"`
	Commit   string      `json:"commit,omitempty"`
	Pipeline string      `json:"pipeline,omitempty"`
}

// Replace changes which SelectorSyncSet is among the applied objects.
func (s *Status) Replace(gone, added string) {
	s.Applied = slices.DeleteFunc(s.Applied, hive.SelectorSyncSetRef(gone).Same)
	if ref := hive.SelectorSyncSetRef(added); added != "" && !ref.In(s.Applied) {
		s.Applied = slices.Insert(s.Applied, 0, ref)
	}
}

// remember adds to the history, newest last, and forgets the oldest.
func (s *Status) remember(event Event) {
	s.History = append(s.History, event)
	s.History = s.History[max(0, len(s.History)-historyLength):]
}

// Readable fails for a record that this scoper might misread.
func (r *Record) Readable() error {
	switch status := r.Status; {
	case status.SchemaVersion > schemaVersion:
		return Refuse(UnreadableRecord, "record %s has schema version %d, and this scoper knows %d; use a newer scoper", r.Name, status.SchemaVersion, schemaVersion)
	case status.Phase != "" && !slices.Contains(phases(), status.Phase):
		return Refuse(UnreadableRecord, "record %s has the unknown phase %q; use a newer scoper", r.Name, status.Phase)
	case status.Phase.Migrating() && status.Migration == nil:
		return Refuse(UnreadableRecord, "record %s is in phase %s without status.migration", r.Name, status.Phase)
	}
	return nil
}

// objectName joins words with dots. If they make no valid name, or one that
// other words could make too, a hash stands in for them.
func objectName(words ...string) string {
	if slices.ContainsFunc(words, func(word string) bool { return len(validation.IsDNS1123Label(word)) > 0 }) {
		return fmt.Sprintf("hashed.%.32s", hive.Digest(words))
	}
	return strings.Join(words, ".")
}
