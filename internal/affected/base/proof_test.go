package base_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

const emberCheck = graph.ID("check/ember/stage")

// noPurpose is what the artifacts of the first release have.
const noPurpose = affected.Purpose("")

// changedSinceSuccess returns a branch on which ember has changed since the last pipeline.
func changedSinceSuccess(t *testing.T) *branch {
	b := newBranch(t)
	b.succeeded()
	b.edit(ember, "Stands", "Sits")

	return b
}

func TestOnlyACompleteRunOfAnAncestorCounts(t *testing.T) {
	pushedWith := func(coverage affected.Coverage) func(*branch) {
		return func(b *branch) { b.ran("success", "push", b.planJob(affected.Release, coverage)) }
	}
	whole := affected.Coverage{}

	// Each records a successful pipeline that must not count.
	cases := []struct {
		succeed func(*branch)
		wantWhy string
	}{
		{
			succeed: pushedWith(affected.Coverage{Narrowing: affected.Narrowing{Addons: []string{"atlas"}}}),
			wantWhy: "#2 was limited to some addons",
		},
		{
			succeed: pushedWith(affected.Coverage{Narrowing: affected.Narrowing{Environments: []string{"production"}}}),
			wantWhy: "#2 was limited to some environments",
		},
		{
			succeed: pushedWith(affected.Coverage{Offline: true}),
			wantWhy: "#2 ran offline",
		},
		{
			succeed: pushedWith(affected.Coverage{BaseGiven: true}),
			wantWhy: "#2 was limited by --base",
		},
		{
			succeed: pushedWith(affected.Coverage{AddonsDir: "others"}),
			wantWhy: "#2 had another --addons-dir",
		},
		{
			succeed: func(b *branch) { b.ran("success", "push", b.planJob(affected.Review, whole)) },
			wantWhy: "#2 did not run for the default branch",
		},
		{
			succeed: func(b *branch) { b.ran("success", "web", b.planJob(noPurpose, whole)) },
			wantWhy: "#2 does not say what it was for",
		},
		{
			succeed: func(b *branch) { b.ran("success", "push") },
			wantWhy: "#2 has no plan that can be read",
		},
		{
			succeed: func(b *branch) { b.ran("success", "push", b.jobWithPlan(nil)) },
			wantWhy: "#2 has no plan that can be read",
		},
		{
			succeed: func(b *branch) {
				b.succeeded()
				b.server.Inject(gitlabtest.Fault{PathSuffix: artifact.PlanFile, Status: 400})
			},
			wantWhy: "#2 has no plan that can be read",
		},
		{
			succeed: func(b *branch) {
				b.ran("success", "push", b.jobWithPlan(affected.Plan{Version: affected.Version, Purpose: affected.Release}))
			},
			wantWhy: "#2 planned another commit",
		},
		{
			succeed: func(b *branch) {
				b.succeeded()
				b.server.SetPipeline(gitlabtest.Pipeline{Parent: b.lastPipeline, Trigger: "scoper-run", Status: "failed"})
			},
			wantWhy: "#2 did not pass its job scoper-run",
		},
		{
			succeed: func(b *branch) {
				b.succeeded()
				b.reported(affected.Record{Undone: []graph.ID{"deploy/ember/stage/a"}})
			},
			wantWhy: "#2 left deploy/ember/stage/a undone",
		},
		{
			succeed: func(b *branch) {
				b.succeeded()
				b.reported("no record")
			},
			wantWhy: "#2 has a record that cannot be read",
		},
		{
			succeed: pushedWith(affected.Coverage{Outdated: true}),
			wantWhy: "#2 ran after the pipeline of a newer commit",
		},
		{
			succeed: func(b *branch) {
				b.succeeded()
				b.head = b.repo.Graft("main~", "main~")
			},
			wantWhy: "#2 is not of an ancestor",
		},
		{
			succeed: func(b *branch) { b.ran("success", "schedule", b.planJob(affected.Schedule, whole)) },
			wantWhy: "#1$",
		},
		{
			succeed: func(b *branch) { b.ran("success", "merge_request_event", b.planJob(noPurpose, whole)) },
			wantWhy: "#1$",
		},
	}

	for _, c := range cases {
		b := changedSinceSuccess(t)
		c.succeed(b)

		plan := b.plan()

		assert.Empty(t, plan.Fallback, c.wantWhy)
		assert.NotNil(t, plan.Find(emberCheck), c.wantWhy)
		assert.Regexp(t, c.wantWhy, plan.Why)
	}
}

