package checks_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/addon"
	"scoper/internal/checks"
	"scoper/internal/testutil/bundlestest"
)

func BenchmarkRunOffline(b *testing.B) {
	root := b.TempDir()
	require.NoError(b, os.CopyFS(root, os.DirFS("../../testdata/repos/demo")))
	repository := addon.NewRepository(b.Context(), bundlestest.Open(b, root), "addons")
	subject := checks.Subject{Addon: repository.Load("atlas", "stage")}

	for b.Loop() {
		findings, _ := checks.Run(b.Context(), subject, checks.Network{Offline: true, Renders: &checks.RenderCache{}})
		require.Empty(b, findings)
	}
}
