package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// claims are the other records of a shard.
type claims []*rollout.Record

func (d deployment) otherClaims(ctx context.Context) (claims, error) {
	records, err := d.Store.List(ctx)
	return slices.DeleteFunc(records, func(r *rollout.Record) bool {
		return r.Spec.Addon == d.Addon && r.Spec.Environment == d.Environment
	}), err
}

func (c claims) include(ref hive.Ref) bool {
	return slices.ContainsFunc(c, func(r *rollout.Record) bool { return ref.In(r.Status.Applied) })
}

// checkEnvironments refuses to let two environments that share a shard overwrite each other.
func (c claims) checkEnvironments(environment string, wanted []hive.Ref) error {
	var details []string
	for _, record := range c {
		for _, ref := range record.Status.Applied {
			if record.Spec.Environment != environment && ref.In(wanted) {
				details = append(details, fmt.Sprintf("%s belongs to %s in %s", ref, record.Spec.Addon, record.Spec.Environment))
			}
		}
	}
	return rollout.Refuse(rollout.OtherOwner, "another environment deploys the same names to this shard").Over(details)
}

// pruning is what becomes of the applied objects that an addon no longer wants.
type pruning struct {
	doomed []hive.Object
	// shared names the doomed sets whose resources have to outlive them.
	shared []hive.Ref
	// undecided stay on the shard and in the record, for a later deploy.
	undecided []hive.Ref
}

// planPruning dooms what the record lists, the addon does not want, head does not
// render for any addon, and no other record claims.
func (d deployment) planPruning(ctx context.Context, wanted []hive.Ref, others claims) (p pruning, err error) {
	unwanted := slices.DeleteFunc(slices.Clone(d.Status().Applied), func(ref hive.Ref) bool { return ref.In(wanted) })
	if len(unwanted) == 0 {
		return p, nil
	}
	renders, unknown := d.repository.Renders()
	if unknown != nil {
		for _, ref := range unwanted {
			d.Note(fmt.Sprintf("%s is not pruned yet, as another addon may render it: %v", ref, unknown))
		}
		return pruning{undecided: unwanted}, nil
	}
	rendered := slices.Concat(slices.Collect(maps.Values(renders))...)
	names := hive.RefsOf(rendered)
	for _, ref := range unwanted {
		if ref.In(names) || others.include(ref) {
			d.Note(fmt.Sprintf("%s stays: another addon has it now", ref))
			continue
		}
		live, err := d.Hive.Get(ctx, ref)
		if errors.Is(err, hive.ErrUnknownKind) {
			d.Note(fmt.Sprintf("%s is forgotten: the shard no longer serves %s", ref, ref.APIVersion))
		} else if err != nil {
			return p, err
		}
		if live != nil {
			d.Show(live, nil)
			p.doomed = append(p.doomed, *live)
		}
	}
	p.shared, err = d.findShared(ctx, p.doomed, rendered)
	return p, err
}

// findShared finds the doomed sets whose deletion would take from a cluster what
// head still delivers there, as when an addon's id changes and its label does not.
func (d deployment) findShared(ctx context.Context, doomed, rendered []hive.Object) (shared []hive.Ref, err error) {
	var clusters []hive.Cluster
	for _, object := range doomed {
		set := hive.SyncSet{Unstructured: object}
		if !set.Ref().IsSelectorSyncSet() {
			continue
		}
		if clusters == nil {
			if clusters, err = d.Clusters(ctx); err != nil {
				return nil, err
			}
		}
		if heir, found := heirOf(set, rendered, clusters); found {
			shared = append(shared, set.Ref())
			d.Note(fmt.Sprintf("%s shares resources with %s, so it goes through Upsert and nothing is uninstalled; these stay on its clusters: %s",
				set.Ref(), heir.Ref(), rollout.Some(describeAll(dropped(set, heir)))))
		}
	}
	return shared, nil
}

func describeAll(refs []hive.Ref) []string {
	texts := []string{"all that they share"}
	for _, ref := range refs {
		texts = append(texts, ref.String())
	}
	return texts
}

// heirOf returns a rendered set that needs some resource of set on some cluster.
func heirOf(set hive.SyncSet, rendered []hive.Object, clusters []hive.Cluster) (hive.SyncSet, bool) {
	delivered := addonform.Delivered(set)
	needed := func(ref hive.Ref) bool { return ref.In(delivered) || hive.NamespaceRef(ref.Namespace).In(delivered) }
	selected, _ := set.Selected(clusters) // an invalid selector selects nothing, for Hive too
	for _, object := range rendered {
		other := hive.SyncSet{Unstructured: object}
		if other.Ref().IsSelectorSyncSet() && slices.ContainsFunc(addonform.Delivered(other), needed) {
			if both, _ := other.Selected(selected); len(both) > 0 {
				return other, true
			}
		}
	}
	return hive.SyncSet{}, false
}

// prune deletes in the reverse of the order of applying, so that a Namespace goes last.
func (d deployment) prune(ctx context.Context, p pruning) error {
	for _, object := range slices.Backward(p.doomed) {
		d.Progress("deleting %s", hive.RefOf(object))
		var err error
		if hive.RefOf(object).In(p.shared) {
			err = syncset.Abandon(ctx, d.Session, hive.SyncSet{Unstructured: object})
		} else {
			err = d.Hive.Delete(ctx, object)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