func TestACompleteRunCounts(t *testing.T) {
	cases := map[string]func(*branch){
		"by hand": func(b *branch) {
			b.ran("success", "web", b.planJob(affected.Release, affected.Coverage{}))
		},
		"a push under the first release": func(b *branch) {
			b.ran("success", "push", b.planJob(noPurpose, affected.Coverage{}))
		},
		"beside another trigger that failed": func(b *branch) {
			b.succeeded()
			b.server.SetPipeline(gitlabtest.Pipeline{Parent: b.lastPipeline, Trigger: "scoper-run", Status: "success"})
			b.server.SetPipeline(gitlabtest.Pipeline{Parent: b.lastPipeline, Trigger: "docs", Status: "failed"})
		},
	}

	for name, succeed := range cases {
		b := changedSinceSuccess(t)
		succeed(b)

		assert.Empty(t, b.selected(), name)
	}
}

func TestAResultIsReusedOnlyIfItsWorkWasDone(t *testing.T) {
	offline := affected.Coverage{Offline: true}
	narrowed := affected.Coverage{Narrowing: affected.Narrowing{Addons: []string{"ember"}}}

	cases := []struct {
		name   string
		record affected.Record
		// plan is nil if it has expired.
		plan       *affected.Plan
		wantReused bool
	}{
		{name: "a release", record: affected.Record{Purpose: affected.Release}, wantReused: true},
		{name: "a narrowed release", record: affected.Record{Purpose: affected.Release, Coverage: narrowed}, wantReused: true},
		{name: "offline", record: affected.Record{Purpose: affected.Release, Coverage: offline}},
		{name: "a review", record: affected.Record{Purpose: affected.Review}},

		{name: "the first release", plan: &affected.Plan{}, wantReused: true},
		{name: "the first release, offline", plan: &affected.Plan{Coverage: offline}},
		{name: "the first release, without its plan"},
		{name: "the first release, at second hand", plan: &affected.Plan{Reused: []affected.Reused{{ID: emberCheck}}}},
	}

	for _, c := range cases {
		b := changedSinceSuccess(t)

		var jobs []gitlabtest.Job
		if c.plan != nil {
			c.plan.Version = affected.Version
			c.plan.Head = b.head
			jobs = append(jobs, b.jobWithPlan(c.plan))
		}
		b.ran("failed", "push", jobs...)

		c.record.Version = affected.Version
		c.record.Commit = b.head
		c.record.Passed = []graph.ID{emberCheck}
		b.reported(c.record)

		assert.Equal(t, c.wantReused, len(b.selected()) == 0, c.name)
	}
}

func TestATaskIsReusedOnlyIfItRanAfterAllThatItFollows(t *testing.T) {
	const announce = graph.ID("task/announce/ember")

	cases := []struct {
		coverage   affected.Coverage
		wantReused bool
	}{
		{wantReused: true},
		{coverage: affected.Coverage{Narrowing: affected.Narrowing{Addons: []string{"ember"}}}, wantReused: true},
		{coverage: affected.Coverage{Narrowing: affected.Narrowing{Environments: []string{"stage"}}}},
		{coverage: affected.Coverage{BaseGiven: true}},
	}

	for _, c := range cases {
		b := newBranch(t)
		b.succeeded()
		b.files = b.files.With(repotest.Files{".scoper.yaml": "tasks: [{name: announce, after: [check], script: [x]}]"})
		b.edit(ember, "Stands", "Sits")

		record := b.plan().Record(func(graph.ID) bool { return true })
		record.Coverage = c.coverage
		b.ran("failed", "push")
		b.reported(record)

		assert.Equal(t, c.wantReused, b.plan().Find(announce) == nil, "%+v", c.coverage)
	}
}

func TestAnOlderCommitsPipelineDoesNotHideANewerOnes(t *testing.T) {
	b := newBranch(t)
	b.succeeded()
	older := b.head
	olderFiles := b.files
	b.edit(ember, "Stands", "Sits")
	b.succeeded()

	b.head = older
	outdated := b.plan()
	b.ran("success", "push", b.jobWithPlan(outdated))
	b.reported(outdated.Record(func(graph.ID) bool { return true }))

	// The newer commit is reverted, and only now may a shard let go of it.
	b.head = b.repo.Commit(olderFiles)[0]

	assert.Equal(t, []graph.ID{emberCheck}, b.selected())
}

func TestARecordThatComesLateDoesNotChangeThePlan(t *testing.T) {
	b := changedSinceSuccess(t)
	late := b.plan().Record(func(graph.ID) bool { return true })
	b.ran("running", "push")

	first := b.plan()
	b.reported(late)
	again := b.planFrom(first.Origin)

	assert.NotNil(t, again.Find(emberCheck))
	assert.Empty(t, b.selected(), "the next pipeline does use it")
}
