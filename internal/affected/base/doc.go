// Package base chooses what head is compared with, for each kind of pipeline and
// for a local checkout.
//
// A [Chooser] knows where scoper runs, and gives an [affected.Origin]: the commits
// to compare with, which are called bases, and the reason for them.
//
//   - With --base, the base is the merge base with that revision.
//   - A merge request's pipeline uses the base that GitLab names, and any other
//     merge base.
//   - The default branch uses the commit of the last pipeline that provably did all
//     its work, and that of every pipeline since. The Origin also lists the targets that
//     those may have left under way.
//   - Another branch, or a local checkout, uses the merge base with the default branch.
//   - A schedule or a tag has no base, and selects everything.
//
// Where the base cannot be known, the Origin is a fallback: it selects everything,
// and says why.
package base
