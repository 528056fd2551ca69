package promote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"scoper/internal/client/gitlab"
)

// tree is the files of one revision of the destination. Below the root, ask it only
// for a name that its folder's listing has.
type tree interface {
	readFile(ctx context.Context, name string) ([]byte, error)
	readDir(ctx context.Context, folder string) ([]gitlab.Entry, error)
}

// remoteTree is a commit on the server. Reading one commit throughout keeps a
// proposal consistent while the branch moves.
type remoteTree struct {
	client *gitlab.Client
	commit string
}

func (t remoteTree) readFile(ctx context.Context, name string) ([]byte, error) {
	content, err := t.client.ReadFile(ctx, t.commit, name)
	if errors.Is(err, gitlab.ErrNotFound) {
		return nil, listedButNotFound(name)
	}
	return content, err
}

func (t remoteTree) readDir(ctx context.Context, folder string) ([]gitlab.Entry, error) {
	entries, err := t.client.ReadDir(ctx, t.commit, folder)
	if folder != "." && errors.Is(err, gitlab.ErrNotFound) {
		return nil, listedButNotFound(folder)
	}
	return entries, err
}

// listedButNotFound is no gitlab.ErrNotFound, which callers take for a lack of
// access. The listing has shown that the token may read this commit.
func listedButNotFound(name string) error {
	return fmt.Errorf("the destination lists %s, but a request for it is answered with 404; try again", name)
}

// localTree is a checkout on disk.
type localTree struct {
	files fs.FS
}

func (t localTree) readFile(_ context.Context, name string) ([]byte, error) {
	return fs.ReadFile(t.files, name)
}

func (t localTree) readDir(_ context.Context, folder string) ([]gitlab.Entry, error) {
	found, err := fs.ReadDir(t.files, folder)
	if err != nil {
		return nil, err
	}

	entries := make([]gitlab.Entry, len(found))
	for i, entry := range found {
		entries[i] = gitlab.Entry{
			Name:     entry.Name(),
			IsFolder: entry.IsDir(),
			IsLink:   entry.Type() == fs.ModeSymlink,
		}
	}
	return entries, nil
}
