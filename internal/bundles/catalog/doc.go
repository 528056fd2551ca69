// Package catalog arranges bundles into upgrade graphs, and checks the
// upgrades that those offer.
//
// A [Catalog] is a list of [Package], one for each operator. A package has
// bundles and channels. A [Channel] is an upgrade graph, in which each [Entry] is
// a bundle with the names of the older bundles that it replaces or skips. An
// [Upgrade] is one step from a bundle to a newer one.
//
// [Arrange] and [NewFlat] build a catalog, and [Catalog.Check] tells an author what to
// fix. Package fbc puts it into the format of opm, the program that serves a catalog.
//
// # Terms
//
// A bundle supersedes those that it replaces or skips. The head of a channel is
// the bundle that nothing supersedes, and a channel must have exactly one. A
// bundle is stranded if no upgrade leads from it to the head.
package catalog
