//go:build e2e

// Package gitlab runs the CI template that scoper ships, and the child pipelines that
// scoper generates, as a GitLab project would. Run it with `make test-e2e`.
//
// # What is real and what is mocked
//
// The scoper binary, git and the pipeline files are real. gitlab-ci-local takes the
// place of GitLab's scheduler and runners, and runs each job in a local shell. GitLab's
// REST API is mocked by a gitlabtest.Server on loopback, and OCM by an ocmtest.Server.
// A release is published to the real registry that e2e/images installs. A job that sends a request to
// any other host fails the test.
//
// # The harness
//
// A project is a git repository that `scoper init` has set up, together with its mock
// GitLab. Each test makes one, commits to it, and runs a merge request's pipeline or the
// default branch's. That gives an outcome: the status of each job, and the log. The
// project then has the jobs' artifacts and the comment that scoper posted.
package gitlab
