// Package fleetview shows a status.Report to people.
//
// [Text], [Markdown] and [HTML] show the same three things: totals, a grid of addons
// by shards for each environment, and the problems. A cell of a grid is one addon on
// one shard, or in a service of OCM. A problem is one piece of status.Advice with all the cells that share it.
// [Wide] is the plain table, with a row for each cell.
//
// Every function takes a report whose rows are in the order of status.Read, and
// escapes all text that comes from git or a shard.
package fleetview
