package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"scoper/internal/config"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/snapshot"
)

// open finds the repository.
func (a *app) open(ctx context.Context) (*snapshot.Repository, error) {
	if a.repository != nil {
		return a.repository, nil
	}
	repository, err := snapshot.Open(ctx, a.dir)
	if err != nil {
		return nil, err
	}
	a.repository = repository
	if a.addonsDir == "" {
		return repository, nil
	}
	dir := a.addonsDir
	if physical, err := filepath.EvalSymlinks(dir); err == nil && filepath.IsAbs(dir) {
		root, _ := filepath.EvalSymlinks(repository.Root)
		dir, _ = filepath.Rel(root, physical)
	}
	clean, inside := config.InsideRepository(dir)
	if !inside {
		return nil, fmt.Errorf("--addons-dir %s is outside the repository at %s; name that with -C", a.addonsDir, repository.Root)
	}
	a.addonsDir = clean
	return repository, nil
}

// commitOf resolves --head. It returns "" for a working tree without commits.
func (a *app) commitOf(ctx context.Context, head string) (string, error) {
	repository, err := a.open(ctx)
	switch {
	case err != nil:
		return "", err
	case head == "":
		return repository.CheckedOut()
	case !repository.IsGit:
		return "", fmt.Errorf("--head needs a git repository, and %s is none", repository.Root)
	}
	commit, err := repository.Resolve(ctx, head)
	if err != nil {
		return "", fmt.Errorf("--head %w", err)
	}
	return commit, nil
}

// load reads a commit, or the working tree for "".
func (a *app) load(ctx context.Context, commit string) (*load.Tree, error) {
	var files *snapshot.Snapshot
	var err error
	if commit == "" {
		files, err = a.repository.WorkingTree(ctx)
	} else {
		files, err = a.repository.Commit(ctx, commit)
	}
	if err != nil {
		return nil, err
	}
	return load.Open(files, a.addonsDir, kinds.All())
}

// tree returns head, for a command that compares nothing. head is --head, or "".
func (a *app) tree(ctx context.Context, head string) (*load.Tree, error) {
	commit, err := a.commitOf(ctx, head)
	if err != nil {
		return nil, err
	}
	if head == "" {
		commit = ""
	}
	tree, err := a.load(ctx, commit)
	if err != nil {
		return nil, err
	}
	if _, err := tree.Files.ReadDir(tree.Config.AddonsDir); err != nil {
		return nil, load.NoAddonsError(tree.Config.AddonsDir, err)
	}
	return tree, nil
}
