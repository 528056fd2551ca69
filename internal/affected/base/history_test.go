package base_test

// This file holds the property of the default branch: whatever pipelines it has had,
// after the next green one every change has been deployed. project_test.go plays GitLab
// and the jobs.

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoper/internal/affected"
	"scoper/internal/testutil/proptest"
)

func TestMain(m *testing.M) { proptest.Main(m, 100) }

// ending is how far a pipeline gets.
type ending int

const (
	green ending = iota
	// red fails some targets, and its report still leaves a record.
	red
	// cancelled stops after some targets, and may or may not leave a record.
	cancelled
	// excused fails some targets, and is green because the project allows that.
	excused
	// handedOver is green with some deploys under way, and may or may not leave a record.
	handedOver
)

// pipelineRun is what one pipeline is asked to do, and how it ends.
type pipelineRun struct {
	ending   ending
	coverage affected.Coverage
	// source is as GitLab lists it.
	source string
	// beforeDefault says that the branch was not yet the default one.
	beforeDefault bool
	// firstRelease says that its artifacts have no purpose.
	firstRelease bool
}

// wholeRelease is an ordinary pipeline that succeeds.
var wholeRelease = pipelineRun{ending: green, source: "push"}

// drawRun returns a pipeline of any sort.
func drawRun(t *rapid.T) pipelineRun {
	run := wholeRelease
	run.ending = proptest.Pick(t, green, green, green, red, cancelled, excused, handedOver, handedOver)

	sorts := []func(){
		func() {},
		func() { run.source = "web" },
		func() { run.source = "schedule" },
		func() { run.source = "merge_request_event" },
		func() { run.beforeDefault = true },
		func() { run.coverage.Offline = true },
		func() { run.coverage.BaseGiven = true },
		func() { run.coverage.Addons = []string{proptest.Pick(t, addons...)} },
		func() { run.coverage.Environments = []string{proptest.Pick(t, environments...)} },
	}
	proptest.Pick(t, sorts...)()

	// The first release's artifacts cannot show these two, and are trusted all the same.
	if !run.beforeDefault && !run.coverage.BaseGiven {
		run.firstRelease = proptest.Pick(t, false, false, true)
	}

	return run
}

func TestTheNextGreenPipelineDeploysEveryChange(t *testing.T) {
	// Each case adds packs to the repository and pipelines to the server, which slows both.
	const casesPerServer = 50

	var shared *services
	var cases, selective, reusing, resuming int

	rapid.Check(t, func(r *rapid.T) {
		if cases%casesPerServer == 0 {
			shared = shared.renewed(t)
		}
		cases++

		p := newProject(r, shared, cases)
		p.run(wholeRelease)

		for range proptest.Pick(r, 3, 1, 2, 4, 5) {
			proptest.Pick(r, p.push, p.push, p.push, p.reset)()
			p.run(drawRun(r))
			p.expireSomething()
		}

		p.push()
		last := p.run(wholeRelease)
		require.Equal(r, p.wanted(), p.world, "after the plan that says: %s", last.Why)
		require.Empty(r, p.plan(wholeRelease).Targets, "nothing is left for the pipeline after it")

		if last.Fallback == "" && last.Skipped > 0 {
			selective++
		}
		if len(last.Reused) > 0 {
			reusing++
		}
		if len(last.Origin.Unfinished) > 0 {
			resuming++
		}
	})

	t.Logf("%d cases; the last pipeline skipped work in %d, reused results in %d, and selected unchanged work again in %d",
		cases, selective, reusing, resuming)
	assert.Greater(t, resuming, cases/50, "too few histories test work that may be under way")
	assert.Greater(t, selective, cases/3, "too many histories select everything to test the choice of a base")
	assert.Greater(t, reusing, cases/50, "too few histories test the reuse of results")
}
