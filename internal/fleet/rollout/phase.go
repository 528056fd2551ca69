package rollout

import "slices"

// Phase says who owns an addon's resources on a shard. One that ends in "ing" is
// recorded before its write, so the write may or may not have happened. A
// record that scoper has not deployed to has no phase.
type Phase string

// The phases, in the order of a migration, then those of a rollback and a removal.
const (
	Legacy           Phase = "Legacy"
	Checked          Phase = "Checked"
	Upserting        Phase = "Upserting"
	Upserted         Phase = "Upserted"
	Releasing        Phase = "Releasing"
	Released         Phase = "Released"
	Adopting         Phase = "Adopting"
	Adopted          Phase = "Adopted"
	Verified         Phase = "Verified"
	Finalized        Phase = "Finalized"
	RollingBack      Phase = "RollingBack"
	Restored         Phase = "Restored"
	PartlyRolledBack Phase = "PartlyRolledBack"
	Removed          Phase = "Removed"
)

func forward() []Phase {
	return []Phase{Legacy, Checked, Upserting, Upserted, Releasing, Released, Adopting, Adopted, Verified, Finalized}
}

func phases() []Phase {
	return append(forward(), RollingBack, Restored, PartlyRolledBack, Removed)
}

// Reached reports whether a migration is at or past a phase, and not on its way back.
func (p Phase) Reached(other Phase) bool {
	return slices.Index(forward(), p) >= slices.Index(forward(), other)
}

// In reports whether p is one of the phases.
func (p Phase) In(phases ...Phase) bool { return slices.Contains(phases, p) }

// Migrating reports whether a migration has written something that no rollback has undone.
func (p Phase) Migrating() bool {
	return p.Reached(Upserting) || p.In(RollingBack, Restored, PartlyRolledBack)
}

// Handover reports whether the resources are between owners, so that there is no
// SelectorSyncSet that a deploy could safely write.
func (p Phase) Handover() bool { return p.In(Releasing, Released, Adopting, RollingBack) }

// Switched reports whether addon-operator is known to own the addon on every cluster.
func (p Phase) Switched() bool { return p.Reached(Verified) }

// AdoptAction names the step of a migration that ends the Handover.
const AdoptAction = "3-adopt"
