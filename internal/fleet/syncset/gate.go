package syncset

import (
	"context"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// Exemption lets a selected cluster pass the gate without the set's present
// generation. Nothing excuses a cluster where Hive has something to delete.
type Exemption func(hive.SyncSet, hive.Cluster) bool

// Obstacles lists what stands in the way of deleting a SelectorSyncSet without Hive
// deleting anything on a cluster.
//
// Hive deletes what a cluster's ClusterSync lists under the set's name, whatever
// mode the set was last in. The list empties only when Hive applies the set in
// Upsert to that very cluster, which it does not while the cluster sleeps.
func Obstacles(set hive.SyncSet, clusters []hive.Cluster, excused Exemption) ([]string, error) {
	if set.Mode() != hive.Upsert {
		return nil, rollout.Refuse(rollout.Drifted, "%s is in %s mode, not Upsert: something else writes it", set.Ref(), set.Mode())
	}
	selected, err := set.Selected(clusters)
	if err != nil {
		return nil, err
	}
	isSelected := map[string]bool{}
	for _, cluster := range selected {
		isSelected[cluster.Name] = true
	}
	var obstacles []string
	for _, cluster := range clusters {
		if why := obstacle(set, cluster, isSelected[cluster.Name], excused); why != "" {
			obstacles = append(obstacles, rollout.DescribeCluster(cluster)+": "+why)
		}
	}
	return obstacles, nil
}

func obstacle(set hive.SyncSet, cluster hive.Cluster, selected bool, excused Exemption) string {
	switch entry := cluster.Entries[set.GetName()]; {
	case cluster.Deleting:
		return ""
	case entry.Malformed != "":
		return "its ClusterSync has an unexpected shape: " + entry.Malformed
	case entry.ToDelete > 0:
		return fmt.Sprintf("Hive would still delete %d resources there", entry.ToDelete)
	case !selected:
		return ""
	case cluster.Relocating:
		return "it may arrive on a shard in another phase"
	case excused != nil && excused(set, cluster):
		return ""
	}
	why, _ := set.Lag(cluster)
	return why
}

// Gate passes the gate for one version of a set, as the shard returned it.
type Gate struct {
	*rollout.Session
	Set    hive.SyncSet
	Exempt Exemption
}

// check reads the set and the clusters afresh, and returns both if the gate is open.
func (g Gate) check(ctx context.Context) (hive.SyncSet, []hive.Cluster, error) {
	live, err := g.Hive.SelectorSyncSet(ctx, g.Set.GetName())
	if err != nil {
		return hive.SyncSet{}, nil, err
	}
	if live == nil || !rollout.WrittenOf(g.Set).Is(*live) {
		return hive.SyncSet{}, nil, rollout.Refuse(rollout.Drifted, "%s has changed under this job: something else writes it", g.Set.Ref())
	}
	clusters, err := g.Clusters(ctx)
	if err != nil {
		return hive.SyncSet{}, nil, err
	}
	obstacles, err := Obstacles(*live, clusters, g.Exempt)
	if err == nil {
		err = rollout.Refuse(rollout.GateClosed, "not every cluster has seen %s in Upsert", live.GetName()).Over(obstacles)
	}
	return *live, clusters, err
}

// Wait waits until the gate is open.
func (g Gate) Wait(ctx context.Context) (clusters []hive.Cluster, err error) {
	err = g.Await(ctx, func() (err error) {
		_, clusters, err = g.check(ctx)
		return err
	})
	return clusters, err
}

// Delete passes the gate once more, and deletes just the version that passed.
func (g Gate) Delete(ctx context.Context) error {
	live, _, err := g.check(ctx)
	if err != nil {
		return err
	}
	if err := g.Hive.Delete(ctx, live.Unstructured); err != nil || !g.Apply {
		return err
	}
	return g.Await(ctx, func() error {
		left, err := g.Hive.SelectorSyncSet(ctx, live.GetName())
		if left != nil {
			return fmt.Errorf("%s is still there, with the finalizers %v", live.Ref(), left.GetFinalizers())
		}
		return err
	})
}

// SetMode changes the mode of a live set and nothing else. A change of selector
// at the same time would drop clusters that then never see the new mode.
func SetMode(ctx context.Context, s *rollout.Session, live hive.SyncSet, mode hive.Mode) (hive.SyncSet, error) {
	if live.Mode() == mode {
		return live, nil
	}
	s.Progress("switching %s to %s", live.GetName(), mode)
	saved, err := s.Hive.Save(ctx, live.WithMode(mode).Unstructured)
	return hive.SyncSet{Unstructured: saved}, err
}

// Abandon deletes a live SelectorSyncSet, and leaves all that it delivered on
// the clusters: it switches to Upsert and passes the gate first.
func Abandon(ctx context.Context, s *rollout.Session, live hive.SyncSet) error {
	live, err := SetMode(ctx, s, live, hive.Upsert)
	if err != nil || !s.Apply {
		return err
	}
	g := Gate{Session: s, Set: live}
	if _, err := g.Wait(ctx); err != nil {
		return err
	}
	return g.Delete(ctx)
}
