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
// through the change keeps its entry for the earlier set. Were the generations to
// meet, Hive would skip that cluster and its entry would pass for the new set. So
// the generation is raised past every entry, by changes that mean nothing to Hive.
func Recreate(ctx context.Context, s *rollout.Session, live *hive.Object, want hive.Object) (hive.SyncSet, error) {
	clusters, err := s.Clusters(ctx)
	if err != nil {
		return hive.SyncSet{}, err
	}
	var highest int64
	for _, cluster := range clusters {
		highest = max(highest, cluster.Entries[want.GetName()].Generation)
	}
	set, err := s.Hive.Apply(ctx, live, want)
	for err == nil && s.Apply && set.GetGeneration() <= highest {
		before := set.GetGeneration()
		if set, err = s.Hive.Apply(ctx, &set, respelled(want)); err == nil {
			set, err = s.Hive.Apply(ctx, &set, want)
		}
		if err == nil && set.GetGeneration() == before {
			err = fmt.Errorf("the shard does not raise the generation of %s", hive.RefOf(want))
		}
	}
	return hive.SyncSet{Unstructured: set}, err
}

// respelled returns a set with its default applyBehavior spelt out, or left out
// if it was. addonform.Derive admits no other value.
func respelled(set hive.Object) hive.Object {
	other := *set.DeepCopy()
	if behavior, _, _ := unstructured.NestedString(set.Object, "spec", "applyBehavior"); behavior != "" {
		unstructured.RemoveNestedField(other.Object, "spec", "applyBehavior")
	} else {
		_ = unstructured.SetNestedField(other.Object, "Apply", "spec", "applyBehavior") // the set has a spec
	}
	return other
}
