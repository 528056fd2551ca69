// Package gitlabtest is a stand-in for the parts of GitLab's REST API that
// scoper uses. It keeps state, and has the habits that clients get wrong: short
// pages, rate limits, quick actions in notes, and job tokens that may do little.
package gitlabtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// The tokens that the server knows.
const (
	Token         = "glpat-writer"
	ReadOnlyToken = "glpat-reader"
	JobToken      = "glcbt-job"
)

// The server's one project, which may be addressed by either.
const (
	ProjectID   = 42
	ProjectPath = "fleet/addons"
)

// BotID is the user behind Token and ReadOnlyToken.
const BotID = 7

// pageSize is far below what clients ask for, so every page is a short one.
const pageSize = 3

// Server is a GitLab with one project. Its methods are safe for concurrent use.
type Server struct {
	// URL is the server's web address.
	URL string

	t   testing.TB
	mux *http.ServeMux

	mu            sync.Mutex
	lastID        int64
	requests      []string
	faults        []Fault
	blockedUntil  time.Time
	jobTokenReads bool
	pipelines     []*Pipeline
	mergeRequests []*MergeRequest
	notes         []*Note
	quickActions  []string
	branches      map[string]*commit
	commits       map[string]*commit
}

// New starts a server on loopback, which stops when the test ends.
func New(t testing.TB) *Server {
	s := &Server{t: t, mux: http.NewServeMux(), lastID: 1000}
	s.handle("GET /user", never, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, api.User{ID: BotID}) })
	s.routePipelines()
	s.routeMergeRequests()
	s.routeNotes()
	s.routeRepository()
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Env returns the variables that lead a job to this server, with a job token and
// no other. The caller may change the map.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"CI_SERVER_URL":   s.URL,
		"CI_API_V4_URL":   s.URL + "/api/v4",
		"CI_PROJECT_ID":   strconv.Itoa(ProjectID),
		"CI_PROJECT_PATH": ProjectPath,
		"CI_PROJECT_URL":  s.web(""),
		"CI_JOB_TOKEN":    JobToken,
	}
}

// Requests returns the requests so far, as "GET /api/v4/user".
func (s *Server) Requests() []string {
	defer s.lock()()
	return slices.Clone(s.requests)
}

// LetJobTokenReadPipelines makes the server as lenient as GitLab 19.2.
func (s *Server) LetJobTokenReadPipelines() {
	defer s.lock()()
	s.jobTokenReads = true
}

// Fault spoils one request.
type Fault struct {
	// Method and the end of the path choose the request. Empty ones match any.
	Method, PathSuffix string
	// Status is the answer; with 0 the request is served as usual. After a 429,
	// a request that does not wait for Retry-After fails the test.
	Status int
	// Applied carries the request out first, as when a proxy gives up waiting.
	Applied bool
	// Meanwhile runs before the request is looked at, and may call the server.
	Meanwhile func()
}

// Inject makes each fault happen once, to the next request that it matches.
func (s *Server) Inject(faults ...Fault) {
	defer s.lock()()
	s.faults = append(s.faults, faults...)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	fault := s.admit(r)
	if fault.Meanwhile != nil {
		fault.Meanwhile()
	}
	defer s.lock()()
	if fault.Status == 0 {
		s.mux.ServeHTTP(w, r)
		return
	}
	if fault.Applied {
		s.mux.ServeHTTP(httptest.NewRecorder(), r)
	}
	if fault.Status == http.StatusTooManyRequests {
		s.blockedUntil = time.Now().Add(time.Second)
		w.Header().Set("Retry-After", "1")
	}
	refuse(w, fault.Status)
}

// admit records a request and takes the fault that is waiting for it.
func (s *Server) admit(r *http.Request) Fault {
	defer s.lock()()
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	if time.Now().Before(s.blockedUntil) {
		s.t.Errorf("%s %s did not wait for Retry-After", r.Method, r.URL.Path)
	}
	for i, f := range s.faults {
		if (f.Method == "" || f.Method == r.Method) && strings.HasSuffix(r.URL.Path, f.PathSuffix) {
			s.faults = slices.Delete(s.faults, i, i+1)
			return f
		}
	}
	return Fault{}
}

// jobAccess says when a job token may use an endpoint.
type jobAccess int

const (
	never jobAccess = iota
	lately
	always
)

// handle adds an endpoint. A "~" in the pattern stands for the project's path.
func (s *Server) handle(pattern string, access jobAccess, handler http.HandlerFunc) {
	pattern = strings.NewReplacer(" ~", " /api/v4/projects/{project}", " /", " /api/v4/").Replace(pattern)
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		token, project := r.Header.Get("Private-Token"), r.PathValue("project")
		asJob := r.Header.Get("Job-Token") == JobToken && (access == always || access == lately && s.jobTokenReads)
		switch {
		case token != Token && token != ReadOnlyToken && !asJob:
			refuse(w, http.StatusUnauthorized)
		case token == ReadOnlyToken && r.Method != http.MethodGet:
			refuse(w, http.StatusForbidden)
		case project != "" && project != ProjectPath && project != strconv.Itoa(ProjectID):
			refuse(w, http.StatusNotFound)
		default:
			handler(w, r)
		}
	})
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}

// web returns the address of one of the project's pages.
func (s *Server) web(format string, args ...any) string {
	return s.URL + "/" + ProjectPath + fmt.Sprintf(format, args...)
}

// number reads an id from the path; one that is malformed matches nothing.
func number(r *http.Request, name string) int64 {
	n, _ := strconv.ParseInt(r.PathValue(name), 10, 64)
	return n
}

func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	if err := json.NewDecoder(r.Body).Decode(into); err != nil {
		refuse(w, http.StatusBadRequest)
		return false
	}
	return true
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client may have gone
}

func refuse(w http.ResponseWriter, status int) {
	reply(w, status, map[string]string{"message": fmt.Sprintf("%d %s", status, http.StatusText(status))})
}

// replyPage sends the page asked for, with a Link to the next and no totals.
func replyPage[T any](w http.ResponseWriter, r *http.Request, items []T) {
	query := r.URL.Query()
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(page, 1)
	if page*pageSize < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.EscapedPath(), query.Encode()))
	}
	reply(w, http.StatusOK, append([]T{}, items[min((page-1)*pageSize, len(items)):min(page*pageSize, len(items))]...))
}

// matches reports whether a value passes the query's filter of that name, if any.
func matches(r *http.Request, filter, value string) bool {
	want := r.URL.Query().Get(filter)
	return want == "" || want == value
}
