package deploy

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// checkPlan refuses a plan that must not be applied, or not yet.
func (d deployment) checkPlan(ctx context.Context, p plan) error {
	if err := d.checkMigration(ctx, p); err != nil {
		return err
	}

	hazards := slices.Concat(
		changeHazards(p.changes),
		deletionHazards(p.pruning.toDelete),
		addonFormHazards(p, d.Status()),
	)
	if err := d.checkConfirmed(hazards); err != nil {
		return err
	}
	return d.checkWaves(ctx, p.release, len(hazards) > 0)
}

// checkMigration refuses the changes to the main set that no confirmation makes
// safe during a migration.
func (d deployment) checkMigration(ctx context.Context, p plan) error {
	mainSet := p.mainSet()
	if !p.phase.Migrating() || mainSet.live == nil {
		return nil
	}

	live := hive.SyncSet{Unstructured: *mainSet.live}
	next := hive.SyncSet{Unstructured: mainSet.next}
	if p.appliesAddonForm() {
		return d.checkAddonFormChange(ctx, live, next, p.legacy)
	}
	return d.checkLegacyChangeInUpsert(p.phase, live, next)
}

// checkLegacyChangeInUpsert refuses a new selector for a set that the migration
// is going to delete, and notes the resources that Upsert leaves on the clusters.
func (d deployment) checkLegacyChangeInUpsert(phase rollout.Phase, live, next hive.SyncSet) error {
	if phase.In(rollout.Upserting, rollout.Upserted) && !live.SameSelector(next) {
		return rollout.Refuse(rollout.MigrationUnderWay,
			"the selector cannot change in phase %s: a cluster that it drops may not have seen Upsert; "+
				"revert the change, or roll back", phase)
	}

	for _, ref := range droppedResources(live, next) {
		d.noteStaying(ref, live)
	}
	return nil
}

func (d deployment) noteStaying(ref hive.Ref, set hive.SyncSet) {
	d.Note(fmt.Sprintf("%s leaves %s in Upsert mode, and so stays on the clusters", ref, set.GetName()))
}

// checkAddonFormChange refuses an Addon that the operator would reject, or that
// would take resources from another set. next is derived from legacy.
func (d deployment) checkAddonFormChange(ctx context.Context, live, next, legacy hive.SyncSet) error {
	if rejected := addonform.ImmutableChanges(live, next); len(rejected) > 0 {
		return rollout.Refuse(rollout.Unsupported, "addon-operator would reject this release").
			IfAny(rejected)
	}

	for _, ref := range droppedResources(live, next) {
		if ref.Kind == "Secret" && next.Mode() == hive.Upsert {
			d.noteStaying(ref, live)
		}
	}

	if slices.Equal(addonform.Delivered(live), addonform.Delivered(next)) {
		return nil
	}
	return syncset.CheckOtherOwners(ctx, d.Session, legacy)
}

// checkConfirmed refuses a destructive plan, unless a person has confirmed it.
func (d deployment) checkConfirmed(hazards []string) error {
	if d.Confirmed {
		d.Note(hazards...)
		return nil
	}
	return rollout.Refuse(rollout.NeedsConfirmation, "this deploy is destructive").
		IfAny(hazards)
}
