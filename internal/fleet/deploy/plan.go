package deploy

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// plan is what a deploy would do to the live shard.
type plan struct {
	// phase is the one that the deploy works in, and records.
	phase        rollout.Phase
	renderDigest string
	// legacy is the legacy set as rendered. During a migration the main set is
	// derived from it.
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
	// recorded says that the record lists the object, so scoper has deployed it.
	recorded bool
}

func (c change) ref() hive.Ref {
	return hive.RefOf(c.want)
}

// altersShard reports whether the object is new, or differs from the live one.
func (c change) altersShard() bool {
	if c.live == nil {
		return true
	}
	return hive.Digest(hive.WithoutServerFields(*c.live).Object) != hive.Digest(hive.WithoutServerFields(c.next).Object)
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

func (p plan) countChanged() int {
	count := 0
	for _, c := range p.changes {
		if c.altersShard() {
			count++
		}
	}
	return count
}

// makePlan compares a render with the live shard, and stores nothing. It refuses
// a render that is invalid, or that takes objects from another environment.
func (d deployment) makePlan(ctx context.Context, render []hive.Object) (plan, error) {
	phase, err := d.choosePhase(ctx)
	if err != nil {
		return plan{}, err
	}

	if problems := validateRender(d.Addon, render); len(problems) > 0 {
		invalid := rollout.Refuse(rollout.Invalid, "the render cannot be applied safely")
		return plan{}, invalid.IfAny(problems)
	}

	p := plan{
		phase:        phase,
		renderDigest: Digest(render),
		legacy:       hive.SyncSet{Unstructured: render[0]},
	}

	mainSet, err := d.mainSetFor(ctx, phase, p.legacy)
	if err != nil {
		return plan{}, err
	}
	p.changes, err = d.preview(ctx, append([]hive.Object{mainSet}, render[1:]...))
	if err != nil {
		return plan{}, err
	}

	others, err := d.readOtherRecords(ctx)
	if err != nil {
		return plan{}, err
	}
	// The legacy set's name stays the addon's while the Addon form replaces it.
	names := append(p.wanted(), p.legacy.Ref())
	if err := others.checkEnvironments(d.Environment, names); err != nil {
		return plan{}, err
	}

	p.pruning, err = d.planPruning(ctx, p.wanted(), others)
	if err != nil {
		return plan{}, err
	}
	return p, nil
}

// choosePhase returns the phase that the deploy works in, or refuses while the
// addon is between owners. An Addon form on the shard counts for more than a
// record that is lost or out of date, because the legacy set must never come back.
func (d deployment) choosePhase(ctx context.Context) (rollout.Phase, error) {
	recorded := d.Status().Phase
	if recorded.BetweenOwners() {
		return "", rollout.Refuse(rollout.MigrationUnderWay,
			"the phase is %s, so this release stays pending; run this job again after %s or the rollback",
			recorded, rollout.AdoptAction)
	}
	if recorded.Reached(rollout.Adopted) {
		return recorded, nil
	}

	form, err := d.Hive.SelectorSyncSet(ctx, hive.AddonSetName(d.Addon))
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
