//go:build e2e

// Package images tests scoper's catalogs and images against opm and a real registry.
package images

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/ocitest"
)

func setting(t testing.TB, variable string) string {
	value := os.Getenv(variable)
	require.NotEmpty(t, value, "%s is not set; run make test-e2e", variable)
	return value
}

func tool(t testing.TB, name string) string {
	return filepath.Join(setting(t, "SCOPER_TOOLS"), "images", "bin", name)
}

// execute returns a program's output, and fails the test unless it exits with one of the statuses.
func execute(t testing.TB, dir string, statuses []int, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	// A pipeline that runs these tests is not the one under test.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "CI") || strings.HasPrefix(v, "GIT_") || strings.HasPrefix(v, "GITLAB_")
	})
	out, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(t, err)
	}
	require.Contains(t, statuses, cmd.ProcessState.ExitCode(), "%s %s:\n%s%s", program, args, out, &stderr)
	return out
}

func scoper(t testing.TB, dir string, args ...string) {
	t.Helper()
	execute(t, dir, []int{0}, setting(t, "SCOPER_BIN"), args...)
}

func opm(t testing.TB, args ...string) []byte {
	t.Helper()
	return execute(t, "", []int{0}, tool(t, "opm"), args...)
}

func git(t testing.TB, dir string, args ...string) {
	t.Helper()
	execute(t, dir, []int{0}, "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"}, args...)...)
}

// realData returns a file of other people's repositories, which are not part of this one.
func realData(t testing.TB, name string) string {
	dir := os.Getenv("SCOPER_E2E_REAL_DATA")
	if dir == "" {
		t.Skip("SCOPER_E2E_REAL_DATA is not set")
	}
	return filepath.Join(dir, name)
}

func connectors(t testing.TB) string {
	dir := t.TempDir()
	git(t, dir, "clone", "--quiet", realData(t, "connectors.bundle"), ".")
	return dir
}

// startRegistry runs docker-registry on loopback, behind a proxy that records requests.
func startRegistry(t *testing.T) *ocitest.Registry {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address, dir := listener.Addr().String(), t.TempDir()
	require.NoError(t, listener.Close())
	config := filepath.Join(dir, "config.yml")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil,
		"version: 0.1\nstorage: {filesystem: {rootdirectory: %q}}\nhttp: {addr: %q, relativeurls: true}\n", dir, address), 0o600))

	server := exec.CommandContext(t.Context(), tool(t, "docker-registry"), "serve", config)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test kills it
	require.Eventually(t, func() bool {
		response, err := http.Get("http://" + address + "/v2/")
		return err == nil && response.Body.Close() == nil
	}, time.Minute, 50*time.Millisecond)
	return ocitest.StartProxy(t, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address}))
}
