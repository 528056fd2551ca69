package kinds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/testutil/repotest"
)

func TestARevertNamesTheCommitsOfThatReleaseAlone(t *testing.T) {
	const imagesets = "addons/atlas/addonimagesets/"

	healthy := repotest.Demo(t)
	ofMetadata := healthy.Edited(t, "addons/atlas/metadata/stage/addon.yaml", "description: ", "description: New. ")
	ofProduction := ofMetadata.Edited(t, imagesets+"production/atlas.v1.9.0.yaml", "name: ", "name:  ")
	ofBundle := ofProduction.With(repotest.Files{"addons/delta/bundles/0.2.0/empty.yaml": ""})
	ofImageset := ofBundle.Without(imagesets + "stage/atlas.v1.10.0.yaml")

	repo := repotest.New(t)
	commits := repo.Commit(healthy, ofMetadata, ofProduction, ofBundle, ofImageset)
	first, last := commits[0], commits[4]

	git := repo.Open()
	files, err := git.Commit(t.Context(), last)
	require.NoError(t, err)
	tree, err := load.Open(t.Context(), files, "", kinds.All())
	require.NoError(t, err)

	options := graph.Options{Changes: git.Changes, Getenv: func(string) string { return "" }}
	repository := kinds.DeployRepository(tree, options, "stage")

	ofAtlas, err := repository.Changes(t.Context(), "atlas", first, last)
	require.NoError(t, err)
	assert.Equal(t, []string{commits[4], commits[1]}, ofAtlas)

	ofDelta, err := repository.Changes(t.Context(), "delta", first, last)
	require.NoError(t, err)
	assert.Equal(t, []string{commits[3]}, ofDelta)
}
