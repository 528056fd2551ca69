// Package gitlabtest is a fake of the parts of GitLab's REST API that scoper uses.
// It keeps state, and has the habits that clients get wrong: short pages, rate
// limits, quick actions in notes, and job tokens that may do little.
//
// A test starts a [Server] with [New], and points scoper at it with [Server.Env].
// It fills the server with a [Pipeline], [MergeRequest], [Note] or files, and
// afterwards reads back what scoper wrote. A [Fault] makes one request fail.
//
// The exported methods of Server take its lock. A request is served with the lock
// held, so the handlers and their helpers do not take it.
package gitlabtest
