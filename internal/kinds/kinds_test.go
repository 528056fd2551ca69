package kinds_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/testutil/repotest"
)

// configWithEveryKind gives the demo repository targets of every kind.
const configWithEveryKind = `
registry: registry.example.com/addons
indexBaseImage: registry.example.com/opm@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
promote: {project: fleet/addons}
environments:
  stage:
    shards: [{name: a, context: a}, {name: b, context: b}]
    ocm: {url: "https://ocm.example.com"}
    metrics: {url: "https://metrics.example.com"}
migrations: [{addon: ember, environment: stage, shards: [b]}]
tasks:
  - {name: a, script: [x]}
  - {name: e, scope: environment, script: [x]}
  - {name: r, scope: repository, script: [x]}
`

// A plan uses Count to say how many targets are skipped, and a new kind can forget to
// count its own.
func TestCountAgreesWithEveryKind(t *testing.T) {
	repo := repotest.New(t)
	demo := repotest.Demo(t).With(repotest.Files{".scoper.yaml": configWithEveryKind})
	for name, content := range repotest.Operators(t).Without(".scoper.yaml") {
		demo[strings.Replace(name, "operators/", "addons/", 1)] = content
	}
	commit := repo.Commit(demo)[0]

	files, err := repo.Open().Commit(t.Context(), commit)
	require.NoError(t, err)
	settings, err := load.Config(files, "")
	require.NoError(t, err)
	tree := load.NewTree(t.Context(), files, settings, kinds.All())

	for _, finder := range kinds.All() {
		targets := tree.Targets(tree.Folders(), finder)
		assert.NotEmpty(t, targets, "this test does not reach %s", finder.Kind.Name)
	}
	assert.Len(t, tree.AllTargets(), tree.Count())
}
