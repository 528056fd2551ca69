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
	NeedsConfirmation Reason = "NeedsConfirmation"
	Invalid           Reason = "Invalid"
	NotSynced         Reason = "NotSynced"
	EarlierWave       Reason = "EarlierWave"
	Paused            Reason = "Paused"
	OtherOwner        Reason = "OtherOwner"
	UnknownHistory    Reason = "UnknownHistory"
	UnreadableRecord  Reason = "UnreadableRecord"
	StillRendered     Reason = "StillRendered"
	MigrationUnderWay Reason = "MigrationUnderWay"
	OutOfOrder        Reason = "OutOfOrder"
	Unsupported       Reason = "Unsupported"
	OperatorNotReady  Reason = "OperatorNotReady"
	Drifted           Reason = "Drifted"
	GateClosed        Reason = "GateClosed"
	BadBackup         Reason = "BadBackup"
	NotHealthy        Reason = "NotHealthy"
)

// Refusal is the error of a job that stopped on purpose.
type Refusal struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// Details name each cluster or object that stands in the way.
	Details []string `json:"details,omitempty"`
}

// Refuse returns a refusal without details.
func Refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Over returns the refusal with these details, or nil if there are none.
func (r *Refusal) Over(details []string) error {
	if len(details) == 0 {
		return nil
	}
	r.Details = details
	return r
}

func (r *Refusal) Error() string {
	text := fmt.Sprintf("%s: %s", r.Reason, r.Message)
	if len(r.Details) > 0 {
		text += ": " + Some(r.Details)
	}
	return text
}

// Some joins the first few items, and counts the others.
func Some(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:most], "; "), len(items)-most)
	}
	return strings.Join(items, "; ")
}
