package addon_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/addon"
	"scoper/internal/snapshot"
)

func TestAnIconThatIsEditedDuringARunEndsIt(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, metadataDir), 0o755))

	writeIcon := func(icon string) {
		content := strings.Replace(baseMetadata, "aWNvbg==", icon, 1)
		require.NoError(t, os.WriteFile(filepath.Join(dir, metadataDir, "addon.yaml"), []byte(content), 0o644))
	}

	long := strings.Repeat("Q", 1000)
	writeIcon(long)

	repository, err := snapshot.Open(t.Context(), dir)
	require.NoError(t, err)
	defer repository.Close()
	tree, err := repository.WorkingTree(t.Context())
	require.NoError(t, err)

	loadOak := func() *addon.Addon { return addon.NewRepository(t.Context(), tree, "addons").Load("oak", "stage") }
	assert.Equal(t, long, loadOak().Icon())
	require.NoError(t, tree.Err())

	oak := loadOak()
	writeIcon(long + "R")
	oak.Icon()
	require.ErrorContains(t, tree.Err(), "addon.yaml: it has changed since scoper started")
}
