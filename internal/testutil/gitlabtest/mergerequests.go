package gitlabtest

import (
	"cmp"
	"net/http"
	"slices"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// The states of a merge request that the server acts on.
const (
	stateOpened = "opened"
	stateMerged = "merged"
)

// MergeRequest is a merge request for the server to hold.
type MergeRequest struct {
	// IID is chosen by the server if it is 0.
	IID int64
	// State defaults to "opened".
	State string
	// Source and Target are branches. Target defaults to "main".
	Source, Target string
	Title          string
	Description    string
	// Commits are those that GitLab ties to it. The last is its merge commit.
	Commits  []string
	FromFork bool
}

// SetMergeRequest adds a merge request, or replaces the one of its IID, and
// returns the IID.
func (s *Server) SetMergeRequest(mr MergeRequest) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()

	return s.storeMergeRequest(mr).IID
}

// MergeRequests returns all merge requests, oldest first.
func (s *Server) MergeRequests() []MergeRequest {
	s.mu.Lock()
	defer s.mu.Unlock()

	var all []MergeRequest
	for _, mr := range s.mergeRequests {
		all = append(all, *mr)
	}
	return all
}

// storeMergeRequest fills in the defaults, and stores the merge request in place of
// any with the same IID.
func (s *Server) storeMergeRequest(mr MergeRequest) *MergeRequest {
	mr.IID = cmp.Or(mr.IID, s.nextID())
	mr.State = cmp.Or(mr.State, stateOpened)
	mr.Target = cmp.Or(mr.Target, defaultBranch)

	s.mergeRequests = slices.DeleteFunc(s.mergeRequests, func(old *MergeRequest) bool {
		return old.IID == mr.IID
	})
	s.mergeRequests = append(s.mergeRequests, &mr)
	slices.SortFunc(s.mergeRequests, func(a, b *MergeRequest) int {
		return cmp.Compare(a.IID, b.IID)
	})
	return &mr
}

// findMergeRequest returns nil if no merge request has the IID.
func (s *Server) findMergeRequest(iid int64) *MergeRequest {
	for _, mr := range s.mergeRequests {
		if mr.IID == iid {
			return mr
		}
	}
	return nil
}

func (s *Server) listMergeRequestsOfCommit(w http.ResponseWriter, r *http.Request) {
	var found []api.BasicMergeRequest
	for _, mr := range slices.Backward(s.mergeRequests) {
		if slices.Contains(mr.Commits, r.PathValue("sha")) {
			found = append(found, s.apiMergeRequest(mr))
		}
	}
	writePage(w, r, found)
}

func (s *Server) listMergeRequests(w http.ResponseWriter, r *http.Request) {
	var found []api.BasicMergeRequest
	for _, mr := range slices.Backward(s.mergeRequests) {
		branchesMatch := passesFilter(r, "source_branch", mr.Source) &&
			passesFilter(r, "target_branch", mr.Target)
		stateMatches := passesFilter(r, "state", mr.State) || passesFilter(r, "state", "all")
		if branchesMatch && stateMatches {
			found = append(found, s.apiMergeRequest(mr))
		}
	}
	writePage(w, r, found)
}

func (s *Server) createMergeRequest(w http.ResponseWriter, r *http.Request) {
	var sent api.BasicMergeRequest
	if !decodeOrReject(w, r, &sent) {
		return
	}
	if s.branches[sent.SourceBranch] == nil || s.hasOpenMergeRequest(sent.SourceBranch) {
		writeError(w, http.StatusConflict)
		return
	}

	mr := s.storeMergeRequest(MergeRequest{
		Source:      sent.SourceBranch,
		Target:      sent.TargetBranch,
		Title:       sent.Title,
		Description: s.runQuickActions(sent.Description),
	})
	writeJSON(w, http.StatusCreated, s.apiMergeRequest(mr))
}

// hasOpenMergeRequest reports whether one is open from a branch of the project itself.
func (s *Server) hasOpenMergeRequest(sourceBranch string) bool {
	for _, mr := range s.mergeRequests {
		if mr.State == stateOpened && mr.Source == sourceBranch && !mr.FromFork {
			return true
		}
	}
	return false
}

func (s *Server) updateMergeRequest(w http.ResponseWriter, r *http.Request) {
	mr := s.findMergeRequest(pathID(r, "iid"))
	if mr == nil {
		writeError(w, http.StatusNotFound)
		return
	}
	var sent api.BasicMergeRequest
	if !decodeOrReject(w, r, &sent) {
		return
	}

	mr.Title = sent.Title
	mr.Description = s.runQuickActions(sent.Description)
	writeJSON(w, http.StatusOK, s.apiMergeRequest(mr))
}

// apiMergeRequest returns a merge request as the API shows it.
func (s *Server) apiMergeRequest(mr *MergeRequest) api.BasicMergeRequest {
	shown := api.BasicMergeRequest{
		IID:             mr.IID,
		State:           mr.State,
		Title:           mr.Title,
		Description:     mr.Description,
		SourceBranch:    mr.Source,
		TargetBranch:    mr.Target,
		SourceProjectID: ProjectID,
		TargetProjectID: ProjectID,
		WebURL:          s.webURL("/-/merge_requests/%d", mr.IID),
	}
	if mr.FromFork {
		shown.SourceProjectID = ProjectID + 1
	}
	if mr.State == stateMerged && len(mr.Commits) > 0 {
		shown.MergeCommitSHA = mr.Commits[len(mr.Commits)-1]
	}
	return shown
}
