package hivetest

import (
	"maps"

	"scoper/internal/client/hive"
)

// Cluster is one managed cluster.
type Cluster struct {
	Store
	// Name is as scoper prints it, and is also the cluster's id in the metrics.
	Name   string
	Labels map[string]string
	// Deleted has every object that has been deleted here, in order.
	Deleted []hive.Ref

	// IsAsleep stops all its controllers and its metrics, and Hive knows.
	IsAsleep bool
	// Lags stops Hive from syncing it, and nothing says so.
	Lags bool
	// IsSilent stops only its metrics.
	IsSilent           bool
	RefusesConnections bool
	// DeniesDeleting names an object that Hive may not delete.
	DeniesDeleting string
	// IsSick fails every CSV, whatever its release.
	IsSick bool
	// HoldsUpgrades keeps each installed CSV. With AwaitsApproval, an InstallPlan is why.
	HoldsUpgrades  bool
	AwaitsApproval bool
	// OperatorIsDown stops addon-operator's work, and OperatorIsPaused is its own switch.
	OperatorIsDown   bool
	OperatorIsPaused bool

	shard   *Shard
	entries map[string]*entry
	// lastApplied is what Hive has last applied of each object.
	lastApplied map[hive.Ref]map[string]any
	// csvs has those of each OLM package, the newest last.
	csvs map[string][]csv
	// reconciled is the Store's version after addon-operator's last round.
	reconciled int
	scrapes    []scrape
	isUpToDate bool
}

// AddCluster returns a new cluster that has each label with the value "true".
func (s *Shard) AddCluster(name string, labels ...string) *Cluster {
	cluster := &Cluster{
		Name:        "clusters/" + name,
		Labels:      map[string]string{},
		shard:       s,
		entries:     map[string]*entry{},
		lastApplied: map[hive.Ref]map[string]any{},
		csvs:        map[string][]csv{},
	}
	for _, label := range labels {
		cluster.Labels[label] = "true"
	}

	s.fleet.Do(func() { s.Clusters = append(s.Clusters, cluster) })
	return cluster
}

// IsUpToDate reports whether Hive has synced the cluster in the last round.
func (c *Cluster) IsUpToDate() bool { return c.isUpToDate }

func (c *Cluster) tick() {
	c.isUpToDate = !c.IsAsleep && !c.Lags && !c.shard.IsDown
	if c.isUpToDate {
		c.runHive()
	}

	if !c.IsAsleep {
		c.runOperator()
		c.runOLM()
	}
	c.scrape()
}

func (c *Cluster) asSeenOnShard() hive.Cluster {
	seen := hive.Cluster{
		Name:      c.Name,
		ID:        c.Name,
		Labels:    maps.Clone(c.Labels),
		Installed: true,
		Entries:   map[string]hive.Entry{},
	}
	if c.IsAsleep {
		seen.NotSyncedReason = "hibernating"
	}

	for name, entry := range c.entries {
		seen.Entries[name] = entry.Entry
	}
	return seen
}

// Delete is the default, cascading delete: what the object owns goes with it, and so does
// all that is in a Namespace.
func (c *Cluster) Delete(ref hive.Ref) {
	object := c.Get(ref)
	if object == nil {
		return
	}
	c.Remove(ref)
	delete(c.lastApplied, keyOf(ref))
	c.Deleted = append(c.Deleted, ref)

	for _, key := range c.keys() {
		other := c.objects[key]
		if other == nil {
			continue // it has gone with an earlier one
		}

		isInside := ref.Kind == "Namespace" && other.GetNamespace() == ref.Name
		if isInside || isOwnedBy(*other, *object) {
			c.Delete(hive.RefOf(*other))
		}
	}
}

// Orphan deletes an Addon without its objects. One that has not paused has its operator
// put the owner of some back meanwhile, and so loses those.
func (c *Cluster) Orphan(ref hive.Ref) {
	addon := c.Get(ref)
	if addon == nil {
		return
	}

	for _, key := range c.keys() {
		child := *c.objects[key]
		losesRace := !hasPaused(*addon) && child.GetKind() == "NetworkPolicy"

		if isOwnedBy(child, *addon) && !losesRace {
			c.Edit(hive.RefOf(child), func(object *hive.Object) { object.SetOwnerReferences(nil) })
		}
	}
	c.Delete(ref)
}

func isOwnedBy(object, owner hive.Object) bool {
	owners := object.GetOwnerReferences()
	return len(owners) > 0 && owners[0].UID == owner.GetUID()
}
