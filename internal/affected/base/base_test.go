package base_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/affected"
	"scoper/internal/graph"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/gitlabtest"
)

const (
	ember  = "addons/ember/metadata/stage/addon.yaml"
	beacon = "addons/beacon/metadata/stage/addon.yaml"
	cedar  = "addons/cedar/metadata/stage/addon.yaml"
)

func TestAFailedPipelinesWorkIsNotLost(t *testing.T) {
	b := newBranch(t)
	b.ran("success", "push")
	lastSuccess := b.head
	b.edit(ember, "Stands", "Sits")
	b.ran("failed", "push")
	b.edit(beacon, "Requires", "Needs")

	assert.Equal(t, []graph.ID{"check/beacon/stage", "check/ember/stage"}, b.selected())
	assert.Equal(t, lastSuccess, b.plan().Base)

	b.ran("success", "push")
	b.edit(cedar, "Keeps", "Has")

	assert.Equal(t, []graph.ID{"check/cedar/stage"}, b.selected())
}

func TestARevertStillRuns(t *testing.T) {
	for _, status := range []string{"failed", "canceled", "running"} {
		b := newBranch(t)
		b.ran("success", "push")
		b.edit(ember, "Stands", "Sits")
		b.ran(status, "push")
		b.edit(ember, "Sits", "Stands")

		assert.Equal(t, []graph.ID{"check/ember/stage"}, b.selected(), status)
	}
}

func TestOneFailingAddonDoesNotRerunTheOthers(t *testing.T) {
	b := newBranch(t)
	b.ran("success", "push")
	b.edit(ember, "Stands", "Sits")
	b.failed("check/ember/stage")
	b.edit(beacon, "Requires", "Needs")
	b.failed("check/ember/stage")
	b.edit(cedar, "Keeps", "Has")

	assert.Equal(t, []graph.ID{"check/cedar/stage", "check/ember/stage"}, b.selected())
	assert.Equal(t, []affected.Reused{{ID: "check/beacon/stage", Pipeline: 3}}, b.plan().Reused)

	// beacon passed with these inputs, but a pipeline since has had others.
	b.edit(beacon, "Needs", "Wants")
	b.ran("failed", "push")
	b.edit(beacon, "Wants", "Needs")

	assert.Equal(t, []graph.ID{"check/beacon/stage", "check/cedar/stage", "check/ember/stage"}, b.selected())
}

func TestWhatAFailedPipelineMayHaveDeployedCounts(t *testing.T) {
	b := newBranch(t)
	b.ran("success", "push")
	b.files = b.files.Edited(t, ember, "id: ember", "id: two")
	b.edit(ember, "Stands", "Sits")
	b.ran("failed", "push")
	b.files = b.files.Edited(t, ember, "id: two", "id: three")
	b.edit(ember, "Sits", "Lies")

	plan := b.plan()

	retired := []graph.Retired{
		{Environment: "stage", ID: "ember", Addon: "ember"},
		{Environment: "stage", ID: "two", Addon: "ember"},
	}
	assert.Equal(t, retired, plan.Retired)
	assert.Contains(t, fmt.Sprint(plan.Hazards), "The id changes from two to three")
}

func TestOnlyACompleteRunOfAnAncestorCounts(t *testing.T) {
	narrowed := affected.Narrowing{Addons: []string{"atlas"}}

	// Each records a successful pipeline that must not count.
	cases := map[string]func(*branch){
		"narrowed by hand": func(b *branch) {
			b.ran("success", "web", b.planJob(narrowed))
		},
		"narrowed by a push": func(b *branch) {
			b.ran("success", "push", b.planJob(narrowed))
		},
		"by hand, without a plan": func(b *branch) {
			b.ran("success", "web")
		},
		"a schedule": func(b *branch) {
			b.ran("success", "schedule", b.planJob(affected.Narrowing{}))
		},
		"offline": func(b *branch) {
			b.ran("success", "push", b.planJob(affected.Coverage{Offline: true}))
		},
		"a plan that fails to download": func(b *branch) {
			b.ran("success", "push", b.planJob(narrowed))
			b.server.Inject(gitlabtest.Fault{PathSuffix: artifact.PlanFile, Status: 400})
		},
		"undone by a force push": func(b *branch) {
			b.ran("success", "push")
			b.head = b.repo.Git("", "-c", "user.name=Test", "-c", "user.email=test@example.com",
				"commit-tree", "-m", "Undo", "-p", "main~", "main~^{tree}")
		},
	}

	for name, succeed := range cases {
		b := newBranch(t)
		b.ran("success", "push")
		b.edit(ember, "Stands", "Sits")

		succeed(b)

		assert.Equal(t, []graph.ID{"check/ember/stage"}, b.selected(), name)
	}

	b := newBranch(t)
	b.ran("success", "web", b.planJob(affected.Narrowing{}))

	assert.Empty(t, b.selected(), "a complete run by hand counts")
}

func TestAnUnknownBaseSelectsEverything(t *testing.T) {
	cases := []struct {
		arrange      func(*branch)
		wantFallback string
	}{
		{
			arrange:      func(b *branch) { b.ran("failed", "push") },
			wantFallback: "there is none",
		},
		{
			arrange: func(b *branch) {
				b.ran("success", "push")
				delete(b.env, "GITLAB_TOKEN")
			},
			wantFallback: "that may read pipelines",
		},
		{
			arrange: func(b *branch) {
				b.server.SetPipeline(gitlabtest.Pipeline{
					ID:     1,
					Ref:    "main",
					Commit: strings.Repeat("a", 40),
					Status: "success",
				})
				b.lastPipeline = 1
			},
			wantFallback: "history is missing",
		},
	}

	for _, c := range cases {
		b := newBranch(t)
		c.arrange(b)
		b.files = b.files.Without("addons/ember")
		b.edit(beacon, "Requires", "Needs")

		plan := b.plan()

		assert.Contains(t, plan.Fallback, c.wantFallback)
		assert.Zero(t, plan.Skipped, c.wantFallback)
		assert.Equal(t, affected.Removed, plan.Find("render/ember/stage").Change,
			"the push still shows what it removes")
	}
}
