// Package graph is the model that the rest of scoper shares: pieces of work, and
// the order among them. It does no I/O, and knows no kind of work by name.
//
// A [Target] is one piece of work, such as rendering one addon for one
// environment. It has a typed value of [Inputs], and the code that performs it
// gets that value, a [Work], and nothing else from the repository. A target is
// affected when its inputs differ between two revisions, so skipping one whose
// inputs are equal is safe by construction.
//
// Each target has a [Kind], which declares how the planner, the pipeline, the
// comment and verify treat it. The kind names the [Job] that performs the target
// in a pipeline. Package kinds holds the kinds that exist, and package load finds
// their targets in a revision.
//
// A [Source] says which file a part of the inputs came from, so that a plan can
// explain itself. A [Graph] puts targets, or anything else, in order.
package graph
