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
	if err := d.checkWaves(ctx, p.renderDigest); err != nil {
		return err
	}
	return d.checkHazards(p)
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
		d.Note(fmt.Sprintf("%s leaves %s in Upsert mode, and so stays on the clusters",
			ref, live.GetName()))
	}
	return nil
}

// checkAddonFormChange refuses an Addon that the operator would reject, or that
// would take resources from another set. next is derived from legacy.
func (d deployment) checkAddonFormChange(ctx context.Context, live, next, legacy hive.SyncSet) error {
	if rejected := addonform.ImmutableChanges(live, next); len(rejected) > 0 {
		return rollout.Refuse(rollout.Unsupported, "addon-operator would reject this release").
			IfAny(rejected)
	}

	if slices.Equal(addonform.Delivered(live), addonform.Delivered(next)) {
		return nil
	}
	return syncset.CheckOtherOwners(ctx, d.Session, legacy)
}

// checkWaves holds a deploy back until each earlier wave has this render or a
// later commit. GitLab's order of jobs is not enough, because a manual job that
// fails unlocks those after it. A dry run only notes the refusal.
func (d deployment) checkWaves(ctx context.Context, renderDigest string) error {
	err := d.CheckEarlierWaves(ctx, func(earlier rollout.Status) string {
		if !earlier.Deployed() {
			return "has no deploy that succeeded last"
		}
		if earlier.RenderDigest == renderDigest {
			return ""
		}
		// If git cannot tell, the shard does not count as having a later commit.
		if hasLaterCommit, _ := d.repository.isOutdated(ctx, d.Job, earlier); hasLaterCommit {
			return ""
		}
		return fmt.Sprintf("has another release, from commit %.12s", earlier.Commit)
	})

	if err != nil && !d.Apply {
		d.Note(fmt.Sprintf("with --apply this would stop: %v", err))
		return nil
	}
	return err
}

// checkHazards refuses a destructive plan, unless a person has confirmed it.
func (d deployment) checkHazards(p plan) error {
	hazards := slices.Concat(
		changeHazards(p.changes),
		deletionHazards(p.pruning.toDelete),
		addonFormHazards(p, d.Status()),
	)

	if d.Confirmed {
		d.Note(hazards...)
		return nil
	}
	return rollout.Refuse(rollout.NeedsConfirmation,
		"this deploy is destructive; read the diff, then play its manual job or pass --confirm").
		IfAny(hazards)
}
