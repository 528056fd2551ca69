package gitlabtest

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// LinkTo starts the content of a file that is a symbolic link.
const LinkTo = "-> "

const defaultBranch = "main"

type commit struct {
	id, message string
	files       map[string]string
	parent      *commit
}

// Push adds a commit to a branch, as a user would. Empty content deletes a file.
func (s *Server) Push(branch string, files map[string]string) {
	defer s.lock()()
	s.commit(branch, s.branches[branch], "Change by hand", files)
}

// Files returns the files of a branch, or nil if there is no such branch.
func (s *Server) Files(branch string) map[string]string {
	defer s.lock()()
	if tip := s.branches[branch]; tip != nil {
		return maps.Clone(tip.files)
	}
	return nil
}

// Merge applies the last commit of a merge request to its target, and deletes
// its branch.
func (s *Server) Merge(iid int64) {
	defer s.lock()()
	m := s.mergeRequests[slices.IndexFunc(s.mergeRequests, func(m *MergeRequest) bool { return m.IID == iid })]
	tip := s.branches[m.Source]
	changed := maps.Clone(tip.files)
	maps.DeleteFunc(changed, func(path, content string) bool { return tip.parent.files[path] == content })
	m.State, m.Commits = "merged", []string{s.commit(m.Target, s.branches[m.Target], "Merge", changed).id}
	delete(s.branches, m.Source)
}

func (s *Server) commit(branch string, parent *commit, message string, changed map[string]string) *commit {
	c := &commit{id: fmt.Sprintf("%040d", s.nextID()), message: message, parent: parent, files: map[string]string{}}
	if parent != nil {
		maps.Copy(c.files, parent.files)
	}
	maps.Copy(c.files, changed)
	maps.DeleteFunc(c.files, func(_, content string) bool { return content == "" })
	s.branches[branch], s.commits[c.id] = c, c
	return c
}

func (s *Server) routeRepository() {
	s.branches, s.commits = map[string]*commit{}, map[string]*commit{}
	s.handle("GET ~", never, func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, api.Project{ID: ProjectID, DefaultBranch: defaultBranch})
	})
	s.handle("GET ~/repository/branches/{name}", never, s.getBranch)
	s.handle("GET ~/repository/files/{path}/raw", never, s.getFile)
	s.handle("GET ~/repository/tree", never, s.listTree)
	s.handle("POST ~/repository/commits", never, s.createCommit)
}

func (s *Server) getBranch(w http.ResponseWriter, r *http.Request) {
	tip := s.branches[r.PathValue("name")]
	if tip == nil {
		refuse(w, http.StatusNotFound)
		return
	}
	reply(w, http.StatusOK, api.Branch{Name: r.PathValue("name"), Commit: &api.Commit{ID: tip.id, Message: tip.message}})
}

func (s *Server) filesAtRef(r *http.Request) map[string]string {
	if c := s.commits[r.URL.Query().Get("ref")]; c != nil {
		return c.files
	}
	return nil
}

func (s *Server) getFile(w http.ResponseWriter, r *http.Request) {
	content, ok := s.filesAtRef(r)[r.PathValue("path")]
	if !ok {
		refuse(w, http.StatusNotFound)
		return
	}
	_, _ = w.Write([]byte(strings.TrimPrefix(content, LinkTo))) // the client may have gone
}

func (s *Server) listTree(w http.ResponseWriter, r *http.Request) {
	files := s.filesAtRef(r)
	prefix := strings.TrimPrefix(r.URL.Query().Get("path")+"/", "/")
	var nodes []api.TreeNode
	for _, path := range slices.Sorted(maps.Keys(files)) {
		rest, inside := strings.CutPrefix(path, prefix)
		switch name, _, deeper := strings.Cut(rest, "/"); {
		case !inside:
		case deeper:
			nodes = append(nodes, api.TreeNode{Name: name, Type: "tree", Mode: "040000"})
		case strings.HasPrefix(files[path], LinkTo):
			nodes = append(nodes, api.TreeNode{Name: name, Type: "blob", Mode: "120000"})
		default:
			nodes = append(nodes, api.TreeNode{Name: name, Type: "blob", Mode: "100644"})
		}
	}
	if len(nodes) == 0 {
		refuse(w, http.StatusNotFound)
		return
	}
	replyPage(w, r, slices.Compact(nodes))
}

func (s *Server) createCommit(w http.ResponseWriter, r *http.Request) {
	var sent struct {
		Branch  string
		Start   string `json:"start_sha"`
		Message string `json:"commit_message"`
		Force   bool
		Actions []struct {
			Action, Content, Encoding string
			Path                      string `json:"file_path"`
		}
	}
	if !decode(w, r, &sent) {
		return
	}
	parent := s.commits[sent.Start]
	if parent == nil || s.branches[sent.Branch] != nil && !sent.Force || strings.ContainsAny(sent.Branch, " ~^:?*[\\") {
		refuse(w, http.StatusBadRequest)
		return
	}
	changed := map[string]string{}
	for _, action := range sent.Actions {
		content, err := base64.StdEncoding.DecodeString(action.Content)
		if _, exists := parent.files[action.Path]; err != nil || action.Encoding != "base64" || exists != (action.Action == "update") {
			refuse(w, http.StatusBadRequest)
			return
		}
		changed[action.Path] = string(content)
	}
	reply(w, http.StatusCreated, api.Commit{ID: s.commit(sent.Branch, parent, sent.Message, changed).id})
}
