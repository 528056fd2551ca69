package hivetest

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"scoper/internal/client/hive"
)

// entry is what a ClusterSync says about one set.
type entry struct {
	hive.Entry
	toDelete []hive.Ref
}

// runHive first deletes what the sets that have left the cluster had listed, whatever
// their last mode. Then it applies each set that has failed, or has another generation.
func (c *Cluster) runHive() {
	sets := map[string]hive.SyncSet{}
	for key, object := range c.shard.objects {
		if key.Kind != "SelectorSyncSet" {
			continue
		}

		set := hive.SyncSet{Unstructured: *object}
		if selected, _ := set.Selected([]hive.Cluster{{Installed: true, Labels: c.Labels}}); len(selected) > 0 {
			sets[key.Name] = set
		}
	}

	for _, name := range slices.Sorted(maps.Keys(c.entries)) {
		if _, isSelected := sets[name]; isSelected {
			continue
		}

		gone := entry{}
		c.deleteResources(&gone, c.entries[name].toDelete)
		c.setEntry(name, gone)
		if len(gone.toDelete) == 0 {
			delete(c.entries, name)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(sets)) {
		set := sets[name]
		old := c.entries[name]
		if old == nil || !old.Succeeded || old.Generation != set.GetGeneration() {
			c.applySet(set)
		}
	}
}

// applySet stops at the first resource that fails. Only in Sync mode does it delete what
// has left the set, and list what it has applied.
func (c *Cluster) applySet(set hive.SyncSet) {
	next := entry{Entry: hive.Entry{Generation: set.GetGeneration(), Succeeded: true}}

	var applied []hive.Ref
	for i, resource := range set.Resources() {
		namespace := resource.GetNamespace()
		if namespace != "" && c.Get(hive.NamespaceRef(namespace)) == nil {
			next.Succeeded = false
			next.Failure = fmt.Sprintf("failed to apply resource %d: namespaces %q not found", i, namespace)
			break
		}

		c.apply(resource)
		applied = append(applied, hive.RefOf(resource))
	}

	if set.Mode() == hive.Sync {
		next.toDelete = applied
		if old := c.entries[set.GetName()]; old != nil {
			c.deleteResources(&next, slices.DeleteFunc(slices.Clone(old.toDelete), func(ref hive.Ref) bool {
				return ref.In(hive.RefsOf(set.Resources()))
			}))
		}
	}
	c.setEntry(set.GetName(), next)
}

func (c *Cluster) apply(want hive.Object) {
	key := keyOf(hive.RefOf(want))

	live := c.Get(hive.RefOf(want))
	if live == nil {
		live = &hive.Object{Object: map[string]any{}}
	}

	removeDropped(live.Object, c.lastApplied[key], want.Object)
	merge(live.Object, want.DeepCopy().Object)
	c.Put(*live)
	c.lastApplied[key] = want.DeepCopy().Object
}

// deleteResources leaves those that it may not delete in the entry.
func (c *Cluster) deleteResources(e *entry, refs []hive.Ref) {
	for _, ref := range refs {
		if ref.Name != c.DeniesDeleting {
			c.Delete(ref)
			continue
		}

		e.Succeeded = false
		e.Failure = fmt.Sprintf("failed to delete %s: a webhook denied the request", ref)
		e.toDelete = append(e.toDelete, ref)
	}
}

func (c *Cluster) setEntry(name string, next entry) {
	next.ToDelete = len(next.toDelete)

	if old := c.entries[name]; old != nil {
		next.Changed = old.Changed
		if next.Entry == old.Entry {
			c.entries[name] = &next
			return
		}
	}

	next.Changed = time.Now().Truncate(time.Second)
	c.entries[name] = &next
}
