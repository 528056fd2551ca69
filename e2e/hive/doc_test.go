//go:build e2e

// Package hive_test runs the built scoper against two Hive shards, to test deploys,
// health gates, migrations, rollbacks and the reconciler. Run it with `make test-e2e`, and
// its benchmark with `make bench-fleet`.
//
// # What is real and what is mocked
//
// The scoper binary, git, kubectl, etcd, the Kubernetes API servers, the garbage collector
// and Prometheus are real, and so are the CRD and the roles in deploy/. The CRDs of Hive and
// addon-operator are real if SCOPER_E2E_CRDS names a folder that has them. Otherwise the
// small ones in testdata/crds are used.
//
// The controllers of Hive, addon-operator and OLM are mocked, by hiveMock, operatorMock and
// olmMock. They delete what the real ones delete, and leave behind what those leave, so a
// mistake of scoper's loses resources here too. The tests in controls_test.go show that.
// The managed clusters are mocked as well: they share one API server.
//
// # The harness
//
// TestMain starts these once, for all tests:
//
//   - servers runs the real programs on loopback.
//   - An apiServer is a client of one API server, as one user. There are three servers.
//   - Two of them are each a shard, hiveA and hiveB, which scoper writes to.
//   - The third, spokes, holds the objects of all managed clusters. A spoke is one
//     cluster's part of it, and a reference names an object there.
//   - Each shard's mock Hive applies its SelectorSyncSets to the spokes. One mock
//     addon-operator reconciles the spokes' Addons, and one mock OLM their Subscriptions.
//     Prometheus scrapes both. Each mock is a controller, which works only after a change.
//
// Each test makes its own, so that most tests can run in parallel:
//
//   - A repo is a git repository with one addon, or more after addAddon. It runs scoper's
//     jobs, and reads what they wrote to a shard.
//   - A cluster is a spoke that is registered on a shard and labelled for a repo's addons.
//     Its gateway presents it to scoper and kubectl as an API server of its own.
//   - A proxy sits between a repo's scoper and hiveA, to count, delay or fail requests.
//   - A reconciler is a scoper that keeps running, and follows a repo's default branch.
//
// # Making things go wrong
//
// These methods of a cluster affect no other:
//
//   - hibernate and wake turn it off and on, and report changes its metrics.
//   - setOLM breaks a release, stops upgrades or takes the catalog down.
//   - requireApproval makes upgrades wait in an InstallPlan, until approve.
//   - denyHive rejects Hive's patch or delete of an object.
//   - reapply makes Hive apply every set again.
//   - stallOperator catches addon-operator in the middle of a reconcile.
//
// # Terms
//
// A set is a SelectorSyncSet. An addon's legacy set delivers its OLM resources directly.
// A migration replaces it with the Addon form, a set that delivers an Addon. The record is
// the AddonRollout in which scoper keeps an addon's state on a shard. An entry is what a
// cluster's ClusterSync says about one set. The safety check is scoper's check, before it deletes a
// set, that Hive would delete nothing from any cluster.
package hive_test
