package syncset

import (
	"context"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
)

// SafetyCheck comes before a set is deleted. It passes when deleting the
// set would make Hive delete nothing on any cluster.
type SafetyCheck struct {
	Session *rollout.Session
	// Set is the version to delete, as the shard returned it.
	Set hive.SyncSet
	// Exempt may be nil.
	Exempt Exemption
}

// Exemption lets a selected cluster pass the safety check without the set's present
// generation. It is not asked about a cluster where Hive has something to delete.
type Exemption func(hive.SyncSet, hive.Cluster) bool

// Check returns the clusters if the safety check passes, and otherwise refuses.
func (sc SafetyCheck) Check(ctx context.Context) ([]hive.Cluster, error) {
	_, clusters, err := sc.check(ctx, sc.Session.Clusters)
	return clusters, err
}

// Delete repeats the check on a new reading of the shard, and deletes just the version
// of the set that passed. It refuses until that is gone.
func (sc SafetyCheck) Delete(ctx context.Context) error {
	s := sc.Session

	live, _, err := sc.check(ctx, s.FreshClusters)
	if err != nil {
		return err
	}

	if err := s.Hive.Delete(ctx, live.Unstructured); err != nil {
		return err
	}
	if !s.Apply {
		return nil
	}

	remaining, err := hive.GetSet(ctx, s.Hive, live.GetName())
	if err != nil || remaining == nil {
		return err
	}
	return RefuseWhileDeleting(*remaining)
}

// RefuseWhileDeleting is the refusal of work that waits for a deleted set to go.
func RefuseWhileDeleting(set hive.SyncSet) error {
	return rollout.Refuse(rollout.NotSynced, "%s is being deleted, and waits for the finalizers %s",
		set.Ref(), words.Join(set.GetFinalizers(), "and"))
}

// check reads the set, and then the clusters. It returns both if the safety check passes, and
// otherwise refuses.
func (sc SafetyCheck) check(
	ctx context.Context, readClusters func(context.Context) ([]hive.Cluster, error),
) (hive.SyncSet, []hive.Cluster, error) {
	live, err := hive.GetSet(ctx, sc.Session.Hive, sc.Set.GetName())
	if err != nil {
		return hive.SyncSet{}, nil, err
	}
	if live == nil || !rollout.VersionOf(sc.Set).Matches(*live) {
		return hive.SyncSet{}, nil, rollout.Refuse(rollout.Drifted,
			"%s has changed under this job: something else writes it", sc.Set.Ref())
	}

	clusters, err := readClusters(ctx)
	if err != nil {
		return hive.SyncSet{}, nil, err
	}

	obstacles, err := Obstacles(*live, clusters, sc.Exempt)
	if err != nil {
		return hive.SyncSet{}, nil, err
	}
	if len(obstacles) > 0 {
		closed := rollout.Refuse(rollout.GateClosed,
			"not every cluster has seen %s in Upsert", live.GetName())
		return hive.SyncSet{}, nil, closed.IfAny(obstacles)
	}
	return *live, clusters, nil
}

// Obstacles names, with the cause, each cluster that fails the safety check for a
// set. It refuses a set that is not in Upsert.
//
// Hive deletes what a cluster's ClusterSync lists under the set's name, whatever
// mode the set was last in. The list empties only when Hive applies the set in
// Upsert to that very cluster, which it does not while the cluster sleeps.
func Obstacles(set hive.SyncSet, clusters []hive.Cluster, exempt Exemption) ([]string, error) {
	if set.Mode() != hive.Upsert {
		return nil, rollout.Refuse(rollout.Drifted,
			"%s is in %s mode, not Upsert: something else writes it", set.Ref(), set.Mode())
	}

	selected, err := set.Selected(clusters)
	if err != nil {
		return nil, err
	}
	isSelected := rollout.ClusterNames(selected)

	var obstacles []string
	for _, cluster := range clusters {
		if why := obstacleOn(cluster, set, isSelected[cluster.Name], exempt); why != "" {
			obstacles = append(obstacles, rollout.DescribeCluster(cluster)+": "+why)
		}
	}
	return obstacles, nil
}

// obstacleOn says why one cluster fails the safety check, or "" if it does not.
func obstacleOn(cluster hive.Cluster, set hive.SyncSet, selected bool, exempt Exemption) string {
	if cluster.Deleting {
		return ""
	}

	// Hive deletes what the entry lists, whether or not the set still selects the cluster.
	entry := cluster.Entries[set.GetName()]
	if entry.Malformed != "" {
		return "its ClusterSync has an unexpected shape: " + entry.Malformed
	}
	if entry.FailsToDelete() {
		return "Hive " + entry.Failure
	}
	if entry.ToDelete > 0 {
		return "Hive would still delete " + words.Count(entry.ToDelete, "resource") + " there"
	}

	if !selected {
		return ""
	}
	if cluster.Relocating {
		return "it may arrive on a shard in another phase"
	}
	if exempt != nil && exempt(set, cluster) {
		return ""
	}

	lag, _ := set.WhyNotApplied(cluster)
	return lag
}
