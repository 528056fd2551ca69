package hivetest

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"scoper/internal/client/hive"
)

// connection implements hive.Shard.
type connection struct {
	shard  *Shard
	dryRun bool
}

// request calls answer inside Do, unless the request fails on its way.
func (c connection) request(ctx context.Context, verb string, ref hive.Ref, answer func() error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}

	fleet := c.shard.fleet
	var before func(Request) error
	fleet.Do(func() { before = fleet.BeforeRequest })

	if before != nil {
		if err := before(Request{Shard: c.shard.Name, Verb: verb, Ref: ref, DryRun: c.dryRun}); err != nil {
			return err
		}
	}

	err := ErrDown
	fleet.Do(func() {
		if !c.shard.IsDown {
			err = answer()
		}
	})
	return err
}

func (c connection) Get(ctx context.Context, ref hive.Ref) (object *hive.Object, err error) {
	err = c.request(ctx, "get", ref, func() error {
		object = c.shard.Get(ref)
		return nil
	})
	return object, err
}

func (c connection) List(ctx context.Context, kind hive.Ref, visit func(hive.Object)) error {
	var objects []hive.Object
	err := c.request(ctx, "list", kind, func() error {
		objects = c.shard.List(kind.Kind)
		return nil
	})

	for _, object := range objects {
		if kind.Namespace == "" || kind.Namespace == object.GetNamespace() {
			visit(object)
		}
	}
	return err
}

func (c connection) Clusters(ctx context.Context) (clusters []hive.Cluster, err error) {
	err = c.request(ctx, "list", hive.Ref{Kind: "ClusterSync"}, func() error {
		for _, cluster := range c.shard.Clusters {
			clusters = append(clusters, cluster.asSeenOnShard())
		}
		return nil
	})
	return clusters, err
}

// write stores what build makes of the object and the live one, which may be nil.
func (c connection) write(
	ctx context.Context, object hive.Object, build func(sent hive.Object, live *hive.Object) hive.Object,
) (stored hive.Object, err error) {
	ref := hive.RefOf(object)

	err = c.request(ctx, "write", ref, func() error {
		sent := *object.DeepCopy()
		if err := c.shard.admit(sent); err != nil {
			return err
		}

		next := build(sent, c.shard.Get(ref))
		if err := c.shard.checkVersion(next); err != nil {
			return err
		}

		stored = c.shard.next(next)
		if !c.dryRun {
			stored = c.shard.Put(next)
		}
		return nil
	})
	return stored, err
}

func (c connection) Save(ctx context.Context, object hive.Object) (hive.Object, error) {
	return c.write(ctx, object, func(sent hive.Object, _ *hive.Object) hive.Object {
		delete(sent.Object, "status")
		return sent
	})
}

func (c connection) SaveStatus(ctx context.Context, object hive.Object) (hive.Object, error) {
	return c.write(ctx, object, func(sent hive.Object, live *hive.Object) hive.Object {
		if live != nil {
			sent.Object["spec"] = live.Object["spec"]
		}
		return sent
	})
}

func (c connection) Apply(ctx context.Context, seen *hive.Object, want hive.Object) (hive.Object, error) {
	return c.write(ctx, hive.WithoutServerFields(want), func(sent hive.Object, live *hive.Object) hive.Object {
		// Only a SelectorSyncSet has to be at the version that was read.
		if hive.RefOf(sent).IsSelectorSyncSet() {
			live = seen
		}
		if live != nil {
			sent.SetResourceVersion(live.GetResourceVersion())
		}
		return sent
	})
}

func (c connection) Preview(ctx context.Context, live *hive.Object, want hive.Object) (hive.Object, error) {
	c.dryRun = true
	return c.Apply(ctx, live, want)
}

func (c connection) Delete(ctx context.Context, object hive.Object) error {
	return c.request(ctx, "delete", hive.RefOf(object), func() error {
		err := c.shard.checkVersion(object)
		if err == nil && !c.dryRun {
			c.shard.Remove(hive.RefOf(object))
		}
		return err
	})
}

func (c connection) Reach(ctx context.Context, cluster hive.Cluster) (reached hive.Spoke, err error) {
	kubeconfig := hive.SecretRef("clusters", "admin")

	err = c.request(ctx, "get", kubeconfig, func() error {
		if c.shard.HidesKubeconfigs {
			return apierrors.NewForbidden(resourceOf(kubeconfig), kubeconfig.Name, errors.New("no role allows it"))
		}

		i := slices.IndexFunc(c.shard.Clusters, func(other *Cluster) bool { return other.Name == cluster.Name })
		reached = spoke{connection: c, cluster: c.shard.Clusters[i]}
		return nil
	})
	return reached, err
}
