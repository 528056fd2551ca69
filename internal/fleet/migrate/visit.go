package migrate

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// visitsAtOnce is how many clusters a step works on at a time.
const visitsAtOnce = 16

// visit is what has come of going to one cluster.
type visit[T any] struct {
	cluster hive.Cluster
	found   T
	// err is set if the cluster is asleep, or could not be reached.
	err error
}

var errAsleep = errors.New("it cannot be reached while it sleeps")

// visitAll does some work on each cluster that is awake, and returns a visit for every
// cluster, in their order. It refuses if the shard does not hand out their kubeconfigs.
func visitAll[T any](
	ctx context.Context, m *migration, clusters []hive.Cluster, work func(context.Context, hive.Spoke) (T, error),
) ([]visit[T], error) {
	isAwake := func(cluster hive.Cluster) bool { return !cluster.Asleep() }
	if slices.ContainsFunc(clusters, isAwake) {
		if err := m.RequireLease(); err != nil {
			return nil, err
		}
	}

	visits := make([]visit[T], len(clusters))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(visitsAtOnce)

	for i, cluster := range clusters {
		visits[i] = visit[T]{cluster: cluster, err: errAsleep}
		if cluster.Asleep() {
			continue
		}

		group.Go(func() error {
			spoke, err := m.Hive.Reach(ctx, cluster)
			if apierrors.IsForbidden(err) {
				return rollout.Refuse(rollout.NoClusterAccess, "clusterAccess is on, and the shard does not let scoper "+
					"read the clusters' admin kubeconfigs; run `kubectl apply -f deploy/cluster-access.yaml` there")
			}
			if err == nil {
				visits[i].found, err = work(ctx, spoke)
			}
			visits[i].err = err
			return nil
		})
	}
	return visits, group.Wait()
}

// describe names the visit's cluster with a cause.
func (v visit[T]) describe(why string) string {
	return rollout.DescribeCluster(v.cluster) + ": " + why
}

// refuseUnreached is the refusal of work that needs the named clusters, if there are any.
func refuseUnreached(purpose string, unreached []string) error {
	return rollout.Refuse(rollout.ClusterUnreachable, "not every cluster can be reached to %s", purpose).
		IfAny(unreached)
}

// clustersWithAddon returns the clusters that a main set selects, apart from fake ones.
func (m *migration) clustersWithAddon(ctx context.Context, mainSet hive.SyncSet) ([]hive.Cluster, error) {
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return nil, err
	}
	return mainSet.SelectedReal(clusters)
}

// getIfServed is Get for a cluster that may lack the object's CRD, and so the object.
func getIfServed(ctx context.Context, spoke hive.Spoke, ref hive.Ref) (*hive.Object, error) {
	object, err := spoke.Get(ctx, ref)
	if errors.Is(err, hive.ErrUnknownKind) {
		return nil, nil
	}
	return object, err
}
