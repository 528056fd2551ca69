// Package hive is the only part of scoper that speaks to a Hive shard. It reads
// and writes objects, lists clusters with what Hive last did to them, and holds
// the lease by which jobs exclude each other.
package hive
