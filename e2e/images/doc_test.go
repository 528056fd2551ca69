//go:build e2e

// Package images tests the catalogs and images that scoper builds against opm, the
// reference implementation, and a real registry. Run it with `make test-e2e`.
//
// # What is real and what is mocked
//
// The scoper binary, git, opm and the registry (docker-registry, on loopback) are real.
// Only the base image of an index is mocked: it has a text file in place of opm. The
// bundles are the examples in testdata/repos, or are written by the tests. If
// SCOPER_E2E_REAL_DATA names a folder of published operators, those are tested too.
//
// # The harness
//
// The functions scoper, opm and git run those programs. startRegistry returns an
// ocitest.Registry, a proxy in front of docker-registry that records each request.
// newOperatorRepo makes a git repository that publishes to that registry, and returns
// its content as bundlestest.Files, which a test edits and commits. compareWithOpm needs
// no registry: it builds a repository's catalogs offline, checks them against opm, and
// returns a comparison that says how much it covered.
package images
