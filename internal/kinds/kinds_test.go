package kinds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/testutil/repotest"
)

// A plan says how much is skipped by Count, which a new kind can forget.
func TestCountAgreesWithEveryKind(t *testing.T) {
	repo := repotest.New(t)
	commit := repo.Commit(repotest.Demo(t).With(repotest.Files{".scoper.yaml": `
registry: registry.example.com/addons
indexBaseImage: registry.example.com/opm@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
promote: {project: fleet/addons}
environments: {stage: {shards: [{name: a, context: a}, {name: b, context: b}], metrics: {url: "https://metrics.example.com"}}}
migrations: [{addon: ember, environment: stage, shards: [b]}]
tasks: [{name: a, script: [x]}, {name: e, scope: environment, script: [x]}, {name: r, scope: repository, script: [x]}]
`}))[0]
	files, err := repo.Open().Commit(t.Context(), commit)
	require.NoError(t, err)
	c, err := load.Config(files, "")
	require.NoError(t, err)
	tree := load.NewTree(files, c, kinds.All())
	for _, finder := range kinds.All() {
		assert.NotEmpty(t, tree.Targets(tree.Folders(), finder), "this test does not reach %s", finder.Kind.Name)
	}
	assert.Len(t, tree.AllTargets(), tree.Count())
}
