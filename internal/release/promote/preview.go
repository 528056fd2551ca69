package promote

import (
	"context"
	"io/fs"
	"path"

	"scoper/internal/client/gitlab"
)

// Preview is a dry run without GitLab, against a checkout of the destination.
// It cannot know what has been proposed, closed or reverted.
func Preview(ctx context.Context, files fs.FS, addonsDir string, release Release, environment string, addons []string) (Outcome, error) {
	p := promotion{release: release, environment: environment, destination: newDestination(checkout{files}, addonsDir)}
	err := p.perform(ctx, addons)
	return p.Outcome, err
}

// Sketch is a dry run that cannot see the destination. It shows each addon's
// imageset, though an addon that has none would only get the indexImage line.
func Sketch(addonsDir string, release Release, environment string, addons []string) (Outcome, error) {
	p := promotion{release: release, environment: environment}
	for _, id := range addons {
		if err := p.edit(consumer{id: id, folder: id, usesImageSets: true, imageSetsDir: path.Join(addonsDir, id, imageSetsDir, environment)}); err != nil {
			return Outcome{}, err
		}
	}
	return Outcome{Summary: p.wouldPropose(), Diff: p.Diff}, nil
}

// checkout is a tree on disk.
type checkout struct{ files fs.FS }

func (c checkout) readFile(_ context.Context, name string) ([]byte, error) {
	return fs.ReadFile(c.files, name)
}

func (c checkout) readDir(_ context.Context, folder string) ([]gitlab.Entry, error) {
	found, err := fs.ReadDir(c.files, folder)
	entries := make([]gitlab.Entry, len(found))
	for i, e := range found {
		entries[i] = gitlab.Entry{Name: e.Name(), IsFolder: e.IsDir(), IsLink: e.Type() == fs.ModeSymlink}
	}
	return entries, err
}
