package load_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph/load"
	"scoper/internal/testutil/bundlestest"
)

func TestAnInterruptedTreeStopsLoadingAndSaysSo(t *testing.T) {
	files := bundlestest.Files{
		"addons/elm/metadata/stage/addon.yaml": "id: elm\n",
		"addons/oak/metadata/stage/addon.yaml": "id: oak\n",
	}.Snapshot(t)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	tree, err := load.Open(ctx, files, "", nil)
	require.NoError(t, err)

	assert.Equal(t, "elm", tree.AddonsOf("elm")[0].Metadata.ID)
	require.NoError(t, tree.Err())

	cancel()

	// The addon is still there, so that nothing takes it for removed.
	oak := tree.AddonsOf("oak")[0]
	assert.Empty(t, oak.Metadata.ID)
	assert.True(t, oak.Findings().Failed())
	assert.ErrorIs(t, tree.Err(), context.Canceled)
}
