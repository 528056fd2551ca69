// Package backup keeps releases of an addon's legacy SelectorSyncSet on the
// shard, so that a migration can delete that set and a rollback can restore it.
//
// The backup is a Secret, because a SelectorSyncSet may hold Secrets. Each key is
// the digest of one release, and its value is that release as JSON. [Store]
// writes a release, and [Load] reads one.
//
// The Addon form names the release that it was derived from in an annotation:
// [AnnotatedForm] writes it, and [ReleaseOf] reads it. A deploy stores a release
// before it applies it, and keeps the one that is live. So wherever a deploy is
// killed, the annotation names a release that can be restored.
//
// Two more Secrets hold what is too large or too secret for the record: the renders
// that an unhealthy release can go back to, and the [UIDs] from before a migration.
package backup
