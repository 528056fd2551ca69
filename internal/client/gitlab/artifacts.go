package gitlab

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"io/fs"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// Artifact reads one file from the artifacts of the first job of that name in a
// pipeline or its children. The error is ErrNotFound if there is no such job or
// file, or if the artifacts have expired.
func (c *Client) Artifact(
	ctx context.Context, pipeline int64, jobName, path string,
) ([]byte, error) {
	escapedPath, err := api.PathEscapeFileName(path)
	if err != nil {
		return nil, err
	}

	job, err := c.findJob(ctx, pipeline, jobName)
	if err != nil {
		return nil, err
	}

	file, _, err := c.api.Jobs.DownloadSingleArtifactsFile(
		c.project, job.ID, escapedPath, api.WithContext(ctx))
	if err != nil {
		return nil, c.wrapError(err, "reading %s from the artifacts of job %d", path, job.ID)
	}
	return io.ReadAll(file)
}

// findJob returns the first job of that name in a pipeline or its children. The
// error is ErrNotFound if there is none.
func (c *Client) findJob(ctx context.Context, pipeline int64, name string) (PipelineJob, error) {
	for job, err := range c.walkJobs(ctx, pipeline) {
		if err != nil {
			return PipelineJob{}, err
		}
		if job.Name == name {
			return job, nil
		}
	}
	return PipelineJob{}, fmt.Errorf("job %q of pipeline %d: %w", name, pipeline, ErrNotFound)
}

// Artifacts downloads all the artifacts of a job, in one request. The error is
// ErrNotFound if it has none.
func (c *Client) Artifacts(ctx context.Context, job int64) (fs.FS, error) {
	download, _, err := c.api.Jobs.GetJobArtifacts(c.project, job, api.WithContext(ctx))
	if err != nil {
		return nil, c.wrapError(err, "reading the artifacts of job %d", job)
	}

	archive, err := zip.NewReader(download, download.Size())
	if err != nil {
		return nil, c.wrapError(err, "reading the artifacts of job %d", job)
	}
	return archive, nil
}
