package hive

import "context"

// Shard is one Hive cluster. Client's methods say what each of these promises.
type Shard interface {
	Get(ctx context.Context, ref Ref) (*Object, error)
	// List calls visit for every object of a kind, in its namespace or else in all.
	// visit must not change the object.
	List(ctx context.Context, kind Ref, visit func(Object)) error
	Clusters(ctx context.Context) ([]Cluster, error)
	Preview(ctx context.Context, live *Object, want Object) (Object, error)

	Save(ctx context.Context, object Object) (Object, error)
	SaveStatus(ctx context.Context, object Object) (Object, error)
	Apply(ctx context.Context, live *Object, want Object) (Object, error)
	Delete(ctx context.Context, object Object) error

	Reach(ctx context.Context, cluster Cluster) (Spoke, error)
}

// GetSet returns the SelectorSyncSet of that name, or nil if there is none.
func GetSet(ctx context.Context, shard Shard, name string) (*SyncSet, error) {
	object, err := shard.Get(ctx, SelectorSyncSetRef(name))
	if err != nil || object == nil {
		return nil, err
	}
	return &SyncSet{Unstructured: *object}, nil
}

// ListSets returns every SelectorSyncSet, by name.
func ListSets(ctx context.Context, shard Shard) (map[string]SyncSet, error) {
	sets := map[string]SyncSet{}
	err := shard.List(ctx, SelectorSyncSetRef(""), func(set Object) {
		sets[set.GetName()] = SyncSet{Unstructured: set}
	})
	return sets, err
}
