// Package servertest gives any server on loopback the faults of a real network, and
// a certificate of its own.
package servertest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Start serves plain HTTP until the test ends, and returns the URL.
func Start(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// StartTLS serves HTTPS under a new private authority. It returns the URL, and the
// authority's PEM file.
func StartTLS(t testing.TB, handler http.HandlerFunc) (address, caFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)

	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: rand.Text()},
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(time.Hour),
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)

	caFile = filepath.Join(t.TempDir(), "ca.pem")
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	require.NoError(t, os.WriteFile(caFile, encoded, 0o600))

	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // of refused handshakes
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, caFile
}

// Drop is a way to lose the connection after handler has done its work.
type Drop func(w http.ResponseWriter, r *http.Request, handler http.HandlerFunc)

// Drops holds every Drop by its description.
var Drops = map[string]Drop{
	"before the reply": DropBeforeReply,
	"in the body":      DropInBody,
}

// DropBeforeReply sends nothing.
func DropBeforeReply(_ http.ResponseWriter, r *http.Request, handler http.HandlerFunc) {
	handler(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

// DropInBody sends the headers and three quarters of the body.
func DropInBody(w http.ResponseWriter, r *http.Request, handler http.HandlerFunc) {
	reply := httptest.NewRecorder()
	handler(reply, r)
	body := reply.Body.Bytes()

	maps.Copy(w.Header(), reply.Header())
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(reply.Code)
	_, _ = w.Write(body[:len(body)*3/4])
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

// Echo returns what a talkative proxy says of a request: its credentials as sent and
// decoded, and then far too much else.
func Echo(r *http.Request) string {
	user, password, _ := r.BasicAuth()
	body, _ := io.ReadAll(r.Body)

	var headers []string
	for _, values := range r.Header {
		headers = append(headers, values...)
	}
	return fmt.Sprintf("refused %s %s %s %s %s", user, password, headers, body, strings.Repeat("x", 70_000))
}
