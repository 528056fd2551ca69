// Package hivetest is a fleet in memory: Hive shards, their clusters, and the metrics of
// those. Its controllers delete what the real ones delete, so a mistake of scoper's loses
// resources here too. e2e/hive has mocks like these on real API servers.
//
// A [Fleet] implements rollout.Shards and metrics.Source. Nothing in it moves until
// [Fleet.Tick], which is one round of Hive, addon-operator, OLM, the garbage collector and
// a scrape. It reads the clock, so tests run it under testing/synctest.
//
// Tests may use the fields of a [Shard] or a [Cluster] only inside [Fleet.Do].
package hivetest
