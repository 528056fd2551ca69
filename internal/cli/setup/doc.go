// Package setup does the work of `scoper init`.
//
// [Inspect] looks at a repository and returns a [Survey] of its addons and its
// existing GitLab pipeline. The Survey's Files method returns each [File] that
// the repository needs in order to use scoper, and a File's Create method writes
// it unless it exists.
package setup
