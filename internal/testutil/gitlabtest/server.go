package gitlabtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

// The tokens that a new server knows.
const (
	Token         = "glpat-writer"
	ReadOnlyToken = "glpat-reader"
	JobToken      = "glcbt-job"
)

// The server's one project, which may be addressed by id or by path.
const (
	ProjectID   = 42
	ProjectPath = "fleet/addons"
)

// BotID is the user behind Token and ReadOnlyToken.
const BotID = 7

// idsStartAfter keeps the ids that the server chooses above those that tests pick.
const idsStartAfter = 1000

// Server is a GitLab with one project. Its methods are safe for concurrent use.
type Server struct {
	// URL is the server's web address.
	URL string

	t   testing.TB
	mux *http.ServeMux

	mu                     sync.Mutex // guards the fields below
	lastID                 int64
	requests               []string
	faults                 []Fault // those that have yet to happen
	rateLimitedUntil       time.Time
	jobTokenReadsPipelines bool
	pipelines              []*Pipeline     // newest first
	mergeRequests          []*MergeRequest // oldest first
	notes                  []*Note         // oldest first
	quickActions           []string
	branches               map[string]*commit     // by name
	commits                map[string]*commit     // by id
	tokens                 map[string]AccessToken // by value
	settings               Settings
	linted                 []string
}

// New starts a server on loopback, which stops when the test ends.
func New(t testing.TB) *Server {
	s := &Server{
		t:        t,
		mux:      http.NewServeMux(),
		lastID:   idsStartAfter,
		branches: map[string]*commit{},
		commits:  map[string]*commit{},
		tokens:   usualTokens(),
		settings: usualSettings(),
	}
	s.addRoutes()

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
		"CI_API_V4_URL":   s.URL + apiRoot,
		"CI_PROJECT_ID":   strconv.Itoa(ProjectID),
		"CI_PROJECT_PATH": ProjectPath,
		"CI_PROJECT_URL":  s.webURL(""),
		"CI_JOB_TOKEN":    JobToken,
	}
}

// Requests returns the requests so far, as "GET /api/v4/user".
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()

	return slices.Clone(s.requests)
}

// LetJobTokenReadPipelines makes the server as lenient as GitLab 19.2.
func (s *Server) LetJobTokenReadPipelines() {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.jobTokenReadsPipelines = true
}

// nextID returns an unused id. Objects of all kinds share one sequence.
func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}

// webURL returns the address of one of the project's pages.
func (s *Server) webURL(format string, args ...any) string {
	return s.URL + "/" + ProjectPath + fmt.Sprintf(format, args...)
}
