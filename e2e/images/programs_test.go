//go:build e2e

package images

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/ocitest"
)

// requireEnv returns an environment variable, and fails the test if it is not set.
func requireEnv(t testing.TB, variable string) string {
	value := os.Getenv(variable)
	require.NotEmpty(t, value, "%s is not set; run make test-e2e", variable)
	return value
}

// toolPath returns the path of a program that install.sh installs.
func toolPath(t testing.TB, name string) string {
	return filepath.Join(requireEnv(t, "SCOPER_TOOLS"), "images", "bin", name)
}

// run runs a program in dir, and returns its standard output. It fails the test unless
// the program exits with one of the allowed statuses.
func run(t testing.TB, dir string, allowedStatuses []int, program string, args ...string) []byte {
	t.Helper()

	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	// A pipeline that runs these tests is not the one under test.
	cmd.Env = slices.DeleteFunc(os.Environ(), isPipelineVariable)

	stdout, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(t, err)
	}

	status := cmd.ProcessState.ExitCode()
	require.Contains(t, allowedStatuses, status, "%s %s:\n%s%s", program, args, stdout, &stderr)
	return stdout
}

// isPipelineVariable reports whether a NAME=value is one that GitLab CI may have set.
func isPipelineVariable(variable string) bool {
	return strings.HasPrefix(variable, "CI") ||
		strings.HasPrefix(variable, "GIT_") ||
		strings.HasPrefix(variable, "GITLAB_")
}

// mustRun runs a program in dir that must succeed, and returns its standard output.
func mustRun(t testing.TB, dir, program string, args ...string) []byte {
	t.Helper()
	return run(t, dir, []int{0}, program, args...)
}

func scoper(t testing.TB, dir string, args ...string) {
	t.Helper()
	mustRun(t, dir, requireEnv(t, "SCOPER_BIN"), args...)
}

func opm(t testing.TB, args ...string) []byte {
	t.Helper()
	return mustRun(t, "", toolPath(t, "opm"), args...)
}

// git runs git with settings that let it commit on any machine.
func git(t testing.TB, dir string, args ...string) {
	t.Helper()

	settings := []string{
		"-c", "user.name=Test",
		"-c", "user.email=test@example.com",
		"-c", "commit.gpgSign=false",
	}
	mustRun(t, dir, "git", slices.Concat(settings, args)...)
}

func startRegistry(t *testing.T) *ocitest.Registry {
	return ocitest.StartReal(t, toolPath(t, "docker-registry"))
}
