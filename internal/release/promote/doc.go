// Package promote proposes a published index to the addons that use it, with one
// merge request per environment.
//
// A [Promoter] takes a [Release] and returns an [Outcome]. Each attempt at that
// is a promotion, which has three steps:
//
//  1. It reads the history, which is what was proposed before, and the
//     destination, which is the addons' metadata on the target branch.
//  2. It plans a change for each consumer: an addon, in one environment, that
//     should get the release. That is a new imageset file if the addon uses
//     imagesets, and else a new indexImage in its addon.yaml.
//  3. It writes the changes to a branch, and opens or updates the merge request.
//
// [Preview] and [Sketch] are dry runs for when GitLab cannot be read.
//
// A [Move] is the step that people take: it gives one environment the release of
// another, in the working tree.
//
// The package keeps no state of its own. What is released is read from the files
// of the destination, and what was proposed, declined or reverted from a record
// in the description of each merge request.
package promote
