package gitlab

import (
	"context"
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

// The unfinished states that callers need to tell apart.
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

func toPipeline(info *api.PipelineInfo) Pipeline {
	return Pipeline{
		ID:     info.ID,
		Commit: info.SHA,
		Status: Status(info.Status),
		Source: info.Source,
		URL:    info.WebURL,
	}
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

func toPipelineJob(job *api.Job) PipelineJob {
	return PipelineJob{
		ID:            job.ID,
		Name:          job.Name,
		Status:        Status(job.Status),
		FailureReason: job.FailureReason,
		URL:           job.WebURL,
	}
}

// Pipelines yields a branch's pipelines, newest first, without child pipelines.
// An error is the last thing yielded.
func (c *Client) Pipelines(ctx context.Context, branch string) iter.Seq2[Pipeline, error] {
	query := &api.ListProjectPipelinesOptions{
		ListOptions: api.ListOptions{PerPage: perPage},
		Ref:         &branch,
		OrderBy:     new("id"),
		Sort:        new("desc"),
	}
	list := func(options ...api.RequestOptionFunc) ([]*api.PipelineInfo, *api.Response, error) {
		return c.api.Pipelines.ListProjectPipelines(c.project, query, options...)
	}

	return func(yield func(Pipeline, error) bool) {
		for info, err := range listLazily(ctx, list) {
			if err != nil {
				yield(Pipeline{}, c.wrapError(err, "listing the pipelines of %s", branch))
				return
			}
			if !yield(toPipeline(info), nil) {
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

// walkJobs yields the jobs of a pipeline and its descendants, breadth first. It
// asks for a pipeline's children only after yielding all of its own jobs. An error
// is the last thing yielded.
func (c *Client) walkJobs(ctx context.Context, root int64) iter.Seq2[PipelineJob, error] {
	return func(yield func(PipelineJob, error) bool) {
		queue := []int64{root}
		for len(queue) > 0 {
			pipeline := queue[0]
			queue = queue[1:]

			for job, err := range c.directJobs(ctx, pipeline) {
				if err != nil {
					yield(PipelineJob{}, c.wrapError(err, "listing the jobs of pipeline %d", pipeline))
					return
				}
				if !yield(toPipelineJob(job), nil) {
					return
				}
			}

			triggers, err := c.Triggers(ctx, pipeline)
			if err != nil {
				yield(PipelineJob{}, err)
				return
			}
			for _, trigger := range triggers {
				if trigger.Child != 0 {
					queue = append(queue, trigger.Child)
				}
			}
		}
	}
}

// directJobs yields the jobs of one pipeline, without those of its children.
func (c *Client) directJobs(ctx context.Context, pipeline int64) iter.Seq2[*api.Job, error] {
	query := &api.ListJobsOptions{ListOptions: api.ListOptions{PerPage: perPage}}
	list := func(options ...api.RequestOptionFunc) ([]*api.Job, *api.Response, error) {
		return c.api.Jobs.ListPipelineJobs(c.project, pipeline, query, options...)
	}
	return listLazily(ctx, list)
}
