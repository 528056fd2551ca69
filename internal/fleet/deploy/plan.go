package deploy

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// plan is what a deploy would do to the live shard.
type plan struct {
	// phase is the one that the deploy works in, and records.
	phase   rollout.Phase
	release rollout.Release
	render  []hive.Object
	// legacy is the legacy set as rendered. During a migration the main set is
	// derived from it.
	legacy hive.SyncSet
	// changes has one entry for each object to apply, the main set first.
	changes []change
	pruning pruning
	// ignored is what the clusters will lack of an Addon form's release.
	ignored []addonform.Ignored
	// overrulesRejection says that a person has confirmed a release that was rolled back.
	overrulesRejection bool
}

// change is one object as it is, and as it will be.
type change struct {
	live *hive.Object // nil if there is none
	want hive.Object
	// next is want as the server would store it.
	next hive.Object
	// recorded says that the record lists the object, so scoper has deployed it.
	recorded bool
}

func (c change) ref() hive.Ref {
	return hive.RefOf(c.want)
}

// mainSet returns the change to the addon's main set.
func (p plan) mainSet() change {
	return p.changes[0]
}

// appliesAddonForm reports whether the main set is the Addon form, and not the legacy set.
func (p plan) appliesAddonForm() bool {
	return p.phase.Reached(rollout.Adopted)
}

// wanted names the objects that the plan applies.
func (p plan) wanted() []hive.Ref {
	refs := make([]hive.Ref, len(p.changes))
	for i, c := range p.changes {
		refs[i] = c.ref()
	}
	return refs
}

// makePlan compares a render with the live shard, and stores nothing. It refuses
// a render that is invalid, or that takes objects from another environment.
func (d deployment) makePlan(ctx context.Context, release rollout.Release, render []hive.Object) (plan, error) {
	p, others, err := d.planChanges(ctx, release, render)
	if err != nil {
		return plan{}, err
	}

	p.pruning, err = d.planPruning(ctx, p.wanted(), others)
	return p, err
}

// planChanges is makePlan without the pruning. It also returns the records that it has read.
func (d deployment) planChanges(
	ctx context.Context, release rollout.Release, render []hive.Object,
) (plan, otherRecords, error) {
	if err := d.checkRender(ctx, render); err != nil {
		return plan{}, nil, err
	}

	phase, err := d.choosePhase(ctx)
	if err != nil {
		return plan{}, nil, err
	}
	p := plan{
		phase:   phase,
		release: release,
		render:  render,
		legacy:  hive.SyncSet{Unstructured: render[0]},
	}

	mainSet, err := d.mainSetFor(ctx, phase, p.legacy)
	if err != nil {
		return plan{}, nil, err
	}
	p.changes, err = d.preview(ctx, append([]hive.Object{mainSet}, render[1:]...))
	if err != nil {
		return plan{}, nil, err
	}
	p.ignored, err = d.findIgnored(ctx, p)
	if err != nil {
		return plan{}, nil, err
	}

	others, err := d.readOtherRecords(ctx)
	if err != nil {
		return plan{}, nil, err
	}
	// The legacy set's name stays the addon's while the Addon form replaces it.
	names := append(p.wanted(), p.legacy.Ref())
	return p, others, others.checkEnvironments(d.Environment, names)
}

// choosePhase returns the phase that the deploy works in, or refuses while the
// addon is between owners. An Addon form on the shard counts for more than a
// record that is lost or out of date, because the legacy set must never come back.
func (d deployment) choosePhase(ctx context.Context) (rollout.Phase, error) {
	recorded := d.Status().Phase
	if recorded.BetweenOwners() {
		return "", d.queue(rollout.Refuse(rollout.MigrationUnderWay,
			"the phase is %s, so this release stays pending; it can be deployed after %s or the rollback",
			recorded, rollout.AdoptAction))
	}
	if recorded.Reached(rollout.Adopted) {
		return recorded, nil
	}

	form, err := hive.GetSet(ctx, d.Hive, hive.AddonSetName(d.Addon))
	if err != nil {
		return "", err
	}
	if form != nil {
		return rollout.Adopted, nil
	}

	if recorded == rollout.Checked || recorded.Migrating() {
		return recorded, nil
	}
	return rollout.Legacy, nil
}

// mainSetFor returns the main set in the form and mode that a phase calls for.
func (d deployment) mainSetFor(
	ctx context.Context, phase rollout.Phase, legacy hive.SyncSet,
) (hive.Object, error) {
	if !phase.Migrating() {
		return legacy.Unstructured, nil
	}
	if !phase.Reached(rollout.Adopted) {
		return legacy.WithMode(hive.Upsert).Unstructured, nil
	}

	if err := syncset.CheckLegacyGone(ctx, d.Session); err != nil {
		return hive.Object{}, err
	}
	form, err := backup.AnnotatedForm(d.Addon, legacy.Unstructured)
	if err != nil {
		return hive.Object{}, err
	}

	if phase == rollout.Finalized {
		return hive.SyncSet{Unstructured: form.SyncSet}.WithMode(hive.Sync).Unstructured, nil
	}
	return form.SyncSet, nil
}

// preview has the server validate every object in a dry run, and puts the
// changes into the report.
func (d deployment) preview(ctx context.Context, objects []hive.Object) ([]change, error) {
	refs := hive.RefsOf(objects)

	var changes []change
	for i, want := range objects {
		ref := refs[i]
		live, err := d.Hive.Get(ctx, ref)
		if err != nil {
			return nil, err
		}

		next, err := d.Hive.Preview(ctx, live, want)
		if err != nil {
			// The server cannot validate an object in a Namespace that was only previewed.
			namespaceComesFirst := hive.NamespaceRef(ref.Namespace).In(refs[:i])
			if !apierrors.IsNotFound(err) || !namespaceComesFirst {
				return nil, err
			}
			next = want
		}

		d.ShowChange(live, &next)
		changes = append(changes, change{
			live:     live,
			want:     want,
			next:     next,
			recorded: ref.In(d.Status().Applied),
		})
	}
	return changes, nil
}

// without returns the refs that name none of the excluded objects.
func without(refs, excluded []hive.Ref) []hive.Ref {
	return slices.DeleteFunc(slices.Clone(refs), func(ref hive.Ref) bool { return ref.In(excluded) })
}
