package migrate

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// withdraw pauses the Addon, and deletes its set behind the gate. Were Hive to
// delete the Addon, the garbage collector would delete all that it owns.
func (m *migration) withdraw(ctx context.Context, form hive.SyncSet) (err error) {
	paused := form.WithMode(hive.Upsert)
	for _, resource := range paused.Resources() {
		if addonform.IsAddon(resource) {
			if err := unstructured.SetNestedField(resource.Object, true, "spec", "pause"); err != nil {
				return err
			}
		}
	}
	m.Show(&form.Unstructured, nil)
	if paused.Unstructured, err = m.Hive.Save(ctx, paused.Unstructured); err != nil || !m.Apply {
		return err
	}
	g := syncset.Gate{Session: m.Session, Set: paused, Exempt: withdrawalExcuse(m.Confirmed)}
	clusters, err := g.Wait(ctx)
	if err != nil {
		return err
	}
	err = m.Save(ctx, func(status *rollout.Status) { findAddons(status.Migration, paused, clusters) })
	if err != nil {
		return err
	}
	return g.Delete(ctx)
}

// findAddons records the clusters where an Addon will outlive its set.
func findAddons(record *rollout.Migration, form hive.SyncSet, clusters []hive.Cluster) {
	record.Track(form, clusters)
	record.AddonsToOrphan = nil
	for _, cluster := range clusters {
		_, delivered := cluster.Entries[form.GetName()]
		if reports(cluster) && (delivered || slices.Contains(record.LeftBehind, cluster.Name)) {
			record.AddonsToOrphan = append(record.AddonsToOrphan, cluster.Name)
		}
	}
}

// withdrawalExcuse passes a cluster that has slept since before phase 3, as it
// has no Addon to pause. With a confirmation it also passes those whose Addon
// cannot be paused: the cluster is out of reach, or Hive has seen Upsert and fails
// to apply it. Either may be why people roll back, and releases wait meanwhile.
func withdrawalExcuse(confirmed bool) syncset.Exemption {
	return func(set hive.SyncSet, cluster hive.Cluster) bool {
		entry, delivered := cluster.Entries[set.GetName()]
		if !delivered {
			return cluster.Quiet != "" && cluster.Entries != nil
		}
		return confirmed && (cluster.Quiet != "" || !entry.Succeeded && entry.Generation == set.GetGeneration())
	}
}
