package pipeline

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
)

// targetWith returns a target of a kind that declares the job.
func targetWith(id graph.ID, job graph.Job) graph.Target {
	kind := &graph.Kind{
		Name: id.Kind(),
		Job:  func(graph.Target) graph.Job { return job },
	}

	return graph.Target{ID: id, Kind: kind}
}

func TestAWrongDeclarationIsRefused(t *testing.T) {
	for _, c := range []struct {
		work []graph.Target
		want string
	}{
		{
			work: []graph.Target{targetWith("a/x", graph.Job{Steps: []graph.Step{{Name: "first"}}})},
			want: "the job of a/x is declared wrongly: the target's Step is not one of its Steps",
		},
		{
			work: []graph.Target{targetWith("a/x", graph.Job{Image: "alpine"})},
			want: "the job of a/x is declared wrongly: it has an Image, and no Script",
		},
		{
			work: []graph.Target{targetWith("a/x", graph.Job{Stage: "report"})},
			want: "the job of a/x is declared wrongly: the report would not wait for a job of its own stage",
		},
		{
			work: []graph.Target{
				targetWith("a/x", graph.Job{Name: "shared"}),
				targetWith("b/x", graph.Job{Name: "shared", NamesEnforced: true}),
			},
			want: `a/x and b/x declare the job "shared" differently; let both use one function`,
		},
	} {
		assert.EqualError(t, checkDeclarations(c.work), c.want)
	}
}

func TestOnlyNeedsOnEarlierStagesGiveWayToSaveRoom(t *testing.T) {
	p := &Pipeline{byStage: true}
	needsOfJobAfter := func(stages ...string) *[]need {
		job := &Job{group: new(group), stage: "own"}
		for _, stage := range stages {
			job.prerequisites = append(job.prerequisites, &Job{group: new(group), stage: stage})
		}

		return p.needsOf(job)
	}

	assert.Nil(t, needsOfJobAfter("earlier", "earlier", "earlier"))

	needs := needsOfJobAfter("earlier", "earlier", "own")
	require.NotNil(t, needs)
	assert.Len(t, *needs, 3)
}
