package gitlabtest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"scoper/internal/testutil/servertest"
)

// Fault makes one request fail, or lets something else happen just before it.
type Fault struct {
	// Method and PathSuffix choose the request. An empty one matches any.
	Method     string
	PathSuffix string
	// Status is the answer; with 0 the request is served as usual. After a 429,
	// a request that does not wait for Retry-After fails the test.
	Status int
	// Applied carries the request out first, as when a proxy gives up waiting.
	Applied bool
	// Body, with Status, is sent in the place of GitLab's error.
	Body string
	// Drop carries the request out, and loses the connection.
	Drop servertest.Drop
	// Meanwhile runs before the request is served, and may call the server.
	Meanwhile func()
}

func (f Fault) matches(r *http.Request) bool {
	methodMatches := f.Method == "" || f.Method == r.Method
	return methodMatches && strings.HasSuffix(r.URL.Path, f.PathSuffix)
}

// Inject makes each fault happen once, to the next request that it matches.
func (s *Server) Inject(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.faults = append(s.faults, faults...)
}

// serve is the entry point of every request. It applies the fault that is waiting
// for the request, if any, and otherwise passes it to its handler.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.recordRequest(r)
	fault := s.takeFault(r)
	s.mu.Unlock()

	// This runs without the lock, since it may call the server.
	if fault.Meanwhile != nil {
		fault.Meanwhile()
	}

	s.mu.Lock()
	defer s.mu.Unlock()

	if fault.Drop != nil {
		fault.Drop(w, r, s.mux.ServeHTTP)
		return
	}
	if fault.Status == 0 {
		s.mux.ServeHTTP(w, r)
		return
	}

	if fault.Applied {
		s.mux.ServeHTTP(httptest.NewRecorder(), r)
	}
	if fault.Status == http.StatusTooManyRequests {
		s.rateLimitedUntil = time.Now().Add(time.Second)
		w.Header().Set("Retry-After", "1")
	}
	if fault.Body != "" {
		w.WriteHeader(fault.Status)
		_, _ = w.Write([]byte(fault.Body)) // the client may have gone
		return
	}
	writeError(w, fault.Status)
}

// recordRequest logs a request, and fails the test if it comes too soon after a 429.
func (s *Server) recordRequest(r *http.Request) {
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	if time.Now().Before(s.rateLimitedUntil) {
		s.t.Errorf("%s %s did not wait for Retry-After", r.Method, r.URL.Path)
	}
}

// takeFault removes and returns the first fault that matches a request. Without
// one it returns the zero Fault, which does nothing.
func (s *Server) takeFault(r *http.Request) Fault {
	for i, fault := range s.faults {
		if fault.matches(r) {
			s.faults = slices.Delete(s.faults, i, i+1)
			return fault
		}
	}
	return Fault{}
}
