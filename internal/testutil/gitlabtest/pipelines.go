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
	// Trigger names the parent's job that started it.
	Trigger string
	// Ref is the branch, which for a merge request's pipeline is its source.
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
func (s *Server) SetPipeline(pipeline Pipeline) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()

	pipeline.ID = cmp.Or(pipeline.ID, s.nextID())
	pipeline.Source = cmp.Or(pipeline.Source, "push")
	pipeline.Jobs = slices.Clone(pipeline.Jobs)
	for i, job := range pipeline.Jobs {
		pipeline.Jobs[i].ID = cmp.Or(job.ID, s.nextID())
	}

	s.pipelines = slices.DeleteFunc(s.pipelines, func(old *Pipeline) bool {
		return old.ID == pipeline.ID
	})
	s.pipelines = append(s.pipelines, &pipeline)
	slices.SortFunc(s.pipelines, func(a, b *Pipeline) int {
		return cmp.Compare(b.ID, a.ID) // newest first
	})
	return pipeline.ID
}

// findPipeline returns nil if no pipeline has the id.
func (s *Server) findPipeline(id int64) *Pipeline {
	for _, pipeline := range s.pipelines {
		if pipeline.ID == id {
			return pipeline
		}
	}
	return nil
}

// listPipelines leaves out child pipelines, as GitLab does.
func (s *Server) listPipelines(w http.ResponseWriter, r *http.Request) {
	var found []api.PipelineInfo
	for _, pipeline := range s.pipelines {
		wanted := passesFilter(r, "ref", pipeline.Ref) &&
			passesFilter(r, "status", pipeline.Status) &&
			passesFilter(r, "source", pipeline.Source)
		if wanted && pipeline.Parent == 0 {
			found = append(found, s.apiPipeline(pipeline))
		}
	}
	writePage(w, r, found)
}

func (s *Server) listJobs(w http.ResponseWriter, r *http.Request) {
	pipeline := s.findPipeline(pathID(r, "id"))
	if pipeline == nil {
		writeError(w, http.StatusNotFound)
		return
	}

	var found []api.Job
	for _, job := range pipeline.Jobs {
		found = append(found, api.Job{
			ID:            job.ID,
			Name:          job.Name,
			Status:        job.Status,
			FailureReason: job.FailureReason,
			WebURL:        s.webURL("/-/jobs/%d", job.ID),
		})
	}
	writePage(w, r, found)
}

// listBridges sends a trigger job for each child of a pipeline. Before them comes
// one that has not started its pipeline yet, which clients must cope with.
func (s *Server) listBridges(w http.ResponseWriter, r *http.Request) {
	parent := s.findPipeline(pathID(r, "id"))
	if parent == nil {
		writeError(w, http.StatusNotFound)
		return
	}

	found := []api.Bridge{{Name: "later", Pipeline: s.apiPipeline(parent), Status: "created"}}
	for _, pipeline := range s.pipelines {
		if pipeline.Parent == parent.ID {
			found = append(found, api.Bridge{
				Name:               cmp.Or(pipeline.Trigger, "trigger"),
				Pipeline:           s.apiPipeline(parent),
				Status:             pipeline.Status,
				DownstreamPipeline: new(s.apiPipeline(pipeline)),
			})
		}
	}
	writePage(w, r, found)
}

func (s *Server) getArtifact(w http.ResponseWriter, r *http.Request) {
	artifacts := s.artifactsOf(pathID(r, "id"))
	content, ok := artifacts[r.PathValue("path")]
	if !ok {
		writeError(w, http.StatusNotFound)
		return
	}
	_, _ = w.Write([]byte(content)) // the client may have gone
}

func (s *Server) getArtifactsArchive(w http.ResponseWriter, r *http.Request) {
	artifacts := s.artifactsOf(pathID(r, "id"))
	if len(artifacts) == 0 {
		writeError(w, http.StatusNotFound)
		return
	}

	files := fstest.MapFS{}
	for path, content := range artifacts {
		files[path] = &fstest.MapFile{Data: []byte(content)}
	}

	archive := zip.NewWriter(w)
	addErr := archive.AddFS(files)
	closeErr := archive.Close()
	if err := errors.Join(addErr, closeErr); err != nil {
		s.t.Errorf("sending artifacts: %v", err)
	}
}

// artifactsOf returns nil if no job has the id.
func (s *Server) artifactsOf(jobID int64) map[string]string {
	for _, pipeline := range s.pipelines {
		for _, job := range pipeline.Jobs {
			if job.ID == jobID {
				return job.Artifacts
			}
		}
	}
	return nil
}

// apiPipeline returns a pipeline as the API shows it.
func (s *Server) apiPipeline(pipeline *Pipeline) api.PipelineInfo {
	return api.PipelineInfo{
		ID:        pipeline.ID,
		ProjectID: ProjectID,
		Ref:       pipeline.Ref,
		SHA:       pipeline.Commit,
		Status:    pipeline.Status,
		Source:    pipeline.Source,
		WebURL:    s.webURL("/-/pipelines/%d", pipeline.ID),
	}
}
