// Package syncset changes the SelectorSyncSets of a live shard without harm to its clusters.
package syncset
