package main

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/cli"
	"scoper/internal/testutil/ocitest"
)

func TestBumpWritesNothingUntilTheNewImageExists(t *testing.T) {
	registry := ocitest.Start(t)
	dir := t.TempDir()
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	require.NoError(t, copyMissingFiles("../../testdata/repos/demo", dir))

	csvPath := filepath.Join(dir, "addons/cedar/main/1.1.0/manifests/cedar.clusterserviceversion.yaml")
	csv, err := os.ReadFile(csvPath)
	require.NoError(t, err)
	csv = bytes.ReplaceAll(csv, []byte("quay.io/example"), []byte(registry.Host))
	require.NoError(t, os.WriteFile(csvPath, csv, 0o644))

	bump := func(args ...string) (int, string) {
		var output bytes.Buffer
		args = append([]string{"-C", dir, "bump", "cedar"}, args...)
		status := cli.Main(t.Context(), args, &output, &output, func(string) string { return "" })

		return status, output.String()
	}
	newBundle := filepath.Join(dir, "addons/cedar/main/1.2.0")

	status, output := bump("1.2.0")
	assert.Equal(t, 1, status, output)
	assert.Contains(t, output, registry.Host+"/cedar:v1.2.0")
	assert.NoDirExists(t, newBundle)

	// A registry that gives no answer has not said that the image is missing.
	registry.Push(t, "cedar:v1.2.0", ocitest.Image(t, nil, nil, map[string]string{"operator": ""}))
	registry.Refuse(func(*http.Request) int { return http.StatusForbidden })
	status, output = bump("1.2.0")
	assert.Equal(t, 2, status, output)
	assert.Contains(t, output, "could not be looked up")
	assert.NoDirExists(t, newBundle)

	registry.Refuse(nil)
	status, output = bump("1.2.0")
	assert.Equal(t, 0, status, output)
	assert.Contains(t, output, "1 new image, found in the registry")
	assert.DirExists(t, newBundle)

	registry.Reset()
	status, output = bump("1.3.0", "--offline")
	assert.Equal(t, 0, status, output)
	assert.Empty(t, registry.Requests())
}
