//go:build e2e

// Package kustomize runs the recipe for kustomize build, as docs/guides/tasks.md prints it, with
// the real program. Run it with `make test-e2e`.
package kustomize

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/bundlestest"
	"scoper/internal/testutil/repotest"
)

const (
	oakOverlay = "addons/oak/kustomize/kustomization.yaml"
	sharedBase = "bases/settings/kustomization.yaml"
)

// recipe returns the first block of YAML in the manual's section.
func recipe(t *testing.T) string {
	manual, err := os.ReadFile("../../docs/guides/tasks.md")
	require.NoError(t, err)

	_, section, _ := strings.Cut(string(manual), "## Running kustomize build\n")
	_, rest, _ := strings.Cut(section, "```yaml\n")
	block, _, found := strings.Cut(rest, "```")
	require.True(t, found, "docs/guides/tasks.md has no recipe")

	return block
}

func overlay(name string) string {
	return "namePrefix: " + name + "-\nresources: [../../../bases/settings]\n"
}

// repository has the addons oak and elm with an overlay each, and ash without one.
func repository(t *testing.T) repotest.Files {
	files := repotest.Files{
		".scoper.yaml": recipe(t),
		sharedBase:     "configMapGenerator: [{name: settings, literals: [size=1]}]\n",
		oakOverlay:     overlay("oak"),

		"addons/elm/kustomize/kustomization.yaml": overlay("elm"),
	}
	for _, name := range []string{"oak", "elm", "ash"} {
		files = files.With(repotest.Files(bundlestest.In("addons/"+name, bundlestest.Bundle{Package: name, Version: "1.0.0"})))
	}
	return files
}

// outcome is what a run has left.
type outcome struct {
	exitCode int
	output   string
	folder   string
	// statuses are those of the recipe's targets, by addon.
	statuses map[string]string
}

// runChange commits a change to the repository, and has scoper run what it affects.
func runChange(t *testing.T, change repotest.Files) outcome {
	scoper := os.Getenv("SCOPER_BIN")
	tools := os.Getenv("SCOPER_TOOLS")
	require.True(t, scoper != "" && tools != "", "SCOPER_BIN or SCOPER_TOOLS is not set; run make test-e2e")

	base := repository(t)
	repo := repotest.New(t)
	commits := repo.Commit(base, base.With(change))
	repo.Checkout()

	result := outcome{folder: t.TempDir(), statuses: map[string]string{}}

	cmd := exec.CommandContext(t.Context(), scoper, "run", "--offline", "--base", commits[0], "--out", result.folder)
	cmd.Dir = repo.Dir
	cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=" + filepath.Join(tools, "kustomize", "bin") + ":" + os.Getenv("PATH")}

	output, err := cmd.CombinedOutput()
	require.NotNil(t, cmd.ProcessState, "%v", err)
	result.exitCode = cmd.ProcessState.ExitCode()
	result.output = string(output)

	files, err := filepath.Glob(filepath.Join(result.folder, "task", "kustomize", "*", "result.json"))
	require.NoError(t, err)
	for _, file := range files {
		result.statuses[filepath.Base(filepath.Dir(file))] = statusIn(t, file)
	}
	return result
}

func statusIn(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	require.NoError(t, err)

	var result struct {
		Status string `json:"status"`
	}
	require.NoError(t, json.Unmarshal(data, &result))
	return result.Status
}

func TestAnOverlayIsBuiltOnlyForItsAddon(t *testing.T) {
	result := runChange(t, repotest.Files{oakOverlay: overlay("tall-oak")})

	require.Zero(t, result.exitCode, result.output)
	assert.Equal(t, map[string]string{"oak": "passed"}, result.statuses)

	built, err := os.ReadFile(filepath.Join(result.folder, "task/kustomize/oak/manifests.yaml"))
	require.NoError(t, err)
	assert.Contains(t, string(built), "name: tall-oak-settings")
}

func TestABrokenOverlayFails(t *testing.T) {
	result := runChange(t, repotest.Files{oakOverlay: "resources: [absent.yaml]\n"})

	assert.Equal(t, 1, result.exitCode)
	assert.Equal(t, map[string]string{"oak": "failed"}, result.statuses)
	assert.Contains(t, result.output, "absent.yaml")
}

func TestASharedBaseBuildsEveryOverlay(t *testing.T) {
	result := runChange(t, repotest.Files{sharedBase: "configMapGenerator: [{name: settings, literals: [size=2]}]\n"})

	require.Zero(t, result.exitCode, result.output)
	assert.Equal(t, map[string]string{"oak": "passed", "elm": "passed", "ash": "skipped"}, result.statuses)
}
