package syncset

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// raisingAnnotation marks a set whose generation has yet to be raised, in case the job
// is killed before it is.
const raisingAnnotation = "scoper.dev/raising-generation"

// Apply applies a SelectorSyncSet, whose name may have been used before. live is what
// has that name now, or nil.
//
// A set that is made again restarts at generation 1, and a cluster that slept
// through the change keeps its ClusterSync entry for the earlier set. If the two
// generations were ever equal, Hive would skip that cluster, and its entry would look
// like one for the new set. So the generation is raised past that of every such entry.
func Apply(ctx context.Context, s *rollout.Session, live *hive.Object, want hive.Object) (hive.SyncSet, error) {
	floor, err := generationToPass(ctx, s, live, want.GetName())
	if err != nil {
		return hive.SyncSet{}, err
	}

	if floor > 0 && s.Apply {
		raised, err := raiseGeneration(ctx, s.Hive, live, want, floor)
		if err != nil {
			return hive.SyncSet{}, err
		}
		live = &raised
	}

	applied, err := s.Hive.Apply(ctx, live, want)
	return hive.SyncSet{Unstructured: applied}, err
}

// generationToPass returns the highest generation that a cluster has of an earlier set
// of the name, or 0 if none has.
func generationToPass(ctx context.Context, s *rollout.Session, live *hive.Object, name string) (int64, error) {
	isNew := live == nil || live.GetAnnotations()[raisingAnnotation] != ""

	read := s.Clusters
	if isNew {
		read = s.FreshClusters
	}
	clusters, err := read(ctx)
	if err != nil {
		return 0, err
	}

	var highest int64
	for _, cluster := range clusters {
		entry := cluster.Entries[name]
		if isNew || entry.IsOfEarlierSet(hive.SyncSet{Unstructured: *live}) {
			highest = max(highest, entry.Generation)
		}
	}
	return highest, nil
}

// raiseGeneration applies want with and without a change that means nothing to Hive,
// until its generation is above floor.
func raiseGeneration(
	ctx context.Context, shard hive.Shard, live *hive.Object, want hive.Object, floor int64,
) (hive.Object, error) {
	marked := *want.DeepCopy()
	// This cannot fail, because the set has metadata.
	_ = unstructured.SetNestedField(marked.Object, "true", "metadata", "annotations", raisingAnnotation)

	toggled := withHarmlessChange(marked)

	applied, err := shard.Apply(ctx, live, marked)
	for err == nil && applied.GetGeneration() <= floor {
		before := applied.GetGeneration()

		applied, err = shard.Apply(ctx, &applied, toggled)
		if err != nil {
			break
		}
		if applied.GetGeneration() == before {
			return hive.Object{}, fmt.Errorf("the shard does not raise the generation of %s", hive.RefOf(want))
		}
		marked, toggled = toggled, marked
	}
	return applied, err
}

// withHarmlessChange returns a copy of a set with an unused list of its spec written out
// as empty, or left out if it was.
func withHarmlessChange(set hive.Object) hive.Object {
	changed := *set.DeepCopy()

	for _, field := range []string{"patches", "secretMappings", "resources"} {
		items, isWritten, _ := unstructured.NestedSlice(changed.Object, "spec", field)
		switch {
		case len(items) > 0:
			continue
		case isWritten:
			unstructured.RemoveNestedField(changed.Object, "spec", field)
		default:
			_ = unstructured.SetNestedSlice(changed.Object, []any{}, "spec", field) // a spec is a mapping
		}
		return changed
	}

	// The set uses them all. Ruling out a label that no cluster has selects the same clusters.
	path := []string{"spec", "clusterDeploymentSelector", "matchExpressions"}
	expressions, _, _ := unstructured.NestedSlice(changed.Object, path...)
	expressions = append(expressions, map[string]any{"key": raisingAnnotation, "operator": "DoesNotExist"})
	_ = unstructured.SetNestedSlice(changed.Object, expressions, path...) // so is a selector

	return changed
}
