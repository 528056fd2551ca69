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

const (
	defaultBranch = "main"
	// invalidInBranchName has the characters that git does not allow there.
	invalidInBranchName = ` ~^:?*[\`
)

// Git's modes for the entries of a tree.
const (
	folderMode  = "040000"
	fileMode    = "100644"
	symlinkMode = "120000"
)

type commit struct {
	id      string
	message string
	// files is the content of every file of the commit, by path.
	files  map[string]string
	parent *commit
}

// Push adds a commit to a branch, as a user would. Empty content deletes a file.
func (s *Server) Push(branch string, files map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.addCommit(branch, s.branches[branch], "Change by hand", files)
}

// Files returns the files of a branch, or nil if there is no such branch.
func (s *Server) Files(branch string) map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()

	tip := s.branches[branch]
	if tip == nil {
		return nil
	}
	return maps.Clone(tip.files)
}

// Merge applies the files that the last commit of a merge request adds or changes
// to its target, and deletes its branch.
func (s *Server) Merge(iid int64) {
	s.mu.Lock()
	defer s.mu.Unlock()

	mr := s.findMergeRequest(iid)
	tip := s.branches[mr.Source]
	changed := map[string]string{}
	for path, content := range tip.files {
		if content != tip.parent.files[path] {
			changed[path] = content
		}
	}

	mergeCommit := s.addCommit(mr.Target, s.branches[mr.Target], "Merge", changed)
	mr.State = stateMerged
	mr.Commits = []string{mergeCommit.id}
	delete(s.branches, mr.Source)
}

// addCommit commits changed files on top of parent, which may be nil, and points
// the branch at the result. Empty content deletes a file.
func (s *Server) addCommit(
	branch string, parent *commit, message string, changed map[string]string,
) *commit {
	files := map[string]string{}
	if parent != nil {
		maps.Copy(files, parent.files)
	}
	for path, content := range changed {
		if content == "" {
			delete(files, path)
		} else {
			files[path] = content
		}
	}

	added := &commit{
		id:      fmt.Sprintf("%040d", s.nextID()),
		message: message,
		files:   files,
		parent:  parent,
	}
	s.commits[added.id] = added
	s.branches[branch] = added
	return added
}

func (s *Server) getBranch(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	tip := s.branches[name]
	if tip == nil {
		writeError(w, http.StatusNotFound)
		return
	}

	writeJSON(w, http.StatusOK, api.Branch{
		Name:      name,
		Commit:    &api.Commit{ID: tip.id, Message: tip.message},
		Protected: slices.Contains(s.settings.ProtectedBranches, name),
	})
}

// filesAtRef returns the files of the commit whose id is the request's ref, or nil.
func (s *Server) filesAtRef(r *http.Request) map[string]string {
	found := s.commits[r.URL.Query().Get("ref")]
	if found == nil {
		return nil
	}
	return found.files
}

func (s *Server) getFile(w http.ResponseWriter, r *http.Request) {
	files := s.filesAtRef(r)
	content, ok := files[r.PathValue("path")]
	if !ok {
		writeError(w, http.StatusNotFound)
		return
	}
	_, _ = w.Write([]byte(strings.TrimPrefix(content, LinkTo))) // the client may have gone
}

// listTree sends the entries of one folder, or 404 if it has none.
func (s *Server) listTree(w http.ResponseWriter, r *http.Request) {
	files := s.filesAtRef(r)
	prefix := strings.TrimPrefix(r.URL.Query().Get("path")+"/", "/") // empty for the root

	var nodes []api.TreeNode
	for _, path := range slices.Sorted(maps.Keys(files)) {
		relativePath, inFolder := strings.CutPrefix(path, prefix)
		if !inFolder {
			continue
		}

		name, _, inSubfolder := strings.Cut(relativePath, "/")
		switch {
		case inSubfolder:
			nodes = append(nodes, api.TreeNode{Name: name, Type: "tree", Mode: folderMode})
		case strings.HasPrefix(files[path], LinkTo):
			nodes = append(nodes, api.TreeNode{Name: name, Type: "blob", Mode: symlinkMode})
		default:
			nodes = append(nodes, api.TreeNode{Name: name, Type: "blob", Mode: fileMode})
		}
	}
	// A subfolder was added once for each file in it.
	nodes = slices.Compact(nodes)

	if len(nodes) == 0 {
		writeError(w, http.StatusNotFound)
		return
	}
	writePage(w, r, nodes)
}

// commitRequest is the body of a request to create a commit.
type commitRequest struct {
	Branch   string         `json:"branch"`
	StartSHA string         `json:"start_sha"`
	Message  string         `json:"commit_message"`
	Force    bool           `json:"force"`
	Actions  []commitAction `json:"actions"`
}

type commitAction struct {
	Action   string `json:"action"`
	Path     string `json:"file_path"`
	Content  string `json:"content"`
	Encoding string `json:"encoding"`
}

func (s *Server) createCommit(w http.ResponseWriter, r *http.Request) {
	var sent commitRequest
	if !decodeOrReject(w, r, &sent) {
		return
	}

	parent := s.commits[sent.StartSHA]
	overwritesWithoutForce := s.branches[sent.Branch] != nil && !sent.Force
	invalidBranchName := strings.ContainsAny(sent.Branch, invalidInBranchName)
	if parent == nil || overwritesWithoutForce || invalidBranchName {
		writeError(w, http.StatusBadRequest)
		return
	}

	changed, ok := changedFiles(parent, sent.Actions)
	if !ok {
		writeError(w, http.StatusBadRequest)
		return
	}

	added := s.addCommit(sent.Branch, parent, sent.Message, changed)
	writeJSON(w, http.StatusCreated, api.Commit{ID: added.id})
}

// changedFiles returns the content that the actions write, by path. It reports
// false if one is not base64, updates a missing file, or creates an existing one.
func changedFiles(parent *commit, actions []commitAction) (map[string]string, bool) {
	changed := map[string]string{}
	for _, action := range actions {
		content, err := base64.StdEncoding.DecodeString(action.Content)
		if err != nil || action.Encoding != "base64" {
			return nil, false
		}

		_, exists := parent.files[action.Path]
		mustExist := action.Action == "update"
		if exists != mustExist {
			return nil, false
		}
		changed[action.Path] = string(content)
	}
	return changed, true
}
