package baseline

import (
	"errors"
	"io/fs"
	"os"

	"scoper/internal/config"
)

// partialFile holds a baseline until all of it is written.
const partialFile = config.BaselineFile + ".partial"

// Write replaces the baseline of the repository in dir. An empty one leaves no file.
func Write(dir string, b config.Baseline) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	if b.Len() == 0 {
		err := root.Remove(config.BaselineFile)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}

		return err
	}

	text, err := b.File()
	if err != nil {
		return err
	}

	if err := root.WriteFile(partialFile, text, 0o644); err != nil {
		return errors.Join(err, root.Remove(partialFile))
	}

	return root.Rename(partialFile, config.BaselineFile)
}
