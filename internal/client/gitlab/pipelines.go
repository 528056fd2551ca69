package gitlab

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// Status is the state of a pipeline or a job. Any other value than those below
// means that it is queued or running.
type Status string

// The states in which nothing happens by itself any more.
const (
	Success  Status = "success"
	Failed   Status = "failed"
	Canceled Status = "canceled"
	Skipped  Status = "skipped"
	Manual   Status = "manual"
)

// The states on the way that callers tell apart.
const (
	Created   Status = "created"   // it waits for earlier jobs
	Canceling Status = "canceling" // it runs its after_script
)

// Pipeline is one run for a commit.
type Pipeline struct {
	ID     int64
	Commit string
	Status Status
	Source string // push, web, schedule, api, ...
	URL    string
}

// PipelineJob is the latest attempt at one job of a pipeline.
type PipelineJob struct {
	ID     int64
	Name   string
	Status Status
	// FailureReason is GitLab's, such as script_failure or job_execution_timeout.
	FailureReason string
	URL           string
}

// Pipelines yields a branch's pipelines, newest first, without child pipelines.
// An error is the last thing yielded.
func (c *Client) Pipelines(ctx context.Context, branch string) iter.Seq2[Pipeline, error] {
	query := &api.ListProjectPipelinesOptions{
		ListOptions: api.ListOptions{PerPage: perPage}, Ref: &branch, OrderBy: new("id"), Sort: new("desc"),
	}
	list := func(options ...api.RequestOptionFunc) ([]*api.PipelineInfo, *api.Response, error) {
		return c.api.Pipelines.ListProjectPipelines(c.project, query, options...)
	}
	return func(yield func(Pipeline, error) bool) {
		for p, err := range pages(ctx, list) {
			if err != nil {
				yield(Pipeline{}, c.explain(err, "listing the pipelines of %s", branch))
				return
			}
			if !yield(Pipeline{ID: p.ID, Commit: p.SHA, Status: Status(p.Status), Source: p.Source, URL: p.WebURL}, nil) {
				return
			}
		}
	}
}

// Jobs returns the jobs of a pipeline, then those of its child pipelines.
// Trigger jobs are left out.
func (c *Client) Jobs(ctx context.Context, pipeline int64) ([]PipelineJob, error) {
	var jobs []PipelineJob
	for job, err := range c.walkJobs(ctx, pipeline) {
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// Artifact reads one file from the artifacts of the first job of that name in a
// pipeline or its children. The error is ErrNotFound if there is no such job or
// file, or if the artifacts have expired.
func (c *Client) Artifact(ctx context.Context, pipeline int64, jobName, path string) ([]byte, error) {
	escaped, err := api.PathEscapeFileName(path)
	if err != nil {
		return nil, err
	}
	for job, err := range c.walkJobs(ctx, pipeline) {
		if err != nil {
			return nil, err
		}
		if job.Name != jobName {
			continue
		}
		file, _, err := c.api.Jobs.DownloadSingleArtifactsFile(c.project, job.ID, escaped, api.WithContext(ctx))
		if err != nil {
			return nil, c.explain(err, "reading %s from the artifacts of job %d", path, job.ID)
		}
		return io.ReadAll(file)
	}
	return nil, fmt.Errorf("job %q of pipeline %d: %w", jobName, pipeline, ErrNotFound)
}

// Artifacts downloads all the artifacts of a job, in one request. The error is
// ErrNotFound if it has none.
func (c *Client) Artifacts(ctx context.Context, job int64) (fs.FS, error) {
	download, _, err := c.api.Jobs.GetJobArtifacts(c.project, job, api.WithContext(ctx))
	var archive *zip.Reader
	if err == nil {
		archive, err = zip.NewReader(download, download.Size())
	}
	if err != nil {
		return nil, c.explain(err, "reading the artifacts of job %d", job)
	}
	return archive, nil
}

// walkJobs asks for the children only once the parent's jobs are used up.
func (c *Client) walkJobs(ctx context.Context, root int64) iter.Seq2[PipelineJob, error] {
	query := &api.ListJobsOptions{ListOptions: api.ListOptions{PerPage: perPage}}
	return func(yield func(PipelineJob, error) bool) {
		for queue := []int64{root}; len(queue) > 0; queue = queue[1:] {
			list := func(options ...api.RequestOptionFunc) ([]*api.Job, *api.Response, error) {
				return c.api.Jobs.ListPipelineJobs(c.project, queue[0], query, options...)
			}
			for j, err := range pages(ctx, list) {
				if err != nil {
					yield(PipelineJob{}, c.explain(err, "listing the jobs of pipeline %d", queue[0]))
					return
				}
				if !yield(PipelineJob{ID: j.ID, Name: j.Name, Status: Status(j.Status), FailureReason: j.FailureReason, URL: j.WebURL}, nil) {
					return
				}
			}
			children, err := c.children(ctx, queue[0])
			if err != nil {
				yield(PipelineJob{}, err)
				return
			}
			queue = append(queue, children...)
		}
	}
}

// children leaves out the pipelines that are triggered in other projects.
func (c *Client) children(ctx context.Context, pipeline int64) ([]int64, error) {
	query := &api.ListJobsOptions{ListOptions: api.ListOptions{PerPage: perPage}}
	bridges, err := all(ctx, func(options ...api.RequestOptionFunc) ([]*api.Bridge, *api.Response, error) {
		//nolint:staticcheck // Its successor, trigger_jobs, needs GitLab 19.2.
		return c.api.Jobs.ListPipelineBridges(c.project, pipeline, query, options...)
	})
	var ids []int64
	for _, bridge := range bridges {
		if child := bridge.DownstreamPipeline; child != nil && child.ProjectID == bridge.Pipeline.ProjectID {
			ids = append(ids, child.ID)
		}
	}
	return ids, c.explain(err, "listing the trigger jobs of pipeline %d", pipeline)
}
