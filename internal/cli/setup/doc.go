// Package setup does the work of `scoper init`.
//
// [Inspect] looks at a repository and returns a [Survey] of its addons. The Survey's
// Files method returns each [File] that the repository needs in order to use scoper,
// and a File's Create method writes it unless it exists.
//
// [Review] reads the project's own GitLab pipeline, and returns a [Concern] for each
// way in which it and scoper's jobs can get in each other's way.
package setup
