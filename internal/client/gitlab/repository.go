package gitlab

import (
	"context"
	"encoding/base64"
	"errors"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// symlinkMode is git's file mode for a symbolic link.
const symlinkMode = "120000"

// Commit is the tip of a branch.
type Commit struct {
	ID      string
	Message string
}

// Entry is a name in a folder of the repository.
type Entry struct {
	Name     string
	IsFolder bool
	IsLink   bool
}

// FileChange gives a file new content. A promotion stores a hash of its changes'
// JSON, so the names and the order of these fields must stay as they are.
type FileChange struct {
	Path    string
	Content []byte
	// Create says that the file does not exist yet. GitLab refuses if it does.
	Create bool
}

// DefaultBranch returns the name of the project's default branch.
func (c *Client) DefaultBranch(ctx context.Context) (string, error) {
	project, _, err := complete(c.api.Projects.GetProject(c.project, nil, api.WithContext(ctx)))
	if err == nil && project.DefaultBranch == "" {
		err = errors.New("the answer names none")
	}
	if err != nil {
		return "", c.wrapError(err, "looking up the default branch")
	}
	return project.DefaultBranch, nil
}

// Tip returns a branch's last commit. The error is ErrNotFound if there is no
// such branch.
func (c *Client) Tip(ctx context.Context, branch string) (Commit, error) {
	found, _, err := complete(c.api.Branches.GetBranch(c.project, branch, api.WithContext(ctx)))
	if err != nil {
		return Commit{}, c.wrapError(err, "reading branch %s", branch)
	}
	return Commit{ID: found.Commit.ID, Message: found.Commit.Message}, nil
}

// ReadFile returns a file of a commit. For a symbolic link, it returns the name
// of the link's target.
func (c *Client) ReadFile(ctx context.Context, commit, path string) ([]byte, error) {
	query := &api.GetRawFileOptions{Ref: &commit}
	content, _, err := c.api.RepositoryFiles.GetRawFile(c.project, path, query, api.WithContext(ctx))
	if err != nil {
		return nil, c.wrapError(err, "reading %s", path)
	}
	return content, nil
}

// ReadDir lists a folder of a commit, or its root for ".". Git has no empty
// folders, so an empty list is an error, as a 404 is.
func (c *Client) ReadDir(ctx context.Context, commit, folder string) ([]Entry, error) {
	query := &api.ListTreeOptions{ListOptions: api.ListOptions{PerPage: perPage}, Ref: &commit}
	if folder != "." {
		query.Path = &folder
	}
	list := func(options ...api.RequestOptionFunc) ([]*api.TreeNode, *api.Response, error) {
		return c.api.Repositories.ListTree(c.project, query, options...)
	}

	nodes, err := listAll(ctx, list)
	if err == nil && len(nodes) == 0 {
		err = errors.New("the answer names no files")
	}
	if err != nil {
		return nil, c.wrapError(err, "listing %s", folder)
	}

	entries := make([]Entry, len(nodes))
	for i, node := range nodes {
		entries[i] = Entry{
			Name:     node.Name,
			IsFolder: node.Type == "tree",
			IsLink:   node.Mode == symlinkMode,
		}
	}
	return entries, nil
}

// ReplaceBranch makes a branch one commit on top of parent, whatever it held
// before. Call it inside Converge.
func (c *Client) ReplaceBranch(
	ctx context.Context, branch, parent, message string, changes []FileChange,
) error {
	request := &api.CreateCommitOptions{
		Branch:        &branch,
		StartSHA:      &parent,
		CommitMessage: &message,
		Force:         new(true),
	}
	for _, change := range changes {
		request.Actions = append(request.Actions, toCommitAction(change))
	}

	_, resp, err := complete(c.api.Commits.CreateCommit(c.project, request, withoutRetries(ctx)...))
	if err != nil {
		return c.wrapWriteError(resp, err, "committing to %s", branch)
	}
	return nil
}

func toCommitAction(change FileChange) *api.CommitActionOptions {
	action := api.FileUpdate
	if change.Create {
		action = api.FileCreate
	}

	return &api.CommitActionOptions{
		Action:   &action,
		FilePath: &change.Path,
		Encoding: new("base64"),
		Content:  new(base64.StdEncoding.EncodeToString(change.Content)),
	}
}
