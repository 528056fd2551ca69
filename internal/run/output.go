package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"scoper/internal/memo"
	"scoper/internal/run/artifact"
)

// Output is the folder of a run. Nothing is written outside it, whatever links
// it holds, and a file appears whole or not at all.
type Output struct {
	root    *os.Root
	scratch string // relative to root
	next    atomic.Int64
	parents memo.Map[string, bool]
}

// OpenOutput creates the folder if it must, and then hides it from git.
func OpenOutput(dir string) (*Output, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	_, err = os.Stat(dir)
	created := errors.Is(err, fs.ErrNotExist)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("creating the output folder: %w", err)
	}
	scratch, err := os.MkdirTemp(dir, ".partial-")
	if err != nil {
		return nil, fmt.Errorf("writing to the output folder: %w", err)
	}
	o := &Output{scratch: filepath.Base(scratch)}
	if o.root, err = os.OpenRoot(dir); err == nil && created {
		err = o.WriteFile(".gitignore", []byte("*\n"))
	}
	return o, err
}

// Close removes what unfinished targets have left.
func (o *Output) Close() error { return errors.Join(o.root.RemoveAll(o.scratch), o.root.Close()) }

func (o *Output) scratchName() string {
	return path.Join(o.scratch, strconv.FormatInt(o.next.Add(1), 10))
}

func (o *Output) path(name string) string { return filepath.Join(o.root.Name(), name) }

// WriteFile replaces one file.
func (o *Output) WriteFile(name string, data []byte) error {
	partial := o.scratchName()
	if err := errors.Join(o.root.WriteFile(partial, data, 0o644), o.root.MkdirAll(path.Dir(name), 0o755)); err != nil {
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

// Marshal returns a value as scoper writes JSON.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// begin returns an empty folder for a target to fill.
func (o *Output) begin() (string, error) {
	partial := o.scratchName()
	return partial, os.Mkdir(o.path(partial), 0o755)
}

// finish adds the result to a folder from begin, and moves it under the target's id.
func (o *Output) finish(partial string, result Result) error {
	data, err := Marshal(result)
	if err != nil {
		return err
	}
	if err := os.WriteFile(o.path(path.Join(partial, artifact.ResultFile)), data, 0o644); err != nil {
		return err
	}
	dir := string(result.ID)
	if err := o.makeFolder(path.Dir(dir)); err != nil {
		return err
	}
	if os.Rename(o.path(partial), o.path(dir)) == nil {
		return nil
	}
	return o.replace(partial, dir)
}

// makeFolder makes a folder, once. No link then leads out of it, so plain calls,
// which are cheaper than root's, are safe there.
func (o *Output) makeFolder(dir string) error {
	_, err := o.parents.Get(dir, func() (bool, error) {
		if dir == "." || o.makeFolder(path.Dir(dir)) == nil && os.Mkdir(o.path(dir), 0o755) == nil {
			return true, nil
		}
		return true, o.root.MkdirAll(dir, 0o755)
	})
	return err
}

// replacing stands in for the result of a folder that is being filled again.
const replacing = ".replacing"

// holdsResult reports whether a folder is a target's.
func (o *Output) holdsResult(dir string) bool {
	_, noResult := o.root.Stat(path.Join(dir, artifact.ResultFile))
	_, noMark := o.root.Stat(path.Join(dir, replacing))
	return noResult == nil || noMark == nil
}

// clear empties a target's folder, but for the folders of other targets:
// index/cedar/stage lies inside index/cedar. It removes nothing that no run wrote.
func (o *Output) clear(dir string) error {
	old, err := fs.ReadDir(o.root.FS(), dir)
	old = slices.DeleteFunc(old, func(e fs.DirEntry) bool { return e.Name() == replacing || o.holdsResult(path.Join(dir, e.Name())) })
	if err == nil && len(old) > 0 && !o.holdsResult(dir) {
		return fmt.Errorf("%s holds files that scoper did not write; choose another --out", o.path(dir))
	}
	if err == nil {
		err = errors.Join(o.root.WriteFile(path.Join(dir, replacing), nil, 0o644), o.root.RemoveAll(path.Join(dir, artifact.ResultFile)))
	}
	for i := 0; i < len(old) && err == nil; i++ {
		err = o.root.RemoveAll(path.Join(dir, old[i].Name()))
	}
	return err
}

// replace fills a folder that exists. Its result goes first and comes last, so
// that none stands beside files of another run.
func (o *Output) replace(partial, dir string) error {
	if err := o.clear(dir); err != nil {
		return err
	}
	fresh, err := fs.ReadDir(o.root.FS(), partial)
	if err != nil {
		return err
	}
	for _, entry := range fresh {
		if entry.Name() != artifact.ResultFile {
			err = errors.Join(err, o.root.Rename(path.Join(partial, entry.Name()), path.Join(dir, entry.Name())))
		}
	}
	if err != nil {
		return err
	}
	return errors.Join(o.root.Rename(path.Join(partial, artifact.ResultFile), path.Join(dir, artifact.ResultFile)), o.root.Remove(path.Join(dir, replacing)))
}
