// Package run performs targets in parallel, each after its prerequisites. A failure
// stops only the targets that need the one that failed. A target that has handed its
// work over is [UnderWay]: that fails nothing, and what needs it is [Held].
//
// A [Runner] takes targets and gives a [Result] for each, whose [Status] says how
// the target ended. It tells a [Progress] what happens on the way.
//
// An [Output] is the folder of a run. Each target works in a scratch folder, which
// then moves to the path that is the target's id, together with its result. One id
// can lie within another, and so can their folders: index/cedar/stage is inside
// index/cedar. Targets take turns at that move, even those of different runs.
//
// Before a target that changes the world, a Runner can ask whether a newer commit
// has taken the work over. Package tip answers that with a [SupersededError].
//
// In a pipeline, each job is a run of its own. A job records its statuses with
// [Output.FinishJob], and later jobs read them with [Output.Earlier] to learn which
// of their prerequisites have failed. Package artifact names all these files.
package run
