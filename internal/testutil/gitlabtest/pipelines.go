package gitlabtest

import (
	"archive/zip"
	"cmp"
	"errors"
	"net/http"
	"slices"
	"testing/fstest"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// Pipeline is a pipeline for the server to hold.
type Pipeline struct {
	// ID is chosen by the server if it is 0.
	ID int64
	// Parent makes this a child pipeline.
	Parent int64
	Ref    string
	Commit string
	Status string
	// Source defaults to "push".
	Source string
	Jobs   []Job
}

// Job is a job of a Pipeline.
type Job struct {
	// ID is chosen by the server if it is 0.
	ID            int64
	Name          string
	Status        string
	FailureReason string
	// Artifacts are file contents by path.
	Artifacts map[string]string
}

// SetPipeline adds a pipeline, or replaces the one of its ID, and returns the ID.
func (s *Server) SetPipeline(p Pipeline) int64 {
	defer s.lock()()
	p.ID, p.Source, p.Jobs = cmp.Or(p.ID, s.nextID()), cmp.Or(p.Source, "push"), slices.Clone(p.Jobs)
	for i := range p.Jobs {
		p.Jobs[i].ID = cmp.Or(p.Jobs[i].ID, s.nextID())
	}
	s.pipelines = append(slices.DeleteFunc(s.pipelines, func(old *Pipeline) bool { return old.ID == p.ID }), &p)
	slices.SortFunc(s.pipelines, func(a, b *Pipeline) int { return cmp.Compare(b.ID, a.ID) })
	return p.ID
}

func (s *Server) routePipelines() {
	s.handle("GET ~/pipelines", lately, s.listPipelines)
	s.handle("GET ~/pipelines/{id}/jobs", lately, s.listJobs)
	s.handle("GET ~/pipelines/{id}/bridges", lately, s.listBridges)
	s.handle("GET ~/jobs/{id}/artifacts/{path...}", always, s.getArtifact)
	s.handle("GET ~/jobs/{id}/artifacts", always, s.getArchive)
}

func (s *Server) pipelineInfo(p *Pipeline) api.PipelineInfo {
	return api.PipelineInfo{
		ID: p.ID, ProjectID: ProjectID, Ref: p.Ref, SHA: p.Commit, Status: p.Status, Source: p.Source,
		WebURL: s.web("/-/pipelines/%d", p.ID),
	}
}

func (s *Server) listPipelines(w http.ResponseWriter, r *http.Request) {
	var found []api.PipelineInfo
	for _, p := range s.pipelines {
		if p.Parent == 0 && matches(r, "ref", p.Ref) && matches(r, "status", p.Status) && matches(r, "source", p.Source) {
			found = append(found, s.pipelineInfo(p))
		}
	}
	replyPage(w, r, found)
}

// pipeline answers 404 itself when it returns nil.
func (s *Server) pipeline(w http.ResponseWriter, r *http.Request) *Pipeline {
	for _, p := range s.pipelines {
		if p.ID == number(r, "id") {
			return p
		}
	}
	refuse(w, http.StatusNotFound)
	return nil
}

func (s *Server) listJobs(w http.ResponseWriter, r *http.Request) {
	p := s.pipeline(w, r)
	if p == nil {
		return
	}
	var found []api.Job
	for _, j := range p.Jobs {
		found = append(found, api.Job{ID: j.ID, Name: j.Name, Status: j.Status, FailureReason: j.FailureReason, WebURL: s.web("/-/jobs/%d", j.ID)})
	}
	replyPage(w, r, found)
}

func (s *Server) listBridges(w http.ResponseWriter, r *http.Request) {
	parent := s.pipeline(w, r)
	if parent == nil {
		return
	}
	// The first has not started its pipeline yet.
	found := []api.Bridge{{Pipeline: s.pipelineInfo(parent), Status: "created"}}
	for _, p := range s.pipelines {
		if p.Parent == parent.ID {
			found = append(found, api.Bridge{Pipeline: s.pipelineInfo(parent), Status: p.Status, DownstreamPipeline: new(s.pipelineInfo(p))})
		}
	}
	replyPage(w, r, found)
}

// artifacts returns those of the job that a request names.
func (s *Server) artifacts(r *http.Request) map[string]string {
	for _, p := range s.pipelines {
		for _, j := range p.Jobs {
			if j.ID == number(r, "id") {
				return j.Artifacts
			}
		}
	}
	return nil
}

func (s *Server) getArtifact(w http.ResponseWriter, r *http.Request) {
	content, ok := s.artifacts(r)[r.PathValue("path")]
	if !ok {
		refuse(w, http.StatusNotFound)
		return
	}
	_, _ = w.Write([]byte(content)) // the client may have gone
}

func (s *Server) getArchive(w http.ResponseWriter, r *http.Request) {
	files := fstest.MapFS{}
	for path, content := range s.artifacts(r) {
		files[path] = &fstest.MapFile{Data: []byte(content)}
	}
	if len(files) == 0 {
		refuse(w, http.StatusNotFound)
		return
	}
	archive := zip.NewWriter(w)
	if err := errors.Join(archive.AddFS(files), archive.Close()); err != nil {
		s.t.Errorf("sending artifacts: %v", err)
	}
}
