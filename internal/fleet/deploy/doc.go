// Package deploy applies an addon's render to a Hive shard, and removes an addon
// that git no longer has. It checks every change against the live shard, and
// does nothing destructive without a confirmation.
//
// [Run] works in two halves. First it makes a plan, which holds a change for each
// object to apply and a pruning for the objects to delete. Hazards are found
// then, before the first write. Then it applies the plan, and waits for the
// clusters. That half can still refuse, with the shard partly changed: when a
// backup does not read back, or when a set cannot yet be deleted safely.
// [Remove] is a pruning of all that the addon has.
//
// A hazard is a change that a person has to confirm, such as one that deletes a
// Namespace. An invalid render cannot be confirmed.
//
// A deploy asks the [Repository] whether its commit is outdated, and whether
// another addon still renders an object. During a migration it applies the main
// set in the form that the record's phase calls for. Package rollout defines
// these terms.
package deploy
