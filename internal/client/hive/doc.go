// Package hive is the only part of scoper that talks to a Hive shard: an
// OpenShift cluster that runs Hive, and so manages many other clusters.
//
// A [Shard] reads, lists, writes and deletes the objects of one, and a [Client] does
// that over the network. An [Object] is unstructured, and a [Ref] names one. Saving or deleting
// an object, or applying a SelectorSyncSet, fails with a conflict if it has changed
// since it was read. Applying any other kind overwrites it.
//
// A [SyncSet] is an object that tells Hive to deliver resources to clusters.
// Its [Mode] decides whether Hive also deletes a resource from those clusters
// once the set stops delivering it.
//
// A [Cluster] is one managed cluster. It joins two of Hive's objects: the
// ClusterDeployment, which describes the cluster, and the ClusterSync, which has
// an [Entry] for each SelectorSyncSet that Hive has tried to apply there.
//
// A [Spoke] is the API of a managed cluster itself, reached as Hive reaches it.
//
// A [Lease] is a lock on the shard, which keeps two jobs from changing the same
// objects at once.
package hive
