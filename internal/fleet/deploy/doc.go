// Package deploy applies an addon's render to a Hive shard, and removes an addon
// that git no longer has. It checks every change against the live shard, and
// does nothing destructive without a confirmation.
//
// [Work] has three parts. First it makes a plan, which holds a change for each object to
// apply and a pruning for the objects to delete. Hazards are found then, before the first
// write. Then it applies the plan. That can still refuse, with the shard partly changed:
// when a backup does not read back, or when a set cannot yet be deleted safely. Last it
// watches the release until it has synced and, with health gates, soaked. One that proves
// unhealthy is rejected, and replaced by the last healthy render.
//
// [Run] is a job that does all three, and may hand the rest over to the reconciler. That
// calls Work for a release that has yet to be applied, and [Watch] for the others.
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
