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

	// historyLength is how many events a record keeps.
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

// Status is what scoper has done and seen. docs/reference/addonrollout.md describes it.
type Status struct {
	SchemaVersion      int64              `json:"schemaVersion,omitempty"`
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Phase              Phase              `json:"phase,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`

	// Commit is the last one whose deploy began to write.
	Commit   string `json:"commit,omitempty"`
	Pipeline string `json:"pipeline,omitempty"`
	// RenderDigest is empty until all of Commit's render is applied.
	RenderDigest string `json:"renderDigest,omitempty"`
	// Version is that of the release which RenderDigest names, if git says it.
	Version string `json:"version,omitempty"`
	// PendingCommit is one whose deploy stopped before it wrote anything.
	PendingCommit string `json:"pendingCommit,omitempty"`

	// Applied is all that scoper may have written, and all that it may delete.
	Applied []hive.Ref `json:"applied,omitempty"`
	// Pruned names the deleted sets whose resources Hive has yet to delete.
	Pruned []string `json:"pruned,omitempty"`
	// SyncSet is the addon's main set as scoper last left it.
	SyncSet   *SetVersion `json:"syncSet,omitempty"`
	Migration *Migration  `json:"migration,omitempty"`

	// Handover is the release that a deploy job has left to the reconciler.
	Handover *Release `json:"handover,omitempty"`
	// Soak is the health gate's verdict on the release last deployed.
	Soak *Soak `json:"soak,omitempty"`
	// HealthyReleases have passed the health gate here, the latest first.
	HealthyReleases []Release `json:"healthyReleases,omitempty"`
	// Rejected are the releases that were rolled back, the latest first.
	Rejected []Rejection `json:"rejected,omitempty"`

	Observation `json:",inline"`
	History     []Event `json:"history,omitempty"`
}

// SetVersion identifies a SelectorSyncSet and its content at one time, so that
// a later job can tell whether something else has changed it.
type SetVersion struct {
	Name          string `json:"name"`
	UID           string `json:"uid"`
	Generation    int64  `json:"generation"`
	ContentDigest string `json:"contentDigest"`
}

// VersionOf describes a set as the shard returned it.
func VersionOf(set hive.SyncSet) *SetVersion {
	return &SetVersion{
		Name:          set.GetName(),
		UID:           string(set.GetUID()),
		Generation:    set.GetGeneration(),
		ContentDigest: set.ContentDigest(),
	}
}

// SameContent reports whether a set has this version's content, in any mode.
// It is false for a nil version.
func (v *SetVersion) SameContent(set hive.SyncSet) bool {
	return v != nil && v.ContentDigest == set.ContentDigest()
}

// Matches reports whether live is the same object with the same content, in any
// mode. It is false for a nil version.
func (v *SetVersion) Matches(live hive.SyncSet) bool {
	return v.SameContent(live) && v.UID == string(live.GetUID())
}

// Event is one job's entry in the history.
type Event struct {
	Time   metav1.Time `json:"time"`
	Action string      `json:"action"`
	// Result is Succeeded, the Reason of a refusal, "HandedOver" or "Failed".
	Result   string `json:"result"`
	Phase    Phase  `json:"phase,omitempty"`
	Commit   string `json:"commit,omitempty"`
	Pipeline string `json:"pipeline,omitempty"`
}

// AppliedSetNames names the SelectorSyncSets among the applied objects.
func (s Status) AppliedSetNames() []string {
	var names []string
	for _, ref := range s.Applied {
		if ref.IsSelectorSyncSet() {
			names = append(names, ref.Name)
		}
	}
	return names
}

// AddAppliedSet puts a SelectorSyncSet first among the applied objects, unless
// it is already one of them.
func (s *Status) AddAppliedSet(name string) {
	ref := hive.SelectorSyncSetRef(name)
	if !ref.In(s.Applied) {
		s.Applied = slices.Insert(s.Applied, 0, ref)
	}
}

// RemoveAppliedSet takes a SelectorSyncSet off the list of applied objects.
func (s *Status) RemoveAppliedSet(name string) {
	s.Applied = slices.DeleteFunc(s.Applied, hive.SelectorSyncSetRef(name).Same)
}

// addEvent adds to the history, newest last, and drops the oldest events.
func (s *Status) addEvent(event Event) {
	s.History = append(s.History, event)
	if excess := len(s.History) - historyLength; excess > 0 {
		s.History = s.History[excess:]
	}
}

// CheckReadable refuses a record that this scoper might misread.
func (r *Record) CheckReadable() error {
	status := r.Status
	switch {
	case status.SchemaVersion > schemaVersion:
		return Refuse(UnreadableRecord,
			"record %s has schema version %d, and this scoper knows %d; use a newer scoper",
			r.Name, status.SchemaVersion, schemaVersion)
	case status.Phase != "" && !slices.Contains(allPhases(), status.Phase):
		return Refuse(UnreadableRecord,
			"record %s has the unknown phase %q; use a newer scoper", r.Name, status.Phase)
	case status.Phase.Migrating() && status.Migration == nil:
		return Refuse(UnreadableRecord,
			"record %s is in phase %s without status.migration", r.Name, status.Phase)
	}
	return nil
}

// objectName joins words with dots. If they would make an invalid name, or one
// that other words could make too, it returns a hash of them instead.
func objectName(words ...string) string {
	for _, word := range words {
		if problems := validation.IsDNS1123Label(word); len(problems) > 0 {
			return fmt.Sprintf("hashed.%.32s", hive.Digest(words))
		}
	}
	return strings.Join(words, ".")
}
