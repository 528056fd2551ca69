// Package released holds only tests. They show that today's scoper reads what a
// release wrote, whole, and continues from it: the configuration, the baseline,
// the artifacts of pipelines, and the records and backups on shards.
//
// The files are in testdata/released, and are never rewritten. These tests stay
// for good: when one fails, change the code. They allow a later release to add
// keys, targets and rules, and to reword what only people read.
//
// They run scoper's commands, so that code can move without touching them. Only
// whole_test.go names the types that the files are read into.
package released
