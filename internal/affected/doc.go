// Package affected turns revisions into a plan: the targets whose inputs differ,
// and why.
//
// [Make] takes head, and an [Origin] that names the bases to compare it with. It
// returns a [Plan], which lists each [Selected] target with its [Reason]s. Package
// base chooses the Origin, and package verify proves a plan right.
//
// The cost follows the change. The changed paths, seen through every symbolic
// link, give the touched folders. Each kind of target adds the folders that may
// read those. Only these candidates are loaded, on both revisions, and a target is
// affected when its inputs differ. When anything is unsure, more is selected and
// the plan says so.
package affected
