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

// proxy stands between a repository's scoper and hive-a.
type proxy struct {
	mu       sync.Mutex
	requests []*http.Request
	// before may answer a request itself. after sees one that the shard has dealt
	// with, before scoper has the answer.
	before func(http.ResponseWriter, *http.Request) (answered bool)
	after  func(*http.Request)
}

func (r *repo) intercept() *proxy {
	p := new(proxy)
	upstream := httputil.NewSingleHostReverseProxy(must(url.Parse(hiveA.url)))
	upstream.Transport, upstream.ErrorLog = must(rest.TransportFor(hiveA.as("").config())), log.New(io.Discard, "", 0)
	upstream.ModifyResponse = func(response *http.Response) error {
		if _, after := p.hooks(); after != nil {
			after(response.Request)
		}
		return nil
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		p.mu.Lock()
		p.requests = append(p.requests, request)
		p.mu.Unlock()
		if before, _ := p.hooks(); before == nil || !before(w, request) {
			upstream.ServeHTTP(w, request)
		}
	}))
	r.t.Cleanup(server.Close)
	authority := filepath.Join(r.t.TempDir(), "proxy.crt")
	check(os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	r.connect(access{server.URL, authority, hiveA.pipeline.token}, hiveB.as(hiveB.pipeline.token))
	return p
}

func (p *proxy) hooks() (func(http.ResponseWriter, *http.Request) bool, func(*http.Request)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.before, p.after
}

func (p *proxy) set(before func(http.ResponseWriter, *http.Request) bool, after func(*http.Request)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.before, p.after, p.requests = before, after, nil
}

// count counts the requests since set.
func (p *proxy) count(matches func(*http.Request) bool) (n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, request := range p.requests {
		if matches(request) {
			n++
		}
	}
	return n
}

// stores tells the requests that change a shard. A dry run's delete has the
// option in its body, and so counts too.
func stores(request *http.Request) bool {
	return request.Method != http.MethodGet && !request.URL.Query().Has("dryRun")
}

func about(resource string) func(*http.Request) bool {
	return func(request *http.Request) bool { return strings.Contains(request.URL.Path, "/"+resource) }
}
