// Package rollout keeps the record of each addon on a Hive shard, and takes the steps
// that change it. Deploys, removals and the phases of a migration are all made of such steps.
//
// A [Job] describes one piece of [Work] on one addon at one [Site], which is a shard of
// an environment. [Step] reads the addon's [Record] from the shard's [Store], and hands
// the work a [Session]. Through the session the work saves the record's [Status] and fills
// a [Report]. Work never waits: it returns a [Refusal], which may be temporary.
//
// A pipeline's job calls Step until its timeout, with [Job.Run]. The reconciler calls it
// for every addon in each pass, and lets it look at a [Listing] of the shard. They take
// turns through the addon's lease, which a step holds only while it writes.
//
// Everything that guards a customer's resources is in the record's status, which
// only the pipeline may write. docs/reference/addonrollout.md describes each field.
//
// The packages under fleet share these terms:
//
//   - A set is a SelectorSyncSet. Hive delivers its resources to the clusters
//     that it selects. In Sync mode Hive also deletes what stops being
//     delivered, and in Upsert mode it does not.
//   - The legacy set delivers an addon's OLM resources. The Addon form is the set
//     that a migration replaces it with: it delivers an Addon, from which
//     addon-operator makes those resources. The addon's main set is whichever
//     of the two it has, and the record's [Phase] says which.
//   - A render is all the objects that git wants on a shard for one addon. It
//     begins with the legacy set. A release is one version of that set.
//   - A cluster is asleep if Hive does not sync it, because it is hibernating,
//     unreachable, paused or relocating. Any other cluster is reachable.
//   - A wave is a group of shards. A change reaches one wave after another.
package rollout
