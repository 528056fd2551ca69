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
	"strconv"
	"sync/atomic"

	"scoper/internal/target"
)

// Output is the folder of a run. Nothing is written outside it, whatever links
// it holds, and a file appears whole or not at all.
type Output struct {
	root    *os.Root
	scratch string // relative to root
	next    atomic.Int64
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
	dir := string(result.ID)
	if err := errors.Join(o.root.WriteFile(path.Join(partial, ResultFile), data, 0o644), o.root.MkdirAll(path.Dir(dir), 0o755)); err != nil {
		return err
	}
	if o.root.Rename(partial, dir) == nil {
		return nil
	}
	return o.replace(partial, dir)
}

// replace fills a folder that exists. Its result goes first and comes last, so
// that none stands beside files of another run. The folders of other targets
// stay: index/cedar/stage lies inside index/cedar.
func (o *Output) replace(partial, dir string) error {
	files := o.root.FS()
	if err := o.root.RemoveAll(path.Join(dir, ResultFile)); err != nil {
		return err
	}
	old, err := fs.ReadDir(files, dir)
	if err != nil {
		return err
	}
	for _, entry := range old {
		if _, err := o.root.Stat(path.Join(dir, entry.Name(), ResultFile)); err != nil {
			if err := o.root.RemoveAll(path.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	fresh, err := fs.ReadDir(files, partial)
	if err != nil {
		return err
	}
	for _, entry := range fresh {
		if entry.Name() != ResultFile {
			err = errors.Join(err, o.root.Rename(path.Join(partial, entry.Name()), path.Join(dir, entry.Name())))
		}
	}
	if err != nil {
		return err
	}
	return o.root.Rename(path.Join(partial, ResultFile), path.Join(dir, ResultFile))
}

// JobDir is the folder of a numbered job's own files.
func JobDir(job int) string { return path.Join("jobs", strconv.Itoa(job)) }

// The files in a JobDir.
const (
	JUnitFile       = "junit.xml"
	CodeQualityFile = "codequality.json"
	// StatusesFile lists how the job's targets ended. It is written last, so it
	// also shows that the job was not cut short.
	StatusesFile = "statuses.json"
)

// FinishJob records the statuses of a job for those that come after it.
func (o *Output) FinishJob(job int, results []Result) error {
	statuses := make([]Result, len(results))
	for i, r := range results {
		statuses[i] = NewResult(target.Target{ID: r.ID, Addon: r.Addon, Environment: r.Environment}, r.Status)
	}
	return o.WriteJSON(path.Join(JobDir(job), StatusesFile), statuses)
}

// Earlier returns the statuses that jobs have recorded. A job without a record
// is an error: nobody knows which of its targets passed.
func (o *Output) Earlier(jobs []int) ([]Result, error) {
	var all []Result
	for _, job := range jobs {
		var statuses []Result
		if err := readJSON(o.root, path.Join(JobDir(job), StatusesFile), &statuses); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the job with `--job %d` left no results, and this one depends on it; retry that job, then this one", job)
		} else if err != nil {
			return nil, err
		}
		all = append(all, statuses...)
	}
	return all, nil
}
