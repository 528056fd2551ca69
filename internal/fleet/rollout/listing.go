package rollout

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"scoper/internal/client/hive"
	"scoper/internal/memo"
)

// Listing is a shard whose records, sets and clusters are each listed once, for all
// the addons of a reconciler's pass. What it says may be out of date, so it only
// shows what is due. It is safe for concurrent use.
type Listing struct {
	hive.Shard

	kinds    memo.Map[hive.Ref, listedKind]
	clusters memo.Map[struct{}, []hive.Cluster]
	// changed has the Ref of each object that this pass may have written.
	changed sync.Map
}

// listedKind has the objects of one kind.
type listedKind map[hive.Ref]hive.Object

// NewListing returns a listing that has yet to read anything.
func NewListing(shard hive.Shard) *Listing {
	return &Listing{Shard: shard}
}

// Get answers from the list for a record or a SelectorSyncSet that has not been
// written since, and otherwise asks the shard.
func (l *Listing) Get(ctx context.Context, ref hive.Ref) (*hive.Object, error) {
	_, hasChanged := l.changed.Load(ref)
	isListed := ref.IsSelectorSyncSet() || ref.Kind == kind
	if hasChanged || !isListed {
		return l.Shard.Get(ctx, ref)
	}

	listed, err := l.list(ctx, ref)
	if err != nil {
		return nil, err
	}

	object, exists := listed[ref]
	if !exists {
		return nil, nil
	}
	return object.DeepCopy(), nil
}

// List answers from the list, and reads the objects that have been written since.
func (l *Listing) List(ctx context.Context, kind hive.Ref, visit func(hive.Object)) error {
	listed, err := l.list(ctx, kind)
	if err != nil {
		return err
	}

	objects := maps.Clone(listed)
	for key := range l.changed.Range {
		ref := key.(hive.Ref)
		kind.Name = ref.Name
		if ref != kind {
			continue
		}

		object, err := l.Shard.Get(ctx, ref)
		if err != nil {
			return err
		}

		delete(objects, ref)
		if object != nil {
			objects[ref] = *object
		}
	}

	byName := func(a, b hive.Ref) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}
	for _, ref := range slices.SortedFunc(maps.Keys(objects), byName) {
		visit(objects[ref])
	}
	return nil
}

// SaveStatus implements hive.Shard. It is the one write that needs no lease.
func (l *Listing) SaveStatus(ctx context.Context, object hive.Object) (hive.Object, error) {
	l.forget(hive.RefOf(object))
	return l.Shard.SaveStatus(ctx, object)
}

// Clusters implements hive.Shard. The caller must not change them.
func (l *Listing) Clusters(ctx context.Context) ([]hive.Cluster, error) {
	return l.clusters.Get(struct{}{}, func() ([]hive.Cluster, error) {
		return l.Shard.Clusters(ctx)
	})
}

func (l *Listing) list(ctx context.Context, kind hive.Ref) (listedKind, error) {
	kind.Name = ""

	return l.kinds.Get(kind, func() (listedKind, error) {
		listed := listedKind{}
		err := l.Shard.List(ctx, kind, func(object hive.Object) {
			object.SetManagedFields(nil) // they can be half of its size
			listed[hive.RefOf(object)] = object
		})
		return listed, err
	})
}

// forget makes Get ask the shard about an object from now on. The Listing may be nil.
func (l *Listing) forget(ref hive.Ref) {
	if l != nil {
		l.changed.Store(ref, true)
	}
}
