package hivetest

import (
	"errors"
	"fmt"
	"sync"

	"scoper/deploy"
	"scoper/internal/client/hive"
	"scoper/internal/config"
)

// Fleet is some shards with their clusters. It is safe for concurrent use.
type Fleet struct {
	mu     sync.Mutex
	shards []*Shard

	// MetricsAreDown fails every query.
	MetricsAreDown bool
	// BeforeRequest, if set, sees each request to a shard or a cluster, and may fail it. It
	// is called outside Do.
	BeforeRequest func(Request) error
	// broken has the catalog images whose CSV fails.
	broken map[string]bool
}

// Request is one call of a shard or a cluster.
type Request struct {
	Shard string
	// Verb is get, list, write or delete.
	Verb string
	Ref  hive.Ref
	// DryRun is set for a write that stores nothing.
	DryRun bool
}

// Stores reports whether the request may change something.
func (r Request) Stores() bool {
	return (r.Verb == "write" || r.Verb == "delete") && !r.DryRun
}

// ErrDown is the answer of a shard that is down.
var ErrDown = errors.New("connection refused")

// Shard is one Hive cluster.
type Shard struct {
	Store
	Name     string
	Clusters []*Cluster

	IsDown bool
	// HidesKubeconfigs is for a shard that lacks the role for cluster access.
	HidesKubeconfigs bool
	// IgnoresUnknownFields drops those of a record silently, as servers did before strict validation.
	IgnoresUnknownFields bool

	fleet        *Fleet
	recordSchema *fieldSchema
}

// AddShard returns a new shard, with today's CRD and the set that installs addon-operator.
func (f *Fleet) AddShard(name string) *Shard {
	shard := &Shard{Name: name, fleet: f}
	shard.InstallCRD(deploy.CRD)

	operator := newObject(hive.SelectorSyncSetRef("addon-operator"))
	operator.Object["spec"] = map[string]any{"clusterDeploymentSelector": map[string]any{}}
	shard.Put(operator)

	f.Do(func() { f.shards = append(f.shards, shard) })
	return shard
}

// Do calls change while nothing else reads or writes the fleet.
func (f *Fleet) Do(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

// Break makes the CSV of a catalog image fail on every cluster that upgrades to it.
func (f *Fleet) Break(image string) {
	f.Do(func() {
		if f.broken == nil {
			f.broken = map[string]bool{}
		}
		f.broken[image] = true
	})
}

// Tick is one round of every controller on each cluster that is awake, and then a scrape.
func (f *Fleet) Tick() {
	f.Do(func() {
		for _, shard := range f.shards {
			for _, cluster := range shard.Clusters {
				cluster.tick()
			}
		}
	})
}

// Connect implements rollout.Shards.
func (f *Fleet) Connect(settings config.Shard, dryRun bool) (hive.Shard, error) {
	f.mu.Lock()
	defer f.mu.Unlock()

	for _, shard := range f.shards {
		if shard.Name == settings.KubeContext() {
			return connection{shard: shard, dryRun: dryRun}, nil
		}
	}
	return nil, fmt.Errorf("the kubeconfig has no context %q", settings.KubeContext())
}

func newObject(ref hive.Ref) hive.Object {
	var object hive.Object
	object.SetAPIVersion(ref.APIVersion)
	object.SetKind(ref.Kind)
	object.SetNamespace(ref.Namespace)
	object.SetName(ref.Name)
	return object
}
