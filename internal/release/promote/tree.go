package promote

import (
	"context"
	"io/fs"

	"scoper/internal/client/gitlab"
)

// tree is the files of one revision of the destination.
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
	return t.client.ReadFile(ctx, t.commit, name)
}

func (t remoteTree) readDir(ctx context.Context, folder string) ([]gitlab.Entry, error) {
	return t.client.ReadDir(ctx, t.commit, folder)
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
