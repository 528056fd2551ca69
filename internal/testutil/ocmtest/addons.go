package ocmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
)

// The collections of addons.
const (
	ClustersPath = "/api/clusters_mgmt/v1/addons"
	AddonsPath   = "/api/addons_mgmt/v1/addons"
)

// maxPageSize is small, so that a few versions already take several pages.
const maxPageSize = 2

// Object is an addon or a version, as JSON has it.
type Object = map[string]any

// Write is a request that was meant to change something.
type Write struct {
	Method string
	Path   string
	Body   Object
}

// String returns the method, the path below /api/ and, for a PATCH, its fields.
func (w Write) String() string {
	text := w.Method + " " + strings.TrimPrefix(w.Path, "/api/")
	if w.Method == http.MethodPatch {
		text += " " + strings.Join(slices.Sorted(maps.Keys(w.Body)), ",")
	}

	return text
}

// TakeWrites returns the writes since it was last called, refused ones too.
func (s *Server) TakeWrites() []Write {
	s.mu.Lock()
	defer s.mu.Unlock()

	writes := s.writes
	s.writes = nil

	return writes
}

// Stored returns the object at a path, as it was sent, or nil.
func (s *Server) Stored(at string) Object {
	s.mu.Lock()
	defer s.mu.Unlock()

	return maps.Clone(s.objects[s.keyOf(at)])
}

// Set changes a field of a stored object, as another client might.
func (s *Server) Set(at, field string, value any) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.objects[s.keyOf(at)][field] = value
}

// keyOf returns where the object at a path is kept.
func (s *Server) keyOf(at string) string {
	if s.SharesData {
		return strings.Replace(at, ClustersPath, AddonsPath, 1)
	}

	return at
}

func (s *Server) routeAddons() {
	for _, addons := range []string{ClustersPath, AddonsPath} {
		addon := addons + "/{addon_id}"
		versions := addon + "/versions"
		version := versions + "/{version_id}"

		s.route(http.MethodPost, addons, s.create)
		s.route(http.MethodGet, addon, s.get)
		s.route(http.MethodPatch, addon, s.patch)
		s.route(http.MethodGet, versions, s.list)
		s.route(http.MethodPost, versions, s.create)
		s.route(http.MethodGet, version, s.get)
		s.route(http.MethodPatch, version, s.patch)
	}
}

// route serves one operation for those who have signed in. The handler runs under the lock.
func (s *Server) route(method, pattern string, handle func(*http.Request, Object) (int, any)) {
	s.mux.HandleFunc(method+" "+pattern, func(w http.ResponseWriter, r *http.Request) {
		if !isSignedIn(r) {
			writeJSON(w, http.StatusUnauthorized, apiError{Kind: "Error"})

			return
		}

		data, _ := io.ReadAll(r.Body) // a short read fails the validation
		if err := validate(r, pattern, data); err != nil {
			s.t.Errorf("%s %s is not a valid request: %v", method, r.URL.Path, err)
			writeJSON(w, http.StatusBadRequest, apiError{Kind: "Error", Reason: err.Error()})

			return
		}

		var body Object
		_ = json.Unmarshal(data, &body) // a GET has none

		s.mu.Lock()
		defer s.mu.Unlock()

		if method != http.MethodGet {
			s.writes = append(s.writes, Write{Method: method, Path: r.URL.Path, Body: maps.Clone(body)})
		}

		status, reply := handle(r, body)
		if s.interfere != nil {
			status, reply = s.interfere(r, data, status, reply)
		}
		writeJSON(w, status, reply)
	})
}

// Interfere lets a function replace each answer about addons, after the request has
// had its effect. It gets the request's body too. nil ends that.
func (s *Server) Interfere(replace func(r *http.Request, body []byte, status int, reply any) (int, any)) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.interfere = replace
}

func notFound(at string) (int, any) {
	return http.StatusNotFound, apiError{Kind: "Error", Reason: fmt.Sprintf("'%s' not found", path.Base(at))}
}

func (s *Server) get(r *http.Request, _ Object) (int, any) {
	object := s.objects[s.keyOf(r.URL.Path)]
	if object == nil {
		return notFound(r.URL.Path)
	}

	return http.StatusOK, asDocumented(r.URL.Path, object)
}

func (s *Server) create(r *http.Request, body Object) (int, any) {
	isVersion := r.PathValue("addon_id") != ""
	if parent := path.Dir(r.URL.Path); isVersion && s.objects[s.keyOf(parent)] == nil {
		return notFound(parent)
	}

	at := fmt.Sprint(r.URL.Path, "/", body["id"])
	if s.objects[s.keyOf(at)] != nil {
		return http.StatusConflict, apiError{Kind: "Error", Reason: "it exists already"}
	}
	s.objects[s.keyOf(at)] = body

	return http.StatusCreated, asDocumented(at, body)
}

// patch replaces the top-level fields that the request names.
func (s *Server) patch(r *http.Request, body Object) (int, any) {
	object := s.objects[s.keyOf(r.URL.Path)]

	switch {
	case object == nil:
		return notFound(r.URL.Path)
	case body["id"] != nil:
		return http.StatusBadRequest, apiError{Kind: "Error", Reason: "the id cannot be changed"}
	}

	for field, value := range body {
		if !slices.Contains(s.Ignores, field) {
			object[field] = value
		}
	}

	return http.StatusOK, asDocumented(r.URL.Path, object)
}

func (s *Server) list(r *http.Request, _ Object) (int, any) {
	if parent := path.Dir(r.URL.Path); s.objects[s.keyOf(parent)] == nil {
		return notFound(parent)
	}

	items := []Object{}
	for _, key := range slices.Sorted(maps.Keys(s.objects)) {
		if path.Dir(key) == s.keyOf(r.URL.Path) {
			items = append(items, asDocumented(path.Join(r.URL.Path, path.Base(key)), s.objects[key]))
		}
	}

	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	page = cmp.Or(page, 1)
	onPage := items[min((page-1)*maxPageSize, len(items)):min(page*maxPageSize, len(items))]

	return http.StatusOK, Object{"page": page, "size": len(onPage), "total": len(items), "items": onPage}
}
