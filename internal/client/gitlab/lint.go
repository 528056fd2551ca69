package gitlab

import (
	"context"
	"errors"

	api "gitlab.com/gitlab-org/api/client-go/v3"

	"scoper/internal/format/redact"
)

// Lint has the server validate a pipeline's YAML, and returns its complaints. The
// server stores nothing, and reads included files from the default branch. It takes
// a Developer, and the api scope.
func (c *Client) Lint(ctx context.Context, content []byte) ([]string, error) {
	request := &api.ProjectNamespaceLintOptions{Content: new(string(content))}

	result, _, err := c.api.Validate.ProjectNamespaceLint(c.project, request, api.WithContext(ctx))
	if err != nil {
		return nil, c.wrapError(err, "validating a pipeline")
	}
	if result == nil || (!result.Valid && len(result.Errors) == 0) {
		return nil, c.wrapError(errors.New("the answer has no verdict"), "validating a pipeline")
	}

	var complaints []string
	for _, complaint := range result.Errors {
		complaints = append(complaints, redact.Excerpt(complaint))
	}

	return complaints, nil
}
