package rollout

import "scoper/internal/client/hive"

// ReconcilerLease is the sign of life of the reconciler that serves a site. Only that
// reconciler needs to name itself as the holder.
func ReconcilerLease(shard hive.Shard, site Site, holder string) hive.Lease {
	return hive.Lease{
		Shard:     shard,
		Namespace: site.Namespace,
		Name:      objectName("reconciler", site.Environment),
		Holder:    holder,
	}
}
