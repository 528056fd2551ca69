// Package gitlab is the only part of scoper that talks to GitLab.
//
// [ReadJob] turns the variables of the running CI job into a [Job], without any
// request. A [Client] calls the REST API of one project: it reads pipelines,
// their jobs and artifacts, and reads and writes files and merge requests.
//
// A note is GitLab's word for a comment. scoper keeps one note on a merge request,
// with a [Section] for each [Part]. [Client.Publish] replaces one section.
//
// Reads are retried by the client. Writes are not, because the state may have
// changed in the meantime. Instead, [Converge] repeats the read together with the
// write that depends on it.
package gitlab
