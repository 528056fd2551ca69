package deploy

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// plan is a deploy that has been judged against the live shard.
type plan struct {
	phase  rollout.Phase
	digest string
	// legacy is the render's main set, in whatever form it will be applied.
	legacy hive.SyncSet
	// changes has one entry for each object to apply, the main set first.
	changes []change
	pruning pruning
}

// change is one object as it is, and as it will be.
type change struct {
	live *hive.Object // nil if there is none
	want hive.Object
	// next is want as the server would store it.
	next hive.Object
	// ours says that the record lists the object.
	ours bool
}

func (c change) ref() hive.Ref { return hive.RefOf(c.want) }

func (p plan) wanted() []hive.Ref {
	refs := make([]hive.Ref, len(p.changes))
	for i, c := range p.changes {
		refs[i] = c.ref()
	}
	return refs
}

// tally fills a format with how many objects change, and how many go.
func (p plan) tally(format string) string {
	changed := 0
	for _, c := range p.changes {
		if c.live == nil || hive.Digest(hive.Bare(*c.live).Object) != hive.Digest(hive.Bare(c.next).Object) {
			changed++
		}
	}
	return fmt.Sprintf(format, changed, len(p.pruning.doomed))
}

// prepare does all that comes before the first write, and refuses what must not happen.
func (d deployment) prepare(ctx context.Context, render []hive.Object) (p plan, err error) {
	p = plan{digest: Digest(render), legacy: hive.SyncSet{Unstructured: render[0]}}
	if p.phase, err = d.phase(ctx); err != nil {
		return p, err
	}
	if err := rollout.Refuse(rollout.Invalid, "the render cannot be applied safely").Over(faults(d.Addon, render)); err != nil {
		return p, err
	}
	main, err := d.mainSet(ctx, p.phase, p.legacy)
	if err != nil {
		return p, err
	}
	if p.changes, err = d.preview(ctx, append([]hive.Object{main}, render[1:]...)); err != nil {
		return p, err
	}
	claims, err := d.otherClaims(ctx)
	if err != nil {
		return p, err
	}
	if err := claims.checkEnvironments(d.Environment, append(p.wanted(), p.legacy.Ref())); err != nil {
		return p, err
	}
	if p.pruning, err = d.planPruning(ctx, p.wanted(), claims); err != nil {
		return p, err
	}
	if err := d.checkMigration(ctx, p); err != nil {
		return p, err
	}
	if err := d.awaitsEarlier(ctx, p.digest); err != nil {
		return p, err
	}
	return p, d.checkHazards(p)
}

func (d deployment) checkHazards(p plan) error {
	dangers := hazards(p.changes, p.pruning.doomed)
	switch main, status := p.changes[0], d.Status(); {
	case !p.phase.Reached(rollout.Adopted):
	case !status.Phase.Reached(rollout.Adopted):
		dangers = append(dangers, fmt.Sprintf("the record has lost the migration that created %s, and would resume in phase %s", main.ref(), p.phase))
	case main.live == nil && !status.SyncSet.Holds(hive.SyncSet{Unstructured: main.next}):
		dangers = append(dangers, fmt.Sprintf("%s is missing, so nothing shows which namespaces this release takes from the Addons that it left behind", main.ref()))
	}
	if d.Confirmed {
		d.Note(dangers...)
		return nil
	}
	return rollout.Refuse(rollout.NeedsConfirmation, "this deploy is destructive; read the diff, then play its manual job or pass --confirm").Over(dangers)
}

// phase returns the phase that the deploy works in. An Addon form on the shard
// outweighs a record that is lost or out of date: the legacy set must never come back.
func (d deployment) phase(ctx context.Context) (rollout.Phase, error) {
	phase := d.Status().Phase
	switch {
	case phase.Handover():
		return phase, rollout.Refuse(rollout.MigrationUnderWay, "the phase is %s, so this release stays pending; run this job again after %s or the rollback", phase, rollout.AdoptAction)
	case phase.Reached(rollout.Adopted):
		return phase, nil
	}
	form, err := d.Hive.SelectorSyncSet(ctx, hive.AddonSetName(d.Addon))
	switch {
	case form != nil:
		return rollout.Adopted, nil
	case phase == rollout.Checked || phase.Migrating():
		return phase, err
	}
	return rollout.Legacy, err
}

// mainSet returns the main set in the form that the phase calls for.
func (d deployment) mainSet(ctx context.Context, phase rollout.Phase, legacy hive.SyncSet) (hive.Object, error) {
	switch {
	case !phase.Migrating():
		return legacy.Unstructured, nil
	case !phase.Reached(rollout.Adopted):
		return legacy.WithMode(hive.Upsert).Unstructured, nil
	}
	if err := syncset.CheckLegacyGone(ctx, d.Session); err != nil {
		return hive.Object{}, err
	}
	form, err := backup.MarkedForm(d.Addon, legacy.Unstructured)
	if err != nil || phase != rollout.Finalized {
		return form.SyncSet, err
	}
	return hive.SyncSet{Unstructured: form.SyncSet}.WithMode(hive.Sync).Unstructured, nil
}

// preview has the server judge every object, before any is written.
func (d deployment) preview(ctx context.Context, objects []hive.Object) ([]change, error) {
	var changes []change
	refs := hive.RefsOf(objects)
	for i, want := range objects {
		ref := refs[i]
		live, err := d.Hive.Get(ctx, ref)
		if err != nil {
			return nil, err
		}
		next, err := d.Hive.Preview(ctx, live, want)
		if apierrors.IsNotFound(err) && hive.NamespaceRef(ref.Namespace).In(refs[:i]) {
			next, err = want, nil // its Namespace was only previewed
		}
		if err != nil {
			return nil, err
		}
		d.Show(live, &next)
		changes = append(changes, change{live, want, next, ref.In(d.Status().Applied)})
	}
	return changes, nil
}

// checkMigration refuses the changes to the main set that no confirmation makes safe.
func (d deployment) checkMigration(ctx context.Context, p plan) error {
	main := p.changes[0]
	if !p.phase.Migrating() || main.live == nil {
		return nil
	}
	live, next := hive.SyncSet{Unstructured: *main.live}, hive.SyncSet{Unstructured: main.next}
	if !p.phase.Reached(rollout.Adopted) {
		if p.phase.In(rollout.Upserting, rollout.Upserted) && !live.SelectsLike(next) {
			return rollout.Refuse(rollout.MigrationUnderWay, "the selector cannot change in phase %s: a cluster that it drops may not have seen Upsert; revert the change, or roll back", p.phase)
		}
		for _, ref := range dropped(live, next) {
			d.Note(fmt.Sprintf("%s leaves %s in Upsert mode, and so stays on the clusters", ref, live.GetName()))
		}
		return nil
	}
	if err := rollout.Refuse(rollout.Unsupported, "addon-operator would reject this release").Over(addonform.ImmutableChanges(live, next)); err != nil {
		return err
	}
	if slices.Equal(addonform.Delivered(live), addonform.Delivered(next)) {
		return nil
	}
	return syncset.CheckOtherOwners(ctx, d.Session, p.legacy)
}
