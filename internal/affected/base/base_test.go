package base_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/affected"
	"scoper/internal/graph"
)

const (
	ember  = "addons/ember/metadata/stage/addon.yaml"
	beacon = "addons/beacon/metadata/stage/addon.yaml"
	cedar  = "addons/cedar/metadata/stage/addon.yaml"
)

func TestAFailedPipelinesWorkIsNotLost(t *testing.T) {
	b := newBranch(t)
	b.succeeded()
	lastSuccess := b.head
	b.edit(ember, "Stands", "Sits")
	b.ran("failed", "push")
	b.edit(beacon, "Requires", "Needs")

	assert.Equal(t, []graph.ID{"check/beacon/stage", "check/ember/stage"}, b.selected())
	assert.Equal(t, lastSuccess, b.plan().Base)

	b.succeeded()
	b.edit(cedar, "Keeps", "Has")

	assert.Equal(t, []graph.ID{"check/cedar/stage"}, b.selected())
}

func TestARevertStillRuns(t *testing.T) {
	for _, status := range []string{"failed", "canceled", "running"} {
		b := newBranch(t)
		b.succeeded()
		b.edit(ember, "Stands", "Sits")
		b.ran(status, "push")
		b.edit(ember, "Sits", "Stands")

		assert.Equal(t, []graph.ID{"check/ember/stage"}, b.selected(), status)
	}
}

func TestOneFailingAddonDoesNotRerunTheOthers(t *testing.T) {
	b := newBranch(t)
	b.succeeded()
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
	b.succeeded()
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
				b.succeeded()
				delete(b.env, "GITLAB_TOKEN")
			},
			wantFallback: "that may read pipelines",
		},
		{
			arrange: func(b *branch) {
				head := b.head
				b.head = strings.Repeat("a", 40)
				b.succeeded()
				b.head = head
			},
			wantFallback: "history is missing",
		},
		{
			arrange:      func(b *branch) { b.ran("success", "push") },
			wantFallback: "#1 has no plan that can be read, as when artifacts have expired",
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

func TestExpiredPlansAreNotSearchedForEver(t *testing.T) {
	b := newBranch(t)
	for range 100 {
		b.ran("success", "push")
	}

	assert.Contains(t, b.plan().Fallback, "none of the last 20 counts")
	assert.Less(t, len(b.server.Requests()), 50)
}

func TestARemovalShowsAlthoughEveryPlanHasExpired(t *testing.T) {
	b := newBranch(t)
	b.ran("success", "push")
	b.files = b.files.Without("addons/ember")
	b.edit(beacon, "Requires", "Needs")
	b.ran("canceled", "push")
	b.edit(cedar, "Keeps", "Has")

	assert.Equal(t, []graph.Retired{{Environment: "stage", ID: "ember", Addon: "ember"}}, b.plan().Retired)
}
