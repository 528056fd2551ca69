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

	"scoper/internal/memo"
)

// The permissions of what a run creates.
const (
	folderMode = 0o755
	fileMode   = 0o644
)

// Output is the folder of a run. Nothing is written outside it, whatever links
// it holds, and a file appears complete or not at all. It is safe for concurrent use.
type Output struct {
	root *os.Root
	// scratch is the folder, relative to root, that holds files until they are complete.
	scratch string
	// scratchCount numbers the entries of scratch.
	scratchCount atomic.Int64
	// made lets makeParent make each folder once, however many targets ask at a time.
	made memo.Map[string, bool]
	// parents is the set of those folders, for isParent.
	parents sync.Map
	// locks holds the lock of each folder. See lockFolder.
	locks memo.Map[string, *sync.RWMutex]
}

// OpenOutput opens a folder for a run. If it has to create the folder, it also
// hides it from git.
func OpenOutput(dir string) (*Output, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}

	_, err = os.Stat(dir)
	isNew := errors.Is(err, fs.ErrNotExist)

	if err := os.MkdirAll(dir, folderMode); err != nil {
		return nil, fmt.Errorf("creating the output folder: %w", err)
	}

	scratch, err := os.MkdirTemp(dir, ".partial-")
	if err != nil {
		return nil, fmt.Errorf("writing to the output folder: %w", err)
	}

	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}

	output := &Output{root: root, scratch: filepath.Base(scratch)}
	if isNew {
		if err := output.WriteFile(".gitignore", []byte("*\n")); err != nil {
			return nil, err
		}
	}

	return output, nil
}

// Close removes what unfinished targets have left.
func (o *Output) Close() error {
	removeErr := o.root.RemoveAll(o.scratch)
	closeErr := o.root.Close()

	return errors.Join(removeErr, closeErr)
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
