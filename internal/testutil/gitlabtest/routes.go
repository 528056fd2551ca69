package gitlabtest

import (
	"net/http"
	"strconv"
	"strings"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

const (
	apiRoot      = "/api/v4"
	ownTokenPath = "/personal_access_tokens/self"
)

// jobTokenAccess says whether a job token may use an endpoint.
type jobTokenAccess int

const (
	denied jobTokenAccess = iota
	// allowedIfLenient is denied until LetJobTokenReadPipelines is called.
	allowedIfLenient
	allowed
)

// addRoutes lists every endpoint, with the access that a job token has to it.
func (s *Server) addRoutes() {
	s.handle("GET /user", denied, getUser)
	s.handle("GET /metadata", denied, s.getMetadata)
	s.handle("GET "+ownTokenPath, denied, s.getOwnToken)
	s.handle("GET ~/members/all/{id}", denied, s.getMember)

	s.handle("POST ~/ci/lint", denied, s.takes(api.DeveloperPermissions, s.lint))
	s.handle("GET ~/variables", denied, s.takes(api.MaintainerPermissions, s.listVariables))
	s.handle("GET ~/protected_environments", denied, s.takes(api.MaintainerPermissions, s.listProtectedEnvironments))
	s.handle("GET /groups/"+Group+"/variables", denied, s.takes(api.OwnerPermissions, s.listGroupVariables))
	s.handle("GET /groups/"+Group+"/protected_environments", denied, s.takes(api.OwnerPermissions, s.listProtectedTiers))

	s.handle("GET ~/pipelines", allowedIfLenient, s.listPipelines)
	s.handle("GET ~/pipelines/{id}/jobs", allowedIfLenient, s.listJobs)
	s.handle("GET ~/pipelines/{id}/bridges", allowedIfLenient, s.listBridges)
	s.handle("GET ~/jobs/{id}/artifacts/{path...}", allowed, s.getArtifact)
	s.handle("GET ~/jobs/{id}/artifacts", allowed, s.getArtifactsArchive)

	s.handle("GET ~/repository/commits/{sha}/merge_requests", allowed, s.listMergeRequestsOfCommit)
	s.handle("GET ~/merge_requests", allowed, s.listMergeRequests)
	s.handle("POST ~/merge_requests", denied, s.createMergeRequest)
	s.handle("PUT ~/merge_requests/{iid}", denied, s.updateMergeRequest)

	s.handle("GET ~/merge_requests/{iid}/notes", allowed, s.listNotes)
	s.handle("POST ~/merge_requests/{iid}/notes", denied, s.createNote)
	s.handle("PUT ~/merge_requests/{iid}/notes/{id}", denied, s.updateNote)
	s.handle("DELETE ~/merge_requests/{iid}/notes/{id}", denied, s.deleteNote)

	s.handle("GET ~", denied, s.getProject)
	s.handle("GET ~/repository/branches/{name}", denied, s.getBranch)
	s.handle("GET ~/repository/files/{path}/raw", denied, s.getFile)
	s.handle("GET ~/repository/tree", denied, s.listTree)
	s.handle("POST ~/repository/commits", denied, s.createCommit)
}

// handle adds an endpoint, whose handler runs only if the token and the project are
// right. The pattern's path is below the API's root, and "~" is the project's path.
func (s *Server) handle(pattern string, access jobTokenAccess, handler http.HandlerFunc) {
	method, path, _ := strings.Cut(pattern, " ")
	path = apiRoot + strings.Replace(path, "~", "/projects/{project}", 1)

	s.mux.HandleFunc(method+" "+path, func(w http.ResponseWriter, r *http.Request) {
		token, hasToken := s.tokenOf(r)
		authenticated := hasToken || s.acceptsJobToken(r, access)

		project := r.PathValue("project")
		otherProject := project != "" && project != ProjectPath && project != strconv.Itoa(ProjectID)

		switch {
		case !authenticated:
			writeError(w, http.StatusUnauthorized)
		case hasToken && !token.hasScopeFor(r):
			writeError(w, http.StatusForbidden)
		case otherProject:
			writeError(w, http.StatusNotFound)
		default:
			handler(w, r)
		}
	})
}

// acceptsJobToken reports whether a request has the job token, and may use it on an
// endpoint with that access.
func (s *Server) acceptsJobToken(r *http.Request, access jobTokenAccess) bool {
	if r.Header.Get("Job-Token") != JobToken {
		return false
	}
	if access == allowedIfLenient {
		return s.jobTokenReadsPipelines
	}
	return access == allowed
}
