package gitlabtest

import (
	"cmp"
	"net/http"
	"slices"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// MergeRequest is a merge request for the server to hold.
type MergeRequest struct {
	// IID is chosen by the server if it is 0.
	IID int64
	// State defaults to "opened", and Target to "main".
	State          string
	Source, Target string
	Title          string
	Description    string
	// Commits are those that GitLab ties to it. The last is its merge commit.
	Commits  []string
	FromFork bool
}

// SetMergeRequest adds a merge request, or replaces the one of its IID, and
// returns the IID.
func (s *Server) SetMergeRequest(m MergeRequest) int64 {
	defer s.lock()()
	return s.setMergeRequest(m).IID
}

func (s *Server) setMergeRequest(m MergeRequest) *MergeRequest {
	m.IID, m.State, m.Target = cmp.Or(m.IID, s.nextID()), cmp.Or(m.State, "opened"), cmp.Or(m.Target, defaultBranch)
	s.mergeRequests = append(slices.DeleteFunc(s.mergeRequests, func(old *MergeRequest) bool { return old.IID == m.IID }), &m)
	slices.SortFunc(s.mergeRequests, func(a, b *MergeRequest) int { return cmp.Compare(a.IID, b.IID) })
	return &m
}

// MergeRequests returns all merge requests, oldest first.
func (s *Server) MergeRequests() []MergeRequest {
	defer s.lock()()
	var all []MergeRequest
	for _, m := range s.mergeRequests {
		all = append(all, *m)
	}
	return all
}

func (s *Server) routeMergeRequests() {
	s.handle("GET ~/repository/commits/{sha}/merge_requests", always, func(w http.ResponseWriter, r *http.Request) {
		s.listMergeRequests(w, r, func(m *MergeRequest) bool { return slices.Contains(m.Commits, r.PathValue("sha")) })
	})
	s.handle("GET ~/merge_requests", always, func(w http.ResponseWriter, r *http.Request) {
		s.listMergeRequests(w, r, func(m *MergeRequest) bool {
			return matches(r, "source_branch", m.Source) && matches(r, "target_branch", m.Target) &&
				(matches(r, "state", m.State) || matches(r, "state", "all"))
		})
	})
	s.handle("POST ~/merge_requests", never, s.createMergeRequest)
	s.handle("PUT ~/merge_requests/{iid}", never, func(w http.ResponseWriter, r *http.Request) {
		var sent api.BasicMergeRequest
		if m := s.mergeRequest(w, r); m != nil && decode(w, r, &sent) {
			m.Title, m.Description = sent.Title, s.runQuickActions(sent.Description)
			reply(w, http.StatusOK, s.wireMergeRequest(m))
		}
	})
}

func (s *Server) createMergeRequest(w http.ResponseWriter, r *http.Request) {
	var sent api.BasicMergeRequest
	if !decode(w, r, &sent) {
		return
	}
	rival := func(m *MergeRequest) bool { return m.State == "opened" && m.Source == sent.SourceBranch && !m.FromFork }
	if s.branches[sent.SourceBranch] == nil || slices.ContainsFunc(s.mergeRequests, rival) {
		refuse(w, http.StatusConflict)
		return
	}
	reply(w, http.StatusCreated, s.wireMergeRequest(s.setMergeRequest(MergeRequest{
		Source: sent.SourceBranch, Target: sent.TargetBranch, Title: sent.Title, Description: s.runQuickActions(sent.Description),
	})))
}

func (s *Server) wireMergeRequest(m *MergeRequest) api.BasicMergeRequest {
	wire := api.BasicMergeRequest{
		IID: m.IID, State: m.State, Title: m.Title, Description: m.Description,
		SourceBranch: m.Source, TargetBranch: m.Target, SourceProjectID: ProjectID, TargetProjectID: ProjectID,
		WebURL: s.web("/-/merge_requests/%d", m.IID),
	}
	if m.FromFork {
		wire.SourceProjectID++
	}
	if m.State == "merged" && len(m.Commits) > 0 {
		wire.MergeCommitSHA = m.Commits[len(m.Commits)-1]
	}
	return wire
}

func (s *Server) listMergeRequests(w http.ResponseWriter, r *http.Request, keep func(*MergeRequest) bool) {
	var found []api.BasicMergeRequest
	for _, m := range slices.Backward(s.mergeRequests) {
		if keep(m) {
			found = append(found, s.wireMergeRequest(m))
		}
	}
	replyPage(w, r, found)
}

// mergeRequest answers 404 itself when it returns nil.
func (s *Server) mergeRequest(w http.ResponseWriter, r *http.Request) *MergeRequest {
	for _, m := range s.mergeRequests {
		if m.IID == number(r, "iid") {
			return m
		}
	}
	refuse(w, http.StatusNotFound)
	return nil
}
