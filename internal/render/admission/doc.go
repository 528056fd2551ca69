// Package admission says, without asking a cluster, what a cluster would reject.
//
// That matters because Hive applies with force: when a cluster rejects an update as
// invalid, Hive deletes the object in order to create it again. [Validate] lists the
// [Problem]s of one object of a render, and of the resources that it delivers. [Immutable]
// lists the changes between two valid objects that a cluster accepts only in that way.
//
// The rules are those of Kubernetes 1.34. They come from its libraries where those can be
// imported, and are written out here where they cannot. They may miss a problem, but must
// never invent one for a whole object: unknown fields are ignored, as a cluster drops them, and only the
// metadata of an unknown kind is checked. e2e/hive/admission_test.go compares each rule
// with a real API server, so give a new rule a case there.
//
// To add a kind, give it a type in newTyped, and a case in validateContent or immutableFields.
package admission
