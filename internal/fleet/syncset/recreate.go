package syncset

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// Recreate applies an addon's main set, whose name may have been used before.
// live is what has that name now, or nil.
//
// A set that is made again restarts at generation 1, and a cluster that slept
// through the change keeps its ClusterSync entry for the earlier set. If the two
// generations were equal, Hive would skip that cluster, and its entry would look
// like one for the new set. So the generation is raised past that of every entry.
func Recreate(
	ctx context.Context, s *rollout.Session, live *hive.Object, want hive.Object,
) (hive.SyncSet, error) {
	clusters, err := s.ReadClusters(ctx)
	if err != nil {
		return hive.SyncSet{}, err
	}
	var highestSeen int64
	for _, cluster := range clusters {
		highestSeen = max(highestSeen, cluster.Entries[want.GetName()].Generation)
	}

	applied, err := s.Hive.Apply(ctx, live, want)
	if err != nil {
		return hive.SyncSet{}, err
	}

	for s.Apply && applied.GetGeneration() <= highestSeen {
		applied, err = raiseGeneration(ctx, s.Hive, applied, want)
		if err != nil {
			return hive.SyncSet{}, err
		}
	}
	return hive.SyncSet{Unstructured: applied}, nil
}

// raiseGeneration makes a change to a live set that means nothing to Hive, and
// then applies want again.
func raiseGeneration(
	ctx context.Context, shard *hive.Shard, live, want hive.Object,
) (hive.Object, error) {
	toggled, err := shard.Apply(ctx, &live, toggleApplyBehavior(want))
	if err != nil {
		return hive.Object{}, err
	}
	restored, err := shard.Apply(ctx, &toggled, want)
	if err != nil {
		return hive.Object{}, err
	}

	if restored.GetGeneration() == live.GetGeneration() {
		return hive.Object{}, fmt.Errorf("the shard does not raise the generation of %s",
			hive.RefOf(want))
	}
	return restored, nil
}

// toggleApplyBehavior returns a copy of a set with the default applyBehavior
// written out, or left out if it was written. addonform.Derive accepts no other value.
func toggleApplyBehavior(set hive.Object) hive.Object {
	toggled := *set.DeepCopy()

	behavior, _, _ := unstructured.NestedString(set.Object, "spec", "applyBehavior")
	if behavior != "" {
		unstructured.RemoveNestedField(toggled.Object, "spec", "applyBehavior")
		return toggled
	}

	// This cannot fail, because the set has a spec.
	_ = unstructured.SetNestedField(toggled.Object, "Apply", "spec", "applyBehavior")
	return toggled
}
