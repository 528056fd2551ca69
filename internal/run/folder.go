package run

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"scoper/internal/run/artifact"
)

// replacingMarker is an empty file that marks a folder as a target's while the
// folder is being filled again, and so has no result.
const replacingMarker = ".replacing"

// setAsidePrefix starts the name of a folder with files whose author is not known.
const setAsidePrefix = "set-aside-"

// WriteResult writes the result of a target that has no other files.
func (o *Output) WriteResult(result Result) error {
	partial, err := o.beginTarget()
	if err != nil {
		return err
	}

	return o.finishTarget(partial, result, func(string, ...any) {})
}

// beginTarget returns an empty scratch folder for a target to fill.
func (o *Output) beginTarget() (string, error) {
	partial := o.newScratchName()

	return partial, os.Mkdir(o.absolute(partial), folderMode)
}

// finishTarget adds the result to a folder from beginTarget, and moves the files to
// the path that is the target's id.
func (o *Output) finishTarget(partial string, result Result, logf func(string, ...any)) error {
	data, err := Marshal(result)
	if err != nil {
		return err
	}

	resultFile := o.absolute(path.Join(partial, artifact.ResultFile))
	if err := os.WriteFile(resultFile, data, fileMode); err != nil {
		return err
	}

	dir := string(result.ID)

	return o.whileLocked(func() error {
		// root makes sure that no link on the way leads out of the output. The
		// functions of package os, which are cheaper, are then safe to use.
		if err := o.root.MkdirAll(path.Dir(dir), folderMode); err != nil {
			return err
		}

		// One rename is enough, unless another run or a nested target has made the folder.
		if err := os.Rename(o.absolute(partial), o.absolute(dir)); err == nil {
			return nil
		}

		return o.replaceFiles(partial, dir, logf)
	})
}

// replaceFiles moves a target's files from partial into dir, which exists. The old
// result is removed first and the new one arrives last, so that a result never lies
// beside the files of another run.
func (o *Output) replaceFiles(partial, dir string, logf func(string, ...any)) error {
	fresh, err := o.namesIn(partial)
	if err != nil {
		return err
	}

	old, err := o.oldFiles(dir)
	if err != nil {
		return err
	}

	if len(old) > 0 && !o.isWithinTargetFolder(dir) {
		if err := o.setAside(dir, old, fresh, logf); err != nil {
			return err
		}
	}

	if err := o.root.WriteFile(path.Join(dir, replacingMarker), nil, fileMode); err != nil {
		return err
	}

	// An empty folder, or that of a target which is gone, may be in a fresh file's way.
	for _, name := range slices.Concat([]string{artifact.ResultFile}, old, fresh) {
		if err := o.root.RemoveAll(path.Join(dir, name)); err != nil {
			return err
		}
	}

	isResult := func(name string) bool { return name == artifact.ResultFile }
	resultLast := append(slices.DeleteFunc(fresh, isResult), artifact.ResultFile)
	if err := o.move(resultLast, partial, dir); err != nil {
		return err
	}

	return o.root.RemoveAll(path.Join(dir, replacingMarker))
}

// setAside empties a folder that has files and no result. If the target writes those
// very names, an older scoper may have lost the result. That is not certain, so the
// files are kept. Any others are somebody's own, and are refused.
func (o *Output) setAside(dir string, old, fresh []string, logf func(string, ...any)) error {
	for _, name := range old {
		if !slices.Contains(fresh, name) {
			return fmt.Errorf("%s holds files that scoper did not write; remove it, or choose another --out",
				o.absolute(dir))
		}
	}

	aside := uniqueName(setAsidePrefix)
	if err := o.root.Mkdir(aside, folderMode); err != nil {
		return err
	}
	logf("its folder had files and no result; they are moved to %s", o.absolute(aside))

	return o.move(old, dir, aside)
}

// move moves the named entries of one folder to another, in their order.
func (o *Output) move(names []string, from, to string) error {
	for _, name := range names {
		if err := o.root.Rename(path.Join(from, name), path.Join(to, name)); err != nil {
			return err
		}
	}

	return nil
}

func (o *Output) namesIn(dir string) ([]string, error) {
	entries, err := fs.ReadDir(o.root.FS(), dir)

	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}

	return names, err
}

// oldFiles names the entries of a target's folder that a new result replaces: all but
// the replacingMarker, empty folders, and those that lead to another target's.
func (o *Output) oldFiles(dir string) ([]string, error) {
	entries, err := fs.ReadDir(o.root.FS(), dir)
	if err != nil {
		return nil, err
	}

	var old []string
	for _, entry := range entries {
		isOld := entry.Name() != replacingMarker
		if entry.IsDir() {
			isOld, err = o.holdsFilesAndNoTarget(path.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
		}

		if isOld {
			old = append(old, entry.Name())
		}
	}

	return old, nil
}

func (o *Output) holdsFilesAndNoTarget(dir string) (bool, error) {
	var holdsFile, holdsTarget bool

	err := fs.WalkDir(o.root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}

		holdsFile = true
		if entry.Name() == replacingMarker || o.isResultInPlace(name) {
			holdsTarget = true

			return fs.SkipAll
		}

		return nil
	})

	return holdsFile && !holdsTarget, err
}

// isResultInPlace reports whether a file is the result of the target whose id is the
// path of its folder. A task may write other files of that name.
func (o *Output) isResultInPlace(name string) bool {
	if path.Base(name) != artifact.ResultFile {
		return false
	}

	var result struct {
		ID string `json:"id"`
	}
	err := readJSON(o.root, name, &result)

	// Like JSON, the conversion replaces each byte that is not UTF-8.
	return err == nil && result.ID == string([]rune(path.Dir(name)))
}

// isWithinTargetFolder reports whether some run has written a target's files to a
// folder, or to one above it.
func (o *Output) isWithinTargetFolder(dir string) bool {
	if o.exists(path.Join(dir, artifact.ResultFile)) || o.exists(path.Join(dir, replacingMarker)) {
		return true
	}

	for above := path.Dir(dir); above != "."; above = path.Dir(above) {
		if o.isResultInPlace(path.Join(above, artifact.ResultFile)) {
			return true
		}
	}

	return false
}

func (o *Output) exists(name string) bool {
	_, err := o.root.Stat(name)

	return err == nil
}
