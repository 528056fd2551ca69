package rollout

import (
	"fmt"
	"strings"
)

// Reason says in one word why a job stopped. It is the reason of the record's
// Blocked condition, and the key to the tables of refusals in the docs.
type Reason string

// The reasons.
const (
	NeedsConfirmation  Reason = "NeedsConfirmation"
	Invalid            Reason = "Invalid"
	NotSynced          Reason = "NotSynced"
	EarlierWave        Reason = "EarlierWave"
	Paused             Reason = "Paused"
	OtherOwner         Reason = "OtherOwner"
	UnknownHistory     Reason = "UnknownHistory"
	UnreadableRecord   Reason = "UnreadableRecord"
	StillRendered      Reason = "StillRendered"
	MigrationUnderWay  Reason = "MigrationUnderWay"
	OutOfOrder         Reason = "OutOfOrder"
	Unsupported        Reason = "Unsupported"
	OperatorNotReady   Reason = "OperatorNotReady"
	Drifted            Reason = "Drifted"
	GateClosed         Reason = "GateClosed"
	BadBackup          Reason = "BadBackup"
	NotHealthy         Reason = "NotHealthy"
	PendingApproval    Reason = "PendingApproval"
	NoClusterAccess    Reason = "NoClusterAccess"
	ClusterUnreachable Reason = "ClusterUnreachable"
	Replaced           Reason = "Replaced"
	Soaking            Reason = "Soaking"
	NoHealthData       Reason = "NoHealthData"
	UnhealthyRelease   Reason = "UnhealthyRelease"
	Rejected           Reason = "Rejected"
	OldCRD             Reason = "OldCRD"
)

// Refusal is the error of a job that stopped on purpose.
type Refusal struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// Details name each cluster or object that is in the way.
	Details []string `json:"details,omitempty"`
	// IsOnCourse means that nothing is wrong, and the work only needs more time.
	IsOnCourse bool `json:"-"`
}

// IsTemporary reports whether the refusal can end without a person.
func (r *Refusal) IsTemporary() bool {
	switch r.Reason {
	case NotSynced, GateClosed, NotHealthy, OperatorNotReady, PendingApproval, NoHealthData, ClusterUnreachable:
		return true
	}
	return r.IsOnCourse
}

// Refuse returns a refusal without details.
func Refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// IfAny returns the refusal with the problems as its details, or nil if there
// are no problems.
func (r *Refusal) IfAny(problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	r.Details = problems
	return r
}

func (r *Refusal) Error() string {
	text := fmt.Sprintf("%s: %s", r.Reason, r.Message)
	if len(r.Details) > 0 {
		text += ": " + JoinFirstFew(r.Details)
	}
	return text
}

// JoinFirstFew joins the first few items, and says how many more there are.
func JoinFirstFew(items []string) string {
	const limit = 5
	if len(items) <= limit {
		return strings.Join(items, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(items[:limit], "; "), len(items)-limit)
}
