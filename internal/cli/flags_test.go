package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/testutil/repotest"
)

func TestAConfirmationIsForTheFolderThatItNames(t *testing.T) {
	folders := []string{"a", "b", "a,b", `"a"`, `c"d`, "-e", "f\r\ng"}

	content := repotest.Files{}
	for _, folder := range folders {
		content["addons/"+folder+"/metadata/stage/addon.yaml"] = "id: x\n"
	}

	repo := repotest.New(t)
	commit := repo.Commit(content)[0]
	files, err := repo.Open().Commit(t.Context(), commit)
	require.NoError(t, err)
	settings, err := load.Config(files, "")
	require.NoError(t, err)
	head := load.NewTree(t.Context(), files, settings, kinds.All())

	for _, folder := range folders {
		assert.Equal(t, graph.Confirmations{Addons: []string{folder}}, confirmations(head, []string{folder, ""}))
	}

	want := graph.Confirmations{Addons: []string{"b", `c"d`}, Commits: []string{"1234"}}
	assert.Equal(t, want, confirmations(head, []string{`b,c"d,1234`}))
}
