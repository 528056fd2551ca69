package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

// outDir returns the folder of results. out is --out, or "" for the default.
func (a *app) outDir(out string) (string, error) {
	if filepath.IsAbs(out) {
		return out, nil
	}
	if out != "" {
		return filepath.Join(a.dir, out), nil
	}

	// The repository could hold a link of this name that leads anywhere.
	dir := filepath.Join(a.repository.Root, artifact.Dir)
	if isSymlink(dir) {
		return "", fmt.Errorf("%s is a symbolic link, which scoper follows only when --out names it", artifact.Dir)
	}

	return dir, nil
}

func isSymlink(path string) bool {
	info, err := os.Lstat(path)

	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// openOutput opens the folder of results for writing. The caller must close it.
func (a *app) openOutput(out string) (*run.Output, error) {
	dir, err := a.outDir(out)
	if err != nil {
		return nil, err
	}

	return run.OpenOutput(dir)
}
