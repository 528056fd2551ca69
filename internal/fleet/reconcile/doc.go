// Package reconcile finishes the work that pipelines and people have begun on a fleet.
// It decides on none.
//
// A [Pass] lists each shard once, and calls rollout.Step for every addon that has a
// record there, wave by wave. It rolls out a release that a deploy job has handed over,
// watches one that has yet to sync or soak, takes a migration as far as git or a person
// allows, and finishes a rollback. It never confirms anything. Then it reads the fleet's
// status from the same listings, and records each health that has changed.
//
// A pass keeps nothing for the next, so a restart loses nothing. [Service] repeats passes,
// and serves what the last one has seen.
package reconcile
