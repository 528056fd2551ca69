package oci_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
)

func TestALayoutsFilesAreNotExecutable(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "image")

	require.NoError(t, oci.WriteLayout(dir, "1", imageWith(t, "1")))

	for _, file := range []string{"oci-layout", "index.json"} {
		info, err := os.Stat(filepath.Join(dir, file))
		require.NoError(t, err)
		assert.Zero(t, info.Mode()&0o111, file)
		assert.NotZero(t, info.Size(), file)
	}
}
