// Package report writes the results of a run for programs.
//
// Each format has a file, with one function that takes the results. [FindingsOf]
// gathers them into the [Findings] that scoper prints as JSON. [JUnit] and
// [CodeQuality] encode them for GitLab, which shows both on a merge request.
package report
