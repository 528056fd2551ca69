package rollout

import "slices"

// Phase says who owns an addon's resources on a shard. One that ends in "ing" is
// recorded before its write, so the write may or may not have happened. A
// record that scoper has not deployed to has no phase.
type Phase string

// The phases of a migration, in order.
const (
	Legacy    Phase = "Legacy"    // the legacy set owns the resources
	Checked   Phase = "Checked"   // the preflight has passed
	Upserting Phase = "Upserting" // the legacy set is going into Upsert mode
	Upserted  Phase = "Upserted"  // every cluster has seen it in Upsert
	Releasing Phase = "Releasing" // it is backed up, and is being deleted
	Released  Phase = "Released"  // it is gone, and nothing owns the resources
	Adopting  Phase = "Adopting"  // the Addon form is being created
	Adopted   Phase = "Adopted"   // the Addon form exists, in Upsert mode
	Verified  Phase = "Verified"  // addon-operator was healthy on every cluster
	Finalized Phase = "Finalized" // the Addon form is in Sync mode
)

// The phases of a rollback, and that of a removal.
const (
	RollingBack      Phase = "RollingBack"      // the Addon form is being taken away
	Restored         Phase = "Restored"         // the legacy set is back, in Upsert mode
	PartlyRolledBack Phase = "PartlyRolledBack" // the same, but Addons still own the resources
	Removed          Phase = "Removed"          // the addon is gone from the shard
)

// AdoptAction names the step of a migration that creates the Addon form. A deploy
// that finds the addon between owners tells people to wait for it.
const AdoptAction = "3-adopt"

func migrationPhases() []Phase {
	return []Phase{
		Legacy, Checked, Upserting, Upserted, Releasing,
		Released, Adopting, Adopted, Verified, Finalized,
	}
}

func allPhases() []Phase {
	return append(migrationPhases(), RollingBack, Restored, PartlyRolledBack, Removed)
}

// Reached reports whether p is at or past a phase of a migration. The phases of
// a rollback or a removal have reached none, and nor has the empty phase.
func (p Phase) Reached(other Phase) bool {
	order := migrationPhases()
	return slices.Index(order, p) >= slices.Index(order, other)
}

// In reports whether p is one of the phases.
func (p Phase) In(phases ...Phase) bool {
	return slices.Contains(phases, p)
}

// InRollback reports whether a rollback has begun to restore the legacy set, and has not ended.
func (p Phase) InRollback() bool {
	return p.In(RollingBack, Restored, PartlyRolledBack)
}

// Migrating reports whether a migration has written something that no rollback has undone.
func (p Phase) Migrating() bool {
	return p.Reached(Upserting) || p.InRollback()
}

// BetweenOwners reports whether the resources are passing from one set to the
// other, so that there is no set that a deploy could safely write.
func (p Phase) BetweenOwners() bool {
	return p.In(Releasing, Released, Adopting, RollingBack)
}

// Switched reports whether addon-operator is known to own the addon on every cluster.
func (p Phase) Switched() bool {
	return p.Reached(Verified)
}
