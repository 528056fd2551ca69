package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/snapshot"
)

// workingTree is the revision of the files on disk. Any other revision is a commit id.
const workingTree = ""

// openRepository sets a.repository, and makes a.addonsDir relative to its root.
// Later calls do nothing. Main closes the repository.
func (a *app) openRepository(ctx context.Context) error {
	if a.repository != nil {
		return nil
	}

	repository, err := snapshot.Open(ctx, a.dir)
	if err != nil {
		return err
	}
	a.repository = repository

	if a.addonsDir == "" {
		return nil
	}

	addonsDir, isInside := config.InsideRepository(relativeToRoot(a.addonsDir, repository.Root))
	if !isInside {
		return fmt.Errorf("--addons-dir %s is outside the repository at %s; name that with -C",
			a.addonsDir, repository.Root)
	}
	a.addonsDir = addonsDir

	return nil
}

// relativeToRoot turns an absolute path that exists into one from root, with the
// symbolic links in both resolved. It returns any other path as it is.
func relativeToRoot(path, root string) string {
	if !filepath.IsAbs(path) {
		return path
	}

	realPath, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}

	// Neither call fails for the absolute root of a repository that is open.
	realRoot, _ := filepath.EvalSymlinks(root)
	relative, _ := filepath.Rel(realRoot, realPath)

	return relative
}

// resolvedHead is what --head stands for.
type resolvedHead struct {
	// revision holds head's files: the commit, or workingTree without --head.
	revision string
	// commit is head's place in history. Without --head, it is the commit that is
	// checked out, or "" if there is none.
	commit string
}

// resolveHead opens the repository, and resolves ref, which is --head or "".
func (a *app) resolveHead(ctx context.Context, ref string) (resolvedHead, error) {
	if err := a.openRepository(ctx); err != nil {
		return resolvedHead{}, err
	}

	if ref == "" {
		commit, err := a.repository.CheckedOut()

		return resolvedHead{revision: workingTree, commit: commit}, err
	}

	if !a.repository.IsGit {
		return resolvedHead{}, fmt.Errorf("--head needs a git repository, and %s is none", a.repository.Root)
	}

	commit, err := a.repository.Resolve(ctx, ref)
	if err != nil {
		return resolvedHead{}, fmt.Errorf("--head %w", err)
	}

	return resolvedHead{revision: commit, commit: commit}, nil
}

// loadRevision returns the tree of a commit, or of workingTree.
func (a *app) loadRevision(ctx context.Context, revision string) (*load.Tree, error) {
	return a.loadRevisionWith(ctx, revision, a.repository.Commit)
}

// loadRevisionWith is loadRevision with another way to list the files of a commit.
func (a *app) loadRevisionWith(ctx context.Context, revision string, list affected.Commits) (*load.Tree, error) {
	var files *snapshot.Snapshot
	var err error

	if revision == workingTree {
		files, err = a.repository.WorkingTree(ctx)
	} else {
		files, err = list(ctx, revision)
	}
	if err != nil {
		return nil, err
	}

	return load.Open(ctx, files, a.addonsDir, kinds.All())
}

// loadHead returns head for a command that compares nothing. ref is --head, or "".
// It fails if head has no addons directory.
func (a *app) loadHead(ctx context.Context, ref string) (*load.Tree, error) {
	head, err := a.resolveHead(ctx, ref)
	if err != nil {
		return nil, err
	}

	tree, err := a.loadRevision(ctx, head.revision)
	if err != nil {
		return nil, err
	}

	if _, err := tree.Files.ReadDir(tree.Config.AddonsDir); err != nil {
		return nil, load.NoAddonsError(tree.Config.AddonsDir, err)
	}

	return tree, nil
}

// requireFolder fails unless the tree has the addon's folder that the user has named.
func requireFolder(tree *load.Tree, folder string) error {
	if tree.HasFolder(folder) {
		return nil
	}

	return fmt.Errorf("%s has no addon folder named %q%s",
		tree.Config.AddonsDir, folder, finding.DidYouMean(folder, tree.Folders()))
}
