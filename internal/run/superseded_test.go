package run_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/run"
)

func TestTheTipIsCheckedForAnyKindWithoutAGuard(t *testing.T) {
	harmless := &graph.Kind{Name: "harmless"}
	guarded := &graph.Kind{Name: "guarded", ChangesWorld: graph.Always, HasOwnGuard: graph.Always}
	undeclared := &graph.Kind{Name: "undeclared", ChangesWorld: graph.Always}

	targets := []graph.Target{
		{ID: "harmless/a", Kind: harmless, Inputs: work(pass)},
		{ID: "guarded/a", Kind: guarded, Inputs: work(pass)},
		{ID: "undeclared/a", Kind: undeclared, Inputs: work(pass)},
		{ID: "harmless/bad", Kind: harmless, Inputs: work(fail)},
		{ID: "harmless/both", Kind: harmless, Needs: []graph.ID{"undeclared/a", "harmless/bad"}, Inputs: work(pass)},
	}
	runner := run.Runner{
		Run: &graph.Run{Options: graph.Options{Apply: true}},
		CheckTip: func(context.Context, graph.Target) error {
			return &run.SupersededError{Commit: "newer"}
		},
	}

	results, err := runner.Perform(t.Context(), targets)
	require.NoError(t, err)

	assert.Equal(t, run.Passed, results[0].Status)
	assert.Equal(t, run.Passed, results[1].Status)
	assert.Equal(t, run.Blocked, results[2].Status)
	assert.Equal(t, "newer", results[2].SupersededBy)

	// A failure needs fixing, and so is not hidden behind the newer commit.
	assert.Equal(t, "harmless/bad did not pass", results[4].Error)
	assert.Empty(t, results[4].SupersededBy)

	// A dry run changes nothing, and has no check.
	runner.Run = &graph.Run{}
	results, err = runner.Perform(t.Context(), targets)
	require.NoError(t, err)
	assert.Equal(t, run.Passed, results[2].Status)
}
