package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"scoper/internal/addon"
	"scoper/internal/format/yamledit"
	"scoper/internal/release/worktree"
)

// Copy returns an addon with the files that it has in another environment, but disabled,
// and without a release unless that is built from flat bundles. disk is the working tree.
func Copy(request Request, from *addon.Addon, disk fs.FS) (Result, error) {
	if err := request.checkPlace(from.ID()); err != nil {
		return Result{}, err
	}

	result := Result{Change: worktree.Change{Folder: request.Addons.Path(request.Folder)}}

	folder := request.Files.Folder(path.Dir(from.Path), nil)
	for _, listed := range folder.Files {
		source := path.Join(folder.Path, listed.Name)
		if source == request.Addons.ReleasedPath(from.Folder, from.Environment) {
			continue
		}
		if listed.Problem != "" {
			return Result{}, fmt.Errorf("%s cannot be read: %s", source, listed.Problem)
		}

		file := worktree.File{Path: path.Join(path.Dir(request.MetadataPath()), listed.Name), Executable: listed.Executable}
		content, err := fs.ReadFile(disk, source)
		if err == nil && source == from.Path {
			file.Path = request.MetadataPath()
			content, err = withoutState(from, content)
		}
		if err != nil {
			return Result{}, err
		}

		file.Content = content
		result.Change.Created = append(result.Change.Created, file)
	}

	if from.Metadata.SyncsetMigration != "" {
		result.Notes = append(result.Notes,
			"syncsetMigration is left out, since it says how far the migration has come in "+from.Environment+".")
	}
	return result, nil
}

// withoutState takes from an addon.yaml what it has reached in its own environment.
func withoutState(from *addon.Addon, content []byte) ([]byte, error) {
	metadata, err := yamledit.Open(from.Path, content)
	if err != nil {
		return nil, err
	}

	err = errors.Join(metadata.Set(false, "enabled"), metadata.Delete("syncsetMigration"))
	if !from.HasFlatBundles {
		err = errors.Join(err,
			metadata.SetAfter("indexImage", nil, "addonImageSetVersion"),
			metadata.Delete("indexImage"),
		)
	}
	return metadata.Bytes(), err
}
