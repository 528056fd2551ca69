// Package metrics asks a Prometheus-compatible API what addon-operator and OLM
// report on each cluster.
//
// A [Source] returns [Readings] of an addon's health, or the state of the
// [Operator] itself, by cluster id. [Client] is the one that asks a server. A cluster
// without a series is simply absent from a result, so callers bring the list of
// clusters that they expect.
//
// The queries are built from PromQL series selectors, which the configuration can
// replace. In a selector, $addon is a placeholder for the addon's name, $csv for a
// pattern of its CSVs' names, and $clusters for a label matcher of the clusters that
// are asked about.
package metrics
