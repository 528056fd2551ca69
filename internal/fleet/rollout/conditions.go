package rollout

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The types of a record's conditions.
const (
	conditionReady    = "Ready"
	conditionDeployed = "Deployed"
	conditionMigrated = "Migrated"
	conditionBlocked  = "Blocked"
	conditionWaiting  = "Waiting"
)

// maxMessageLength is how many characters of a message a record keeps.
const maxMessageLength = 2000

// changeStatus alters the status in memory, and brings the fields and conditions
// that follow from it up to date.
func (r *Record) changeStatus(change func(*Status)) {
	status := &r.Status
	status.SchemaVersion = schemaVersion
	status.ObservedGeneration = r.Generation

	change(status)
	status.SetIntent(status.Intent()) // which tells the record from one of the first release

	if status.Phase.Reached(Adopting) {
		status.SetFormerNamespaces(status.FormerNamespaces()) // so that it WasAdopted
	}

	if status.Health == "" {
		status.Health = Unknown
	}
	ready := conditionStatus(status.Health == Healthy)
	if status.Health == Unknown {
		ready = metav1.ConditionUnknown
	}
	status.setCondition(conditionReady, ready, string(status.Health), "")

	if status.Phase != "" {
		migrated := conditionStatus(status.Phase.Switched())
		status.setCondition(conditionMigrated, migrated, string(status.Phase), "")
	}
}

// SetDeployed says whether the reachable clusters have synced the recorded commit.
func (s *Status) SetDeployed(deployed bool, reason string) {
	s.setCondition(conditionDeployed, conditionStatus(deployed), reason, "")
}

// Deployed reports whether the deploy of the recorded commit succeeded.
func (s Status) Deployed() bool {
	return meta.IsStatusConditionTrue(s.Conditions, conditionDeployed)
}

// Blocked says why the last job stopped, or "" if it succeeded.
func (s Status) Blocked() string {
	return s.messageIf(conditionBlocked)
}

// BlockedBy returns the reason that goes with Blocked, or "".
func (s Status) BlockedBy() Reason {
	if s.Blocked() == "" {
		return ""
	}
	return Reason(meta.FindStatusCondition(s.Conditions, conditionBlocked).Reason)
}

// Waiting says what work is under way and what it waits for, or "" if there is none.
func (s Status) Waiting() string {
	return s.messageIf(conditionWaiting)
}

func (s *Status) setWaiting(reason, message string) {
	s.setCondition(conditionWaiting, metav1.ConditionTrue, reason, message)
}

func (s *Status) stopWaiting() {
	meta.RemoveStatusCondition(&s.Conditions, conditionWaiting)
}

// messageIf returns the message of a condition, or "" unless that is true.
func (s Status) messageIf(name string) string {
	if !meta.IsStatusConditionTrue(s.Conditions, name) {
		return ""
	}
	return meta.FindStatusCondition(s.Conditions, name).Message
}

func (s *Status) setCondition(name string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&s.Conditions, metav1.Condition{
		Type:               name,
		Status:             status,
		Reason:             reason,
		Message:            truncate(message),
		ObservedGeneration: s.ObservedGeneration,
	})
}

func conditionStatus(isTrue bool) metav1.ConditionStatus {
	if isTrue {
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}

func truncate(message string) string {
	return fmt.Sprintf("%.*s", maxMessageLength, message)
}
