package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
)

// The permissions of what a run creates, before the umask. A later job may run as
// another user, who has to write into the folders that GitLab restores.
const (
	folderMode = 0o777
	fileMode   = 0o666
)

// Output is the folder of a run. Nothing is written outside it, whatever links it
// holds, and a file appears complete or not at all. It is safe for concurrent use,
// and several runs may share the folder.
type Output struct {
	root *os.Root
	// top is root's folder. It and mu are the lock of whileLocked.
	top *os.File
	mu  sync.Mutex

	// scratch is the folder, relative to root, that holds files until they are complete.
	scratch string
	// claim holds the lock which shows that scratch is in use.
	claim *os.File
	// scratchCount numbers the entries of scratch.
	scratchCount atomic.Int64
}

// OpenOutput opens a folder for a run. If it has to create the folder, it also
// hides it from git.
func OpenOutput(dir string) (*Output, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}

	if err := createHidden(dir); err != nil {
		return nil, fmt.Errorf("creating the output folder: %w", err)
	}

	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}

	top, err := root.Open(".")
	if err != nil {
		return nil, err
	}

	output := &Output{root: root, top: top}
	if err := output.whileLocked(output.claimScratch); err != nil {
		return nil, fmt.Errorf("writing to the output folder %s: %w", dir, err)
	}

	return output, nil
}

// createHidden creates a folder that git ignores, unless the folder exists.
func createHidden(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	if err := os.MkdirAll(dir, folderMode); err != nil {
		return err
	}

	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), fileMode)
}

// Close removes what unfinished targets have left.
func (o *Output) Close() error {
	removeErr := o.root.RemoveAll(o.scratch)

	return errors.Join(removeErr, o.claim.Close(), o.top.Close(), o.root.Close())
}

// WriteFile creates or replaces one file, and makes the folders that lead to it.
func (o *Output) WriteFile(name string, data []byte) error {
	partial := o.newScratchName()

	writeErr := o.root.WriteFile(partial, data, fileMode)
	mkdirErr := o.root.MkdirAll(path.Dir(name), folderMode)
	if err := errors.Join(writeErr, mkdirErr); err != nil {
		return err
	}

	return o.root.Rename(partial, name)
}

// WriteJSON is WriteFile for a value.
func (o *Output) WriteJSON(name string, value any) error {
	data, err := Marshal(value)
	if err != nil {
		return err
	}

	return o.WriteFile(name, data)
}

// newScratchName returns an unused path in the scratch folder, relative to root.
func (o *Output) newScratchName() string {
	number := o.scratchCount.Add(1)

	return path.Join(o.scratch, strconv.FormatInt(number, 10))
}

// absolute returns the full path of a name that is relative to root.
func (o *Output) absolute(name string) string {
	return filepath.Join(o.root.Name(), name)
}
