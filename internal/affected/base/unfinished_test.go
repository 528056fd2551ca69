package base_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/pipeline"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/gitlabtest"
)

// leftUnsettled records a green pipeline for head, with no record and these other jobs.
func (b *branch) leftUnsettled(unsettled affected.Unsettled, jobs ...gitlabtest.Job) {
	plan := &affected.Plan{Version: affected.Version, Head: b.head, Purpose: affected.Release}

	b.ran("success", "push", append(jobs, b.jobWithPlan(pipeline.SavedPlan{Plan: plan, Unsettled: unsettled}))...)
}

func TestManyPipelinesWithWorkUnderWayDoNotSelectEverything(t *testing.T) {
	b := changedSinceSuccess(t)
	for range 25 {
		b.succeeded()
		b.reported(affected.Record{Unfinished: []graph.ID{emberCheck}})
	}

	assert.Equal(t, []graph.ID{emberCheck}, b.selected())
}

func TestUnfinishedWorkIsSelectedAgainByTheReport(t *testing.T) {
	b := newBranch(t)
	b.leftUnsettled(affected.Unsettled{MayHandOver: []graph.ID{emberCheck, "check/gone/stage"}})

	again := b.planFrom(b.plan().Origin)

	assert.Len(t, again.Targets, 1)
	assert.NotNil(t, again.Find(emberCheck))
}

func TestTooMuchUnfinishedWorkSelectsEverything(t *testing.T) {
	var ids []graph.ID
	for i := range 501 {
		ids = append(ids, graph.NewID("deploy", fmt.Sprint(i)))
	}
	b := newBranch(t)
	b.leftUnsettled(affected.Unsettled{MayHandOver: ids})

	plan := b.plan()

	assert.Contains(t, plan.Fallback, "501 targets under way")
	assert.Empty(t, plan.Origin.Unfinished, "they would not fit into the child's variable")
	assert.Len(t, b.planFrom(plan.Origin).Targets, len(plan.Targets))
}

func TestAWatchedJobIsFollowedUntilItHasEnded(t *testing.T) {
	watch := affected.Watch{
		Targets: []graph.ID{emberCheck},
		Jobs:    []affected.WatchedJob{{Name: "manual", Number: 3}, {Name: "confirm", Number: 4, Optional: true}},
	}

	cases := []struct {
		job string
		// left is the status that the job has left, or "" if it has no artifacts.
		left                      run.Status
		wantSelected, wantWatched bool
	}{
		{job: "manual", wantWatched: true},
		{job: "running", wantWatched: true},
		{job: "failed", wantWatched: true},
		{job: "failed", left: run.Failed, wantWatched: true},
		{job: "failed", left: run.UnderWay, wantSelected: true},
		{job: "success", left: run.Passed},
		{job: "success", left: run.UnderWay, wantSelected: true},
		{job: "success", left: run.Held, wantSelected: true},
		{job: "success", wantSelected: true},
	}

	for _, c := range cases {
		b := newBranch(t)

		job := gitlabtest.Job{Name: "manual"}
		if c.left != "" {
			job = b.jobWithArtifact("manual", "jobs/3/"+artifact.StatusesFile, []run.Result{{Status: c.left}})
		}
		job.Status = c.job
		b.leftUnsettled(affected.Unsettled{Watched: []affected.Watch{watch}}, job)

		plan := b.plan()

		assert.Equal(t, c.wantSelected, plan.Find(emberCheck) != nil, "%+v", c)
		assert.Equal(t, c.wantWatched, len(plan.Origin.Watched) == 1, "%+v", c)
	}
}
