//go:build e2e

package hive_test

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
)

// proxy sits between a repository's scoper and hive-a. It records each request, and
// calls a test's hooks around it.
type proxy struct {
	mu       sync.Mutex
	requests []*http.Request
	// before sees a request before the shard does. If it answers the request itself, the
	// shard never gets it.
	before func(http.ResponseWriter, *http.Request) (answered bool)
	// after sees a request that the shard has handled, before scoper gets the response.
	after func(*http.Request)
}

// intercept sends the repository's requests for hive-a through a new proxy, until the
// test ends.
func (r *repo) intercept() *proxy {
	p := new(proxy)
	server := httptest.NewTLSServer(p.handler(hiveA.apiServer))
	r.t.Cleanup(server.Close)

	certificate := &pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}
	authority := filepath.Join(r.t.TempDir(), "proxy.crt")
	check(os.WriteFile(authority, pem.EncodeToMemory(certificate), 0o600))

	throughProxy := access{url: server.URL, authority: authority, token: r.tokens[hiveA]}
	r.connect(throughProxy, hiveB.as(r.tokens[hiveB]))
	return p
}

// handler records each request, and forwards it to api between the two hooks. It adds no
// token, so a request keeps the one that scoper sent.
func (p *proxy) handler(api *apiServer) http.HandlerFunc {
	upstream := httputil.NewSingleHostReverseProxy(must(url.Parse(api.url)))
	upstream.Transport = must(rest.TransportFor(api.as("").config()))
	upstream.ErrorLog = log.New(io.Discard, "", 0)
	upstream.ModifyResponse = func(response *http.Response) error {
		_, after := p.hooks()
		if after != nil {
			after(response.Request)
		}
		return nil
	}

	return func(w http.ResponseWriter, request *http.Request) {
		p.mu.Lock()
		p.requests = append(p.requests, request)
		p.mu.Unlock()

		before, _ := p.hooks()
		if before != nil {
			answered := before(w, request)
			if answered {
				return
			}
		}
		upstream.ServeHTTP(w, request)
	}
}

// hooks returns the current hooks, so that they can be called without the lock.
func (p *proxy) hooks() (before func(http.ResponseWriter, *http.Request) bool, after func(*http.Request)) {
	p.mu.Lock()
	defer p.mu.Unlock()

	return p.before, p.after
}

// set replaces both hooks, and forgets the requests so far. A hook may be nil.
func (p *proxy) set(before func(http.ResponseWriter, *http.Request) bool, after func(*http.Request)) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.before = before
	p.after = after
	p.requests = nil
}

// count returns how many of the requests since the last call of set match.
func (p *proxy) count(matches func(*http.Request) bool) int {
	p.mu.Lock()
	defer p.mu.Unlock()

	count := 0
	for _, request := range p.requests {
		if matches(request) {
			count++
		}
	}
	return count
}

// isWrite reports whether a request changes a shard. A dry run's delete counts too,
// because it has the dryRun option in its body and not in its URL.
func isWrite(request *http.Request) bool {
	return request.Method != http.MethodGet && !request.URL.Query().Has("dryRun")
}

// about returns a matcher of the requests for one resource, such as "leases".
func about(resource string) func(*http.Request) bool {
	return func(request *http.Request) bool {
		return strings.Contains(request.URL.Path, "/"+resource)
	}
}
