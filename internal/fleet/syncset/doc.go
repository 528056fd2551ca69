// Package syncset changes the SelectorSyncSets of a live shard without harm to
// its clusters. Deploys and migrations both need this, because the plain
// operations are dangerous:
//
//   - Deleting a set makes Hive delete all that it ever applied in Sync mode. A
//     [SafetyCheck] proves that Hive has nothing left to delete, and only then deletes
//     the set. [Abandon] switches to Upsert and passes the safety check in one call.
//   - Creating a set under a name that was used before can make Hive skip
//     clusters. [Apply] prevents that.
//   - Two sets that deliver one resource delete it for each other.
//     [CheckOtherOwners] and [CheckLegacyGone] look for a second owner.
//
// Package rollout defines the terms, and the session that these functions work in.
package syncset
