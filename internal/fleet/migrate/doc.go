// Package migrate moves an addon on one Hive shard from the legacy
// SelectorSyncSet, which owns its OLM resources, to the Addon form, which owns
// an Addon. It also moves it back. Package rollout defines these terms, and
// docs/guides/migrate.md is the manual.
//
// [Run] performs one [Step], and each step takes the addon's record to a later
// rollout.Phase:
//
//	Preflight  Legacy   -> Checked    check that the migration can work
//	Upsert     Checked  -> Upserted   make Hive forget what it would delete
//	Release    Upserted -> Released   back the legacy set up, and delete it
//	Adopt      Released -> Adopted    create the Addon form from the backup
//	Verify     Adopted  -> Verified   wait for healthy metrics from every cluster
//	Finalize   Verified -> Finalized  return to Sync mode
//	Rollback   any      -> Legacy     undo all that, in as many jobs as it takes
//
// Nothing here trusts the order of jobs. Each step reads the record and
// the live objects, and records its intent before it writes.
// Only the last switch of mode, in Finalize and at the end of a rollback,
// is recorded afterwards. A step can be killed at any point and run again.
//
// No set is deleted except through a syncset.SafetyCheck, which proves that Hive will
// leave the set's resources on the clusters.
//
// With cluster access a step also visits the clusters themselves: to record and compare
// UIDs, to look for InstallPlans, and to orphan Addons. Without it, it prints commands.
package migrate
