package ocitest

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// registryConfig is docker-registry's configuration. It takes a folder and an address.
const registryConfig = `version: 0.1
storage: {filesystem: {rootdirectory: %q}}
http: {addr: %q, relativeurls: true}
`

// StartReal runs the docker-registry at that path on loopback, behind a Registry.
func StartReal(t *testing.T, program string) *Registry {
	address := freeAddress(t)
	dir := t.TempDir()
	config := filepath.Join(dir, "config.yml")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, registryConfig, dir, address), 0o600))

	// The test's context kills the server when the test ends.
	server := exec.CommandContext(t.Context(), program, "serve", config)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })

	answers := func() bool {
		response, err := http.Get("http://" + address + "/v2/")
		if err != nil {
			return false
		}
		return response.Body.Close() == nil
	}
	require.Eventually(t, answers, time.Minute, 50*time.Millisecond)

	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	return StartProxy(t, proxy)
}

// freeAddress returns an address on loopback that nothing listens on.
func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)

	address := listener.Addr().String()
	require.NoError(t, listener.Close())
	return address
}
