package rollout

// What a migration must remember for good is kept in conditions, because the first CRD
// keeps those too.

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The types of these conditions.
const (
	conditionStarted        = "MigrationStarted"
	conditionAddonsListed   = "AddonsListed"
	conditionNamespacesLeft = "NamespacesLeft"
)

// The actions by which a record's history is read.
const (
	DeployAction   = "deploy"
	RemoveAction   = "remove"
	RollbackAction = "rollback"
)

// Intent says who has last started a migration, or that a person has called it off.
type Intent string

// The intents.
const (
	NotStarted          Intent = "NotStarted"
	StartedByPerson     Intent = "StartedByPerson"
	StartedByReconciler Intent = "StartedByReconciler"
	RolledBack          Intent = "RolledBack" // from the first write of a rollback
)

// Intent returns the migration's intent.
func (s Status) Intent() Intent {
	if condition := meta.FindStatusCondition(s.Conditions, conditionStarted); condition != nil {
		return Intent(condition.Reason)
	}
	return NotStarted
}

// SetIntent records the migration's intent.
func (s *Status) SetIntent(intent Intent) {
	isStarted := intent == StartedByPerson || intent == StartedByReconciler
	s.setCondition(conditionStarted, conditionStatus(isStarted), string(intent), "")
}

// AddonsListed reports whether this rollback has told people which Addons to orphan.
// Until then, nobody can confirm that they have.
func (s Status) AddonsListed() bool {
	return meta.IsStatusConditionTrue(s.Conditions, conditionAddonsListed)
}

// SetAddonsListed records the answer of AddonsListed.
func (s *Status) SetAddonsListed(listed bool) {
	if listed {
		s.setCondition(conditionAddonsListed, metav1.ConditionTrue, "Listed", "")
	} else {
		meta.RemoveStatusCondition(&s.Conditions, conditionAddonsListed)
	}
}

// FormerNamespaces are those that have left an addon since it first had an Addon. They
// may still have addon-operator's labels, and the next Addon would then delete them.
type FormerNamespaces struct {
	Names []string
	// IsIncomplete means that there may be others.
	IsIncomplete bool
}

// reasonIncomplete is the reason of the condition while FormerNamespaces.IsIncomplete.
const reasonIncomplete = "Incomplete"

// WasAdopted reports whether the addon has ever had an Addon on this shard.
func (s Status) WasAdopted() bool {
	return meta.FindStatusCondition(s.Conditions, conditionNamespacesLeft) != nil
}

// FormerNamespaces returns those that are recorded.
func (s Status) FormerNamespaces() FormerNamespaces {
	condition := meta.FindStatusCondition(s.Conditions, conditionNamespacesLeft)
	if condition == nil {
		return FormerNamespaces{}
	}
	return FormerNamespaces{
		Names:        strings.Fields(condition.Message),
		IsIncomplete: condition.Reason == reasonIncomplete,
	}
}

// SetFormerNamespaces records them, and with that that the addon WasAdopted.
func (s *Status) SetFormerNamespaces(former FormerNamespaces) {
	names := strings.Join(slices.Compact(slices.Sorted(slices.Values(former.Names))), " ")
	isIncomplete := former.IsIncomplete || len(names) > maxMessageLength

	reason := "Listed"
	if isIncomplete {
		reason = reasonIncomplete
	}
	s.setCondition(conditionNamespacesLeft, conditionStatus(isIncomplete || names != ""), reason, names)
}

// upgrade gives a record of the first release these conditions, from its phase and
// history. It leaves any other as it is.
func (s *Status) upgrade() {
	if s.Phase == "" || meta.FindStatusCondition(s.Conditions, conditionStarted) != nil {
		return
	}

	intent := NotStarted
	wasAdopted := s.Phase.Reached(Adopting) || s.Phase.In(RollingBack, PartlyRolledBack)
	wasOrphaned := false
	lastAction := "" // apart from deploys
	var former FormerNamespaces

	for _, event := range s.History {
		wasAdopted = wasAdopted || event.Phase.Reached(Adopted) || event.Phase == PartlyRolledBack
		wasOrphaned = wasOrphaned || event.Phase == PartlyRolledBack
		former.IsIncomplete = former.IsIncomplete || wasOrphaned && event.Action == DeployAction

		if event.Action == RollbackAction {
			intent = RolledBack
		}
		if event.Action != DeployAction {
			lastAction = event.Action
		}

		hasListed := event.Action == RollbackAction && event.Result == Succeeded
		s.SetAddonsListed(event.Phase == PartlyRolledBack && (hasListed || s.AddonsListed()))
	}

	switch {
	case s.Phase.InRollback() || s.Phase == Upserting && lastAction == RollbackAction:
		intent = RolledBack
	case s.Phase.Migrating():
		intent = StartedByPerson
	}
	s.SetIntent(intent)

	if wasAdopted {
		s.SetFormerNamespaces(former)
	}
}
