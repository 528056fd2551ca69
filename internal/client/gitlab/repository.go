package gitlab

import (
	"context"
	"encoding/base64"
	"errors"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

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

// FileChange gives a file new content.
type FileChange struct {
	Path    string
	Content []byte
	// Create says that the file does not exist yet. GitLab refuses if it does.
	Create bool
}

// DefaultBranch returns the name of the project's default branch.
func (c *Client) DefaultBranch(ctx context.Context) (string, error) {
	project, _, err := c.api.Projects.GetProject(c.project, nil, api.WithContext(ctx))
	if err != nil {
		return "", c.explain(err, "looking up the default branch")
	}
	return project.DefaultBranch, nil
}

// Tip returns a branch's last commit. The error is ErrNotFound without the branch.
func (c *Client) Tip(ctx context.Context, branch string) (Commit, error) {
	found, _, err := c.api.Branches.GetBranch(c.project, branch, api.WithContext(ctx))
	if err == nil && found.Commit == nil {
		err = errors.New("the answer names no commit")
	}
	if err != nil {
		return Commit{}, c.explain(err, "reading branch %s", branch)
	}
	return Commit{ID: found.Commit.ID, Message: found.Commit.Message}, nil
}

// ReadFile returns a file of a commit. For a symbolic link, that is its target's name.
func (c *Client) ReadFile(ctx context.Context, commit, path string) ([]byte, error) {
	content, _, err := c.api.RepositoryFiles.GetRawFile(c.project, path, &api.GetRawFileOptions{Ref: &commit}, api.WithContext(ctx))
	return content, c.explain(err, "reading %s", path)
}

// ReadDir lists a folder of a commit, or its root for ".". A missing folder is empty.
func (c *Client) ReadDir(ctx context.Context, commit, folder string) ([]Entry, error) {
	query := &api.ListTreeOptions{ListOptions: api.ListOptions{PerPage: perPage}, Ref: &commit}
	if folder != "." {
		query.Path = &folder
	}
	nodes, err := all(ctx, func(options ...api.RequestOptionFunc) ([]*api.TreeNode, *api.Response, error) {
		return c.api.Repositories.ListTree(c.project, query, options...)
	})
	// Older servers answer with an empty list, and newer ones with 404.
	if err = c.explain(err, "listing %s", folder); err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	entries := make([]Entry, len(nodes))
	for i, node := range nodes {
		entries[i] = Entry{Name: node.Name, IsFolder: node.Type == "tree", IsLink: node.Mode == "120000"}
	}
	return entries, nil
}

// ReplaceBranch makes a branch one commit on top of parent, whatever it held
// before. Call it in Converge.
func (c *Client) ReplaceBranch(ctx context.Context, branch, parent, message string, changes []FileChange) error {
	commit := &api.CreateCommitOptions{Branch: &branch, StartSHA: &parent, CommitMessage: &message, Force: new(true)}
	for _, change := range changes {
		action := api.FileUpdate
		if change.Create {
			action = api.FileCreate
		}
		commit.Actions = append(commit.Actions, &api.CommitActionOptions{
			Action: &action, FilePath: &change.Path,
			Encoding: new("base64"), Content: new(base64.StdEncoding.EncodeToString(change.Content)),
		})
	}
	_, resp, err := c.api.Commits.CreateCommit(c.project, commit, once(ctx)...)
	return c.explainWrite(resp, err, "committing to %s", branch)
}
