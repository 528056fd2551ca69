package gitlab

import (
	"context"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// Trigger is a job that starts another pipeline. The API calls it a bridge.
type Trigger struct {
	Name   string
	Status Status
	// Child is the pipeline that it has started in the same project, or 0.
	Child int64
}

// Triggers returns the trigger jobs of one pipeline.
func (c *Client) Triggers(ctx context.Context, pipeline int64) ([]Trigger, error) {
	query := &api.ListJobsOptions{ListOptions: api.ListOptions{PerPage: perPage}}
	list := func(options ...api.RequestOptionFunc) ([]*api.Bridge, *api.Response, error) {
		//nolint:staticcheck // Its successor, trigger_jobs, needs GitLab 19.2.
		return c.api.Jobs.ListPipelineBridges(c.project, pipeline, query, options...)
	}
	bridges, err := listAll(ctx, list)
	if err != nil {
		return nil, c.wrapError(err, "listing the trigger jobs of pipeline %d", pipeline)
	}

	triggers := make([]Trigger, len(bridges))
	for i, bridge := range bridges {
		triggers[i] = Trigger{Name: bridge.Name, Status: Status(bridge.Status)}

		child := bridge.DownstreamPipeline
		if child != nil && child.ProjectID == bridge.Pipeline.ProjectID {
			triggers[i].Child = child.ID
		}
	}
	return triggers, nil
}
