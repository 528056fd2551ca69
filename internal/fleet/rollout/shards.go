package rollout

import (
	"context"
	"errors"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/memo"
)

// Shards connects to the shards of a fleet. In a dry run a shard validates each
// write, and stores none.
type Shards interface {
	Connect(shard config.Shard, dryRun bool) (hive.Shard, error)
}

// Kubeconfig reaches shards through the contexts of the usual kubeconfig files, and
// keeps each connection. The zero value is ready, and is safe for concurrent use.
type Kubeconfig struct {
	connections memo.Map[connection, hive.Shard]
}

type connection struct {
	context string
	dryRun  bool
}

// Connect implements Shards.
func (k *Kubeconfig) Connect(shard config.Shard, dryRun bool) (hive.Shard, error) {
	return k.connections.Get(connection{context: shard.KubeContext(), dryRun: dryRun}, func() (hive.Shard, error) {
		return hive.Connect(shard.KubeContext(), dryRun)
	})
}

// errNeedsLease ends a look at a shard, at the first thing that only a lease allows.
var errNeedsLease = errors.New("this needs the addon's lease")

// guardedShard asks before each write, and before it reaches a cluster.
type guardedShard struct {
	hive.Shard
	// allow gets the object that is to be written. Its error stops the request.
	allow func(hive.Ref) error
}

func (g guardedShard) Save(ctx context.Context, object hive.Object) (hive.Object, error) {
	if err := g.allow(hive.RefOf(object)); err != nil {
		return hive.Object{}, err
	}
	return g.Shard.Save(ctx, object)
}

func (g guardedShard) SaveStatus(ctx context.Context, object hive.Object) (hive.Object, error) {
	if err := g.allow(hive.RefOf(object)); err != nil {
		return hive.Object{}, err
	}
	return g.Shard.SaveStatus(ctx, object)
}

func (g guardedShard) Apply(ctx context.Context, live *hive.Object, want hive.Object) (hive.Object, error) {
	if err := g.allow(hive.RefOf(want)); err != nil {
		return hive.Object{}, err
	}
	return g.Shard.Apply(ctx, live, want)
}

func (g guardedShard) Delete(ctx context.Context, object hive.Object) error {
	if err := g.allow(hive.RefOf(object)); err != nil {
		return err
	}
	return g.Shard.Delete(ctx, object)
}

func (g guardedShard) Reach(ctx context.Context, cluster hive.Cluster) (hive.Spoke, error) {
	if err := g.allow(hive.Ref{}); err != nil {
		return nil, err
	}
	return g.Shard.Reach(ctx, cluster)
}
