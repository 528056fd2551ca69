package run_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/run"
)

func TestWhatWorkUnderWayHoldsBack(t *testing.T) {
	relay := &graph.Kind{Name: "relay", HandsOver: true}
	plain := &graph.Kind{Name: "plain"}

	earlier := []run.Result{
		{ID: "relay/first", Status: run.UnderWay},
		{ID: "relay/held", Status: run.Held, HeldBy: "other/cause"},
		{ID: "plain/bad", Status: run.Failed},
	}
	targets := []graph.Target{
		{ID: "plain/indirect", Kind: plain, Needs: []graph.ID{"plain/direct"}},
		{ID: "plain/direct", Kind: plain, Needs: []graph.ID{"relay/first"}},
		{ID: "plain/after", Kind: plain, After: []graph.ID{"relay/first"}},
		{ID: "plain/both", Kind: plain, Needs: []graph.ID{"relay/first", "plain/bad"}},
		{ID: "relay/second", Kind: relay, Needs: []graph.ID{"relay/first"}},
		{ID: "relay/third", Kind: relay, Needs: []graph.ID{"relay/held"}},
	}

	results, err := run.Obstructed(targets, earlier)
	require.NoError(t, err)

	endings := map[graph.ID]string{}
	for _, result := range results {
		endings[result.ID] = string(result.Status) + " " + string(result.HeldBy)
	}

	assert.Equal(t, map[graph.ID]string{
		"plain/direct":   "held relay/first",
		"plain/indirect": "held relay/first",
		"plain/both":     "blocked ",
		"relay/third":    "held other/cause",
	}, endings)
}
