//go:build e2e

// Package page drives the page of `scoper status -o html` in headless Chromium. Run it
// with `make test-e2e`.
//
// The scoper binary, git and Chromium are real. The eight shards and their metrics are
// mocks on loopback, which only answer reads. They hold 40 invented addons, in the
// states that story_test.go tells. Chromium is driven through a pipe, and can resolve
// no host name.
//
// With -screenshots DIR, the tests write what they see into that folder. DIR/status.png
// is the picture in the manual.
package page
