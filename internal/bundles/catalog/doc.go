// Package catalog arranges bundles into a file-based catalog, and checks the
// upgrades that it offers.
//
// A [Catalog] is a list of [Package], one for each operator. A package has
// bundles and channels. A [Channel] is an upgrade graph, in which each [Entry] is
// a bundle with the names of the older bundles that it replaces or skips. An
// [Upgrade] is one step from a bundle to a newer one.
//
// [New] and [NewLegacy] build a catalog. [Catalog.Check] tells an author what to
// fix, [Catalog.Servable] asks whether opm, the program that serves a catalog,
// would accept it, and [Catalog.Write] stores it.
//
// # Terms
//
// A bundle supersedes those that it replaces or skips. The head of a channel is
// the bundle that nothing supersedes, and a channel must have exactly one. A
// bundle is stranded if no upgrade leads from it to the head.
package catalog
