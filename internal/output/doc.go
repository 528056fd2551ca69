// Package output holds no code. The packages below it present plans and results,
// and there is one for each kind of reader. A new format gets a file in the
// package of its reader, and a word in the -o flag of the command that prints it.
//
//   - terminal writes text for a person at a terminal.
//   - comment writes Markdown for the reviewers of a merge request.
//   - report writes findings and results for programs: JSON, JUnit and Code Quality.
//   - diagram writes targets and their edges for drawing tools: Mermaid and DOT.
//
// More packages serve those. explain words the reason for a selection and diff compares
// a target's two revisions, so that each reads the same everywhere. releases holds what
// `scoper list` shows, and markdown escapes text for GitLab.
package output
